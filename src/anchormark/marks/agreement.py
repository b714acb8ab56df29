"""Quadratic weighted kappa (Cohen 1968)."""

import numpy as np
from numpy.typing import ArrayLike


def qwk(first: ArrayLike, second: ArrayLike) -> float:
    """Kappa in its moment form, which stays right when a level is absent. NaN if undefined."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    by_chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(1 - np.mean((a - b) ** 2) / by_chance) if by_chance > 0 else float("nan")
