"""Notices marks that leave out an end of the class, as when only the top set was marked.

Such marks can agree well among themselves and still pull every other essay towards them. A score
that owes nothing to the marks is a noisy view of each essay's quality. So it gives each essay a
chance of being marked if an end was left out, which is weighed against the same chance for all.
"""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale

Slice = Literal["top", "bottom", "middle"]
_FEWEST_UNMARKED = 5
_CORRELATION = 0.75
"""Of the unaided score with quality."""
_LEFT_OUT = ndtri([0.3, 0.6])
"""The quality below which nothing was marked, if a smaller or a larger part was left out."""
_EXCEPTIONS = 0.02
# The log odds needed where the marks reach an end of the scale, and where they stop well short.
# Many markers never use the ends, so that alone must not decide.
_NEEDED, _WELL_SHORT = (5.0, 2.4), 0.33
_NEEDED_AT_THE_VERY_END = 8.0
"""A few marks at that end are the remedy, though the sample stays lopsided."""


def narrow_slice(positions: Floats, unaided: Floats, scale: Scale) -> Slice | None:
    """`unaided` orders all the essays, marked or not, without using any mark."""
    marked = ~np.isnan(positions)
    if not marked.any() or (~marked).sum() < _FEWEST_UNMARKED:
        return None
    ordered, marks = np.sort(unaided), positions[marked] / (scale.levels - 1)
    ranks = np.searchsorted(ordered, unaided) + np.searchsorted(ordered, unaided, "right")
    expected = _CORRELATION * ndtri(ranks / (2 * len(ordered)))
    noise = math.sqrt(1 - _CORRELATION**2)
    above, below = (ndtr((side * expected - _LEFT_OUT[:, None]) / noise) for side in (1, -1))
    # Few marks stop short of the ends by chance, and an inferred scale's true ends are unknown.
    unused = np.array([marks.min(), 1 - marks.max()]) - 1 / len(marks)
    if scale.inferred:
        unused[:] = _WELL_SHORT * 2 / 3
    slices: dict[Slice, tuple[Floats, float]] = {
        "top": (above, unused[0]),
        "bottom": (below, unused[1]),
        "middle": (above[:1] + below[:1] - 1, unused.mean()),
    }
    excess = {
        name: _log_odds(chances, marked)
        - np.interp(short, (0, _WELL_SHORT), _NEEDED, left=_NEEDED_AT_THE_VERY_END)
        for name, (chances, short) in slices.items()
    }
    likeliest = max(excess, key=excess.__getitem__)
    return likeliest if excess[likeliest] > 0 else None


def _log_odds(in_slice: Floats, marked: NDArray[np.bool_]) -> float:
    """Against a random sample, for the likeliest row of each essay's chance of being in a slice."""
    share, weights = marked.mean(), in_slice + _EXCEPTIONS
    chances = np.minimum(share * weights / weights.mean(axis=1, keepdims=True), 1 - _EXCEPTIONS)
    ratios = np.where(marked, chances / share, (1 - chances) / (1 - share))
    return float(np.log(ratios).sum(axis=1).max())
