"""Puts several markers' marks on one standard."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.protocol import Markers, Rating

_STEPS_TO_MOVE_ALL_ALIKE = 2


def adjustments(markers: Markers | None, lead: str = "") -> tuple[dict[str, float], float]:
    """Steps to add to each marker's marks, and to the model's, to reach the mean or the lead's.

    Where it cannot be told whether a marker differs, they are taken to be on the mean.
    """
    if markers is None:
        return {}, 0.0
    clear = dict(zip(markers.names, (markers.severity * markers.differ).tolist(), strict=True))
    standard = clear.get(lead, 0.0) if lead else 0.0
    return {name: severity - standard for name, severity in clear.items()}, -standard


def moderated(
    ratings: Sequence[Rating], estimates: Floats, adjustment: Mapping[str, float]
) -> dict[int, float]:
    """For each marked row, its position on the one standard, ready for rounding.

    A large adjustment moves all of a marker's marks alike. A small one cannot be paid to everyone
    in whole steps, so it goes to those whom the model puts nearest to the next mark.
    """
    by_row, alone = defaultdict(list), defaultdict(list)
    for rating in ratings:
        by_row[rating.row].append(rating)
    positions = {
        row: float(np.mean([each.position + adjustment.get(each.marker, 0) for each in own]))
        for row, own in by_row.items()
    }
    for row, (rating, *others) in by_row.items():
        if not others and 0 < abs(adjustment.get(rating.marker, 0)) < _STEPS_TO_MOVE_ALL_ALIKE:
            alone[rating.marker].append(row)
    for rows in alone.values():
        leads = np.array([estimates[row] - positions[row] for row in rows])
        # Mid-ranks, without the half second that scipy.stats takes to import.
        ordered = np.sort(leads)
        ranks = (ordered.searchsorted(leads, "left") + ordered.searchsorted(leads, "right")) / 2
        for row, within_the_step in zip(rows, ranks / len(rows) - 0.5, strict=True):
            positions[row] += float(within_the_step)
    return positions
