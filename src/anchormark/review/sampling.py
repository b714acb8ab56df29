"""Which essays to mark: a sample spread evenly over the class, as their marks set its standard."""

from collections.abc import Container, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from anchormark.arrays import Floats

Id = TypeVar("Id")
_RIVALS, _FURTHEST = 8, 3.5
# Beside a variance of 1 for the class's level, and 1 for all the measurements together.
_SLOPE_VARIANCE, _NOISE_VARIANCE = 0.3, 1.5


def spread_sample(
    ranked: Sequence[Id],
    count: int,
    marked: Container[Id] = (),
    passed_over: Container[Id] = (),
    measurements: Floats | None = None,
) -> list[Id]:
    """The next `count`, or as many as are left. However few are taken, they are evenly spread.

    Of the essays at about the place wanted, it takes the one whose mark would most narrow the
    others' estimates, in a linear model of their ranks and any `measurements`, a row for each.
    """
    taken = np.array([id in marked for id in ranked], bool)
    free = ~taken & np.array([id not in passed_over for id in ranked], bool)
    if not free.any():
        return []
    design = _design(np.empty((len(ranked), 0)) if measurements is None else measurements)
    everyone, rivals = design.T @ design, min(_RIVALS, -(-len(ranked) // _RIVALS))
    chosen = []
    for _ in range(min(count, int(free.sum()))):
        rows = np.flatnonzero(free)
        rows = rows[np.argsort(np.abs(rows - _emptiest_rank(taken)), kind="stable")[:rivals]]
        precision = np.eye(len(everyone)) + design[taken].T @ design[taken] / _NOISE_VARIANCE
        pulls = np.linalg.solve(precision, design[rows].T).T
        variances = np.sum(pulls * design[rows], axis=1) + _NOISE_VARIANCE
        row = rows[np.argmax(np.sum(pulls @ everyone * pulls, axis=1) / variances)]
        taken[row], free[row] = True, False
        chosen.append(ranked[row])
    return chosen


def _design(measurements: Floats) -> Floats:
    """Each essay's row in that model, whose weights all have a variance of 1."""
    size, width = measurements.shape
    quality = ndtri((np.arange(size) + 0.5) / size)
    scores = (measurements - measurements.mean(axis=0)) / (measurements.std(axis=0) + 1e-9)
    scores = scores.clip(-_FURTHEST, _FURTHEST)
    rest = scores - np.outer(quality, quality @ scores / size)
    return np.column_stack(
        [np.ones(size), quality * _SLOPE_VARIANCE**0.5, rest / max(width, 1) ** 0.5]
    )


def _emptiest_rank(taken: NDArray[np.bool_]) -> int:
    """The rank that, added to those taken, brings their distribution nearest to the uniform.

    Nearness is the Cramér–von Mises distance, and this is its greedy minimiser.
    """
    size = len(taken)
    wanted = (taken.sum() + 1) * (np.arange(size) + 0.5) / size
    return int(np.argmin(np.cumsum(wanted - np.cumsum(taken) - 0.5)))
