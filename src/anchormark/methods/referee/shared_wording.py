"""How much of the wording that the class has in common an essay uses. It needs no marks.

Good answers to one prompt tend to make the same points, and to spell them the same way.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.arrays import Floats

_PARTS = 4
_FULL_CREDIT_SHARE = 1 / 8
_FULL_CREDIT_USERS = (8, 255)


@dataclass(frozen=True)
class SharedWording:
    """Each column leaves out one part of the class, and an essay gets its lowest column.

    So no essay vouches for its own words, and one from outside the class is treated alike.
    """

    buckets: NDArray[np.intp]
    """Of the n-grams that at least two essays use."""
    credits: NDArray[np.uint8]
    usual: Floats

    @classmethod
    def among(cls, ngrams: csr_array) -> "SharedWording":
        buckets = np.flatnonzero(users_of(ngrams) > 1)
        shared = ngrams[:, buckets]
        users = np.column_stack([users_of(shared[part::_PARTS]) for part in range(_PARTS)])
        full = np.clip(int(shared.shape[0] * _FULL_CREDIT_SHARE), *_FULL_CREDIT_USERS)
        credits = (users.sum(axis=1, keepdims=True) - users - 1).clip(0, full).astype(np.uint8)
        return cls(buckets, credits, np.maximum((shared @ credits).mean(axis=0, dtype=float), 1))

    def __call__(self, ngrams: csr_array) -> Floats:
        earned = ngrams[:, self.buckets] @ self.credits
        score: Floats = np.log((earned / self.usual).min(axis=1) + 0.1)
        return score


def users_of(ngrams: csr_array) -> NDArray[np.intp]:
    """How many essays hold each bucket."""
    return np.bincount(ngrams.indices, minlength=ngrams.shape[1])
