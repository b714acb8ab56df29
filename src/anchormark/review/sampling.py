"""Which essays to mark: a sample spread evenly over the class, as their marks set its standard."""

from collections.abc import Container, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Id = TypeVar("Id")


def spread_sample(
    ranked: Sequence[Id], count: int, marked: Container[Id] = (), passed_over: Container[Id] = ()
) -> list[Id]:
    """The next `count`, or as many as are left. However few are taken, they are evenly spread."""
    taken = np.array([id in marked for id in ranked], bool)
    free = ~taken & np.array([id not in passed_over for id in ranked], bool)
    chosen = []
    for _ in range(min(count, int(free.sum()))):
        rows = np.flatnonzero(free)
        row = rows[np.abs(rows - _emptiest_rank(taken)).argmin()]
        taken[row], free[row] = True, False
        chosen.append(ranked[row])
    return chosen


def _emptiest_rank(taken: NDArray[np.bool_]) -> int:
    """The rank that, added to those taken, brings their distribution nearest to the uniform.

    Nearness is the Cramér–von Mises distance, and this is its greedy minimiser.
    """
    size = len(taken)
    wanted = (taken.sum() + 1) * (np.arange(size) + 0.5) / size
    return int(np.argmin(np.cumsum(wanted - np.cumsum(taken) - 0.5)))
