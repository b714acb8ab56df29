"""How well estimates made without an essay's mark agree with that mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, softmax

LEAST_TRUSTED = 0.4
LEAST_AGREEMENT = 0.7
"""What Williamson, Xi and Breyer (2012) ask of a scorer in operational use."""
FEWEST_CHECKED = 4
_Z_90 = 1.645
# Across corpora, agreement is about 0.7. That knowledge is worth this many marks.
_USUAL_AGREEMENT, _ITS_MARKS = 0.7, 4
_LOST_BY_LEAVING_OUT = 1.3
"""Divided by the marks less 3, how far Fisher's z on left-out essays is below its true value."""
_CARELESS_JUDGEMENTS = 0.1
_FISHER_Z = np.linspace(-3, 3, 1201)


def qwk(first: ArrayLike, second: ArrayLike) -> float:
    """Quadratic weighted kappa (Cohen 1968), or NaN if undefined.

    This is its moment form, which stays right when a level is absent.
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    by_chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(1 - np.mean((a - b) ** 2) / by_chance) if by_chance > 0 else float("nan")


@dataclass(frozen=True)
class Agreement:
    qwk: float
    low: float
    high: float
    """A 90% confidence interval."""
    essays: int
    checked_by: str

    @classmethod
    def between(cls, marks: ArrayLike, estimates: ArrayLike, checked_by: str) -> "Agreement | None":
        count = np.size(marks)
        if count < FEWEST_CHECKED or math.isnan(kappa := qwk(marks, estimates)):
            return None
        centre, reach = _fisher_z(kappa, count), _Z_90 / math.sqrt(count - 3)
        low, high = math.tanh(centre - reach), math.tanh(centre + reach)
        return cls(kappa, min(low, kappa), max(high, kappa), count, checked_by)


def likely_agreement(marks: ArrayLike, estimates: ArrayLike, gaps: Sequence[float] = ()) -> float:
    """The agreement to expect on new essays: what is usual, moved by this marker's evidence.

    It is the posterior mean of Fisher's z. `estimates` were made without their own marks. `gaps`
    say how far the model, without each judgement, put the better essay above the worse, in standard
    deviations of its estimates. A marker agrees with chance Φ(sinh(z) · gap / √2) (Thurstone).
    """
    count = np.size(marks)
    weight = count - 3
    seen = _fisher_z(np.nan_to_num(qwk(marks, estimates)), count) + _LOST_BY_LEAVING_OUT / weight
    usual = math.atanh(_USUAL_AGREEMENT)
    misfit = _ITS_MARKS * (_FISHER_Z - usual) ** 2 + weight * (_FISHER_Z - seen) ** 2
    agrees = ndtr(np.outer(np.sinh(_FISHER_Z), gaps) / math.sqrt(2))
    judged = np.log(_CARELESS_JUDGEMENTS / 2 + (1 - _CARELESS_JUDGEMENTS) * agrees).sum(axis=1)
    return math.tanh(softmax(judged - misfit / 2) @ _FISHER_Z)


def _fisher_z(kappa: float, count: int) -> float:
    """One miss is assumed among few essays, as a perfect run proves little."""
    bound = 1 - 1 / count**1.5
    return math.atanh(min(max(kappa, -bound), bound))
