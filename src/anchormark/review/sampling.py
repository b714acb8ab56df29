"""Which essays to mark: a sample spread evenly over the class, as their marks set its standard."""

from collections.abc import Container, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.text import Text
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.representations.features import measured

Id = TypeVar("Id")
_RIVALS, _FURTHEST = 8, 3.5
# Beside a variance of 1 for the class's level, and 1 for all the measurements together.
_SLOPE_VARIANCE, _NOISE_VARIANCE = 0.3, 1.5


def spread_sample(
    ranked: Sequence[Id],
    count: int,
    marked: Container[Id] = (),
    passed_over: Container[Id] = (),
    design: Floats | None = None,
) -> list[Id]:
    """The next `count`, or as many as are left. However few are taken, they are evenly spread.

    Of the essays at about the place wanted, it takes the one whose mark would most narrow the
    others' estimates, if it has a row of `design_of` for each.
    """
    taken = np.array([id in marked for id in ranked], bool)
    free = ~taken & np.array([id not in passed_over for id in ranked], bool)
    if not free.any():
        return []
    design = np.ones((len(ranked), 1)) if design is None else design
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


def design_of(texts: Sequence[Text], estimates: Sequence[float]) -> Floats:
    """Each essay's row in a linear model of the marks, whose weights all have a variance of 1."""
    quality = _standardised(np.array(estimates))
    scores = _standardised(measured(texts, texts[0].language, tuple(prior_coefficients())))
    rest = (scores - np.outer(quality, quality @ scores / len(texts))) / scores.shape[1] ** 0.5
    return np.column_stack([np.ones(len(texts)), quality * _SLOPE_VARIANCE**0.5, rest])


def _standardised(values: Floats) -> Floats:
    scores: Floats = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
    return scores.clip(-_FURTHEST, _FURTHEST)


def _emptiest_rank(taken: NDArray[np.bool_]) -> int:
    """The rank that, added to those taken, brings their distribution nearest to the uniform.

    Nearness is the Cramér–von Mises distance, and this is its greedy minimiser.
    """
    size = len(taken)
    wanted = (taken.sum() + 1) * (np.arange(size) + 0.5) / size
    return int(np.argmin(np.cumsum(wanted - np.cumsum(taken) - 0.5)))
