"""Which essays RefNet compares. Pairs exist only within the batch that is being learnt."""

from collections.abc import Sequence

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.training import Rows

# Table 2: the gaps, as shares of the scale, at which each interval ends, and its keep rate.
_INTERVAL_ENDS = (0.1, 0.2, 0.4)
_KEEP_RATES = np.array([0.25, 0.2, 0.15, 0.1])


def keep_rates(gaps: Floats) -> Floats:
    # Rounded, because 0.8 - 0.7 is a little over 0.1 in floating point.
    return _KEEP_RATES[np.searchsorted(_INTERVAL_ENDS, gaps.round(9))]


def pairs_among(marks: Floats, drop: bool, random: np.random.Generator) -> tuple[Rows, Rows]:
    """Ordered pairs with different marks, given one prompt's marks scaled to [0, 1]."""
    first, second = np.nonzero(marks[:, None] != marks)
    if drop:
        kept = random.random(len(first)) < keep_rates(np.abs(marks[first] - marks[second]))
        return first[kept], second[kept]
    return first, second


def batches_within(groups: Sequence[Rows], size: int, random: np.random.Generator) -> list[Rows]:
    """Every essay once, in shuffled batches of near-equal size that never mix two groups."""
    batches = [
        batch
        for group in groups
        if len(group)
        for batch in np.array_split(random.permutation(group), -(-len(group) // size))
    ]
    return [batches[index] for index in random.permutation(len(batches))]
