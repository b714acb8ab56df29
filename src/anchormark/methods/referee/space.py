"""Places essays relative to the others on their prompt, and measures how alike two are."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from anchormark.methods.protocol import Floats
from anchormark.representations.features import Features

# No single odd measurement may carry an essay far, in the prior or anywhere else.
_FURTHEST = 3.5
_SURFACE_REACH = 0.6
_VECTOR_REACH = 0.45


@dataclass(frozen=True)
class Points:
    """Standardised features: `dense` is the surface measurements, then the encoder's vector."""

    dense: Floats
    ngrams: csr_array
    surface_width: int

    def __len__(self) -> int:
        return len(self.dense)

    @property
    def surface(self) -> Floats:
        return self.dense[:, : self.surface_width]

    @property
    def vectors(self) -> Floats:
        return self.dense[:, self.surface_width :]


@dataclass(frozen=True)
class Space:
    centre: Floats
    spread: Floats
    ngram_scale: float

    @classmethod
    def around(cls, pool: Features) -> "Space":
        dense = np.hstack([pool.surface, pool.vectors])
        spread = dense.std(axis=0)
        # A measurement that never varied here says nothing about these marks.
        spread[spread < 1e-9] = np.inf
        return cls(dense.mean(axis=0), spread, float(np.sqrt(len(pool) / max(pool.ngrams.nnz, 1))))

    def place(self, features: Features) -> Points:
        dense = (np.hstack([features.surface, features.vectors]) - self.centre) / self.spread
        ngrams = features.ngrams.astype(np.float64) * self.ngram_scale
        # Rounded as the model file keeps anchors, so that saving changes no estimate.
        dense = np.rint(dense.clip(-_FURTHEST, _FURTHEST) * 256) / 256
        return Points(dense, ngrams, features.surface.shape[1])


def linear(first: Floats, second: Floats) -> Floats:
    product: Floats = first @ second.T / max(first.shape[1], 1)
    return product


def _radial(first: Floats, second: Floats, reach: float) -> Floats:
    width = max(first.shape[1], 1)
    own, other = ((points**2).sum(axis=1) / (2 * width) for points in (first, second))
    kernel: Floats = np.exp(reach * (linear(first, second) - own[:, None] - other)) / reach
    return kernel


def radial_kernels(first: Points, second: Points, standard: Floats) -> list[Floats]:
    """Likeness in surface measurements and in encoder vectors, each with a slope of about 1.

    What sets two weak essays apart is not what sets two strong ones apart, so anchors of a like
    standard, by the score that those weights give, count for more.
    """
    gaps = np.subtract.outer(first.dense @ standard, second.dense @ standard)
    like_standard = np.exp(-(gaps**2) / 4)
    return [
        _radial(first.surface, second.surface, _SURFACE_REACH) + like_standard,
        _radial(first.vectors, second.vectors, _VECTOR_REACH) * (1 + like_standard) / 2,
    ]


def shared_ngrams(first: Points, second: Points) -> Floats:
    """The linear kernel on n-grams. Those that most essays hold go faster as a dense product."""
    held_by = np.bincount(second.ngrams.indices, minlength=second.ngrams.shape[1])
    frequent = held_by > max(len(second) // 25, 8)
    common, rare = np.flatnonzero(frequent), np.flatnonzero(~frequent & (held_by > 0))
    kernel: Floats = first.ngrams[:, common].toarray() @ second.ngrams[:, common].toarray().T
    kernel += (first.ngrams[:, rare] @ second.ngrams[:, rare].T).toarray()
    return kernel
