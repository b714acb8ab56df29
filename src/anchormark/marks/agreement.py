"""How well estimates made without an essay's mark agree with that mark."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

LEAST_TRUSTED = 0.4
LEAST_AGREEMENT = 0.7
"""What Williamson, Xi and Breyer (2012) ask of a scorer in operational use."""
_LOST_BY_LEAVING_OUT = 1.25
"""Divided by the marks, about how far the left-out figure falls below that on new essays."""
_Z_90 = 1.645
_Z_ONE_IN_TEN = 1.282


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
        if count < 4 or math.isnan(kappa := qwk(marks, estimates)):
            return None
        # Fisher's interval. One miss is assumed among few essays, as a perfect run proves little.
        bound = 1 - 1 / count**1.5
        centre, reach = math.atanh(min(max(kappa, -bound), bound)), _Z_90 / math.sqrt(count - 3)
        low, high = math.tanh(centre - reach), math.tanh(centre + reach)
        return cls(kappa, min(low, kappa), max(high, kappa), count, checked_by)

    @property
    def needed(self) -> float:
        """The least that is useful, and that luck would reach at most one time in ten."""
        useful = LEAST_TRUSTED - _LOST_BY_LEAVING_OUT / self.essays
        return max(useful, _Z_ONE_IN_TEN / math.sqrt(self.essays - 1))

    @property
    def trusted(self) -> bool:
        return self.qwk >= self.needed
