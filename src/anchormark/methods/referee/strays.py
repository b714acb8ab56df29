"""Finds marks that cannot be of an essay's quality, such as a slip of the finger or a penalty."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from anchormark.arrays import Floats

_MARKS_PER_STRAY = 6
_MOST_STRAYS = 100
_MOST_ALIKE = 0.6
_BY_LUCK = 0.004
"""The chance that a set of honest, normally scattered marks loses any."""
_USUAL_SHARE_UNEXPLAINED = 0.4
_MARKS_BEHIND_USUAL_SHARE = 4
_ROUNDING_VARIANCE = 1 / 12


def strays_among(marks: Floats, scores: Floats) -> NDArray[np.bool_]:
    """Rosner's (1983) test, on the marks' regression on the prior's scores, a column each.

    The oddest mark is set aside again and again, so that several strays cannot hide each other.
    """
    design = np.column_stack([np.ones(len(marks)), scores])
    kept, strays = np.arange(len(marks)), np.zeros(len(marks), bool)
    for _ in range(min(len(marks) // _MARKS_PER_STRAY, _MOST_STRAYS)):
        oddest, chance = _oddest(marks[kept], design[kept])
        kept = np.delete(kept, oddest)
        # Where most marks are alike, the odd ones are all that there is to learn from.
        alike = np.unique(marks[kept], return_counts=True)[1].max() > _MOST_ALIKE * len(kept)
        if chance * len(marks) < _BY_LUCK and not alike:
            strays = ~np.isin(np.arange(len(marks)), kept)
    return strays


def _oddest(marks: Floats, design: Floats) -> tuple[int, float]:
    """The mark furthest from what the others foretell, and the chance of one so far."""
    ridge = np.diag([0, *[0.5] * (design.shape[1] - 1)])
    solved = np.linalg.solve(design.T @ design + ridge, design.T)
    residuals = marks - design @ (solved @ marks)
    squares = residuals**2 / (1 - np.einsum("ij,ji->i", design, solved))
    oddest = int(squares.argmax())
    usual = _USUAL_SHARE_UNEXPLAINED * np.delete(marks, oddest).var() + _ROUNDING_VARIANCE
    freedom = len(marks) - 1 - design.shape[1] + _MARKS_BEHIND_USUAL_SHARE
    others = max(residuals @ marks - squares[oddest], 0)
    variance = max((others + _MARKS_BEHIND_USUAL_SHARE * usual) / freedom, usual / 2)
    return oddest, float(2 * stdtr(freedom, -np.sqrt(squares[oddest] / variance)))
