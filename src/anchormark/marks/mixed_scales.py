"""Notices marks that were given out of two totals, such as some out of 6 and some out of 10.

One group's marks are then a multiple of what like essays got in the other. Two kinds of group are
tried: a run of ids, as when two classes' lists were joined, and all the marks above a wide gap.
"""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats

_FEWEST_IN_GROUP = 3
_LEAST_RATIO, _LEAST_T = 1.4, 4.5
_WIDE_RATIO, _WIDE_STEPS = 1.6, 7


def on_a_larger_scale(ids: Sequence[str], values: Floats, unaided: Floats) -> list[str]:
    """The essays whose marks seem to be out of a larger total than the rest, if there are any.

    `values` are the marks as numbers of steps from nought.
    """
    # Nought is the same out of any total.
    counted = [row for row, value in enumerate(values) if value > 0]
    rows = np.array(sorted(counted, key=lambda row: _in_order(ids[row])), int)
    if len(rows) < 2 * _FEWEST_IN_GROUP:
        return []
    logs = np.log(values[rows])
    ordered = np.argsort(logs, kind="stable")
    wide_gaps = np.diff(logs[ordered]) >= np.log(_WIDE_RATIO)
    # Between small marks, such as 1 and 2, a large ratio is only a step.
    wide_gaps &= np.diff(values[rows][ordered]) >= _WIDE_STEPS
    # In a list sorted by mark, every run differs from the rest.
    interleaved = _overlap(logs) & _overlap(-logs)
    # Among many marks, a few odd ones lie side by side by chance.
    fewest = max(_FEWEST_IN_GROUP, math.isqrt(len(rows)) - 1)
    best, larger = _LEAST_T, rows[:0]
    for order, allowed in ((np.arange(len(rows)), interleaved), (ordered, wide_gaps)):
        rises, t = _rise_after_each(logs[order], unaided[rows][order])
        t = np.where(allowed & (np.abs(rises) >= np.log(_LEAST_RATIO)), np.abs(t), 0)
        t[: fewest - 1] = t[1 - fewest :] = 0
        if t[at := int(t.argmax())] > best:
            best, larger = t[at], rows[order[at + 1 :] if rises[at] > 0 else order[: at + 1]]
    return sorted((ids[row] for row in larger), key=_in_order)


def _in_order(id: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), id)


def _overlap(values: Floats) -> NDArray[np.bool_]:
    """For each place between two values, whether one before it is above one after it."""
    return np.maximum.accumulate(values)[:-1] > np.minimum.accumulate(values[::-1])[-2::-1]


def _rise_after_each(values: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """For each place, a step there in the regression on `scores`, and its t (Frisch and Waugh)."""
    count = len(values)
    direction = (scores - scores.mean()) / (np.sqrt(count) * scores.std() + 1e-12)
    residuals = values - values.mean() - direction * (direction @ values)
    before = np.arange(1, count)
    size = np.maximum(before * (1 - before / count) - np.cumsum(direction)[:-1] ** 2, 1e-9)
    rises = -np.cumsum(residuals)[:-1] / size
    variance = np.maximum(residuals @ residuals - rises**2 * size, 1e-9) / (count - 3)
    return rises, rises * np.sqrt(size / variance)
