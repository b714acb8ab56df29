"""Places essays relative to the others on their prompt, and measures how alike two are."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from anchormark.arrays import Floats
from anchormark.methods.referee.shared_wording import SharedWording, users_of
from anchormark.representations.features import Features

# No single odd measurement may carry an essay far, in the prior or anywhere else.
_FURTHEST = 3.5
_SURFACE_REACH = 0.6
_VECTOR_REACH = 0.45
_MARKS_TO_EXPECT = 100
_WEIGHT_WHEN_FAR = 0.4


@dataclass(frozen=True)
class Points:
    """Standardised features: `dense` is the surface measurements, then the encoder's vector.

    The surface measurements end with the shared wording, any rates of errors, and any coverage of
    a mark scheme.
    """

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
    wording: SharedWording

    @classmethod
    def around(cls, pool: Features) -> "Space":
        wording = SharedWording.among(pool.ngrams)
        dense = _dense(pool, wording)
        spread = dense.std(axis=0)
        # A measurement that never varied here says nothing about these marks.
        spread[spread < 1e-9] = np.inf
        ngram_scale = float(np.sqrt(len(pool) / max(pool.ngrams.nnz, 1)))
        return cls(dense.mean(axis=0), spread, ngram_scale, wording)

    def place(self, features: Features) -> Points:
        dense = (_dense(features, self.wording) - self.centre) / self.spread
        ngrams = features.ngrams.astype(np.float64) * self.ngram_scale
        if features.trigrams.shape[1]:
            ngrams = hstack([ngrams, features.trigrams], "csr")
        # Rounded as the model file keeps anchors, so that saving changes no estimate.
        dense = np.rint(dense.clip(-_FURTHEST, _FURTHEST) * 256) / 256
        return Points(dense, ngrams, dense.shape[1] - features.vectors.shape[1])


def _dense(features: Features, wording: SharedWording) -> Floats:
    shared = wording(features.ngrams)
    parts = features.surface, shared, features.errors, features.coverage, features.vectors
    return np.column_stack(parts)


def linear(first: Floats, second: Floats) -> Floats:
    product: Floats = first @ second.T / max(first.shape[1], 1)
    return product


def _radial(first: Floats, second: Floats, reach: float) -> Floats:
    scale = reach / max(first.shape[1], 1)
    own, other = ((points**2).sum(axis=1) * scale / 2 for points in (first, second))
    kernel: Floats = first @ second.T
    kernel *= scale  # In place, as fresh memory takes longer than the arithmetic.
    kernel -= own[:, None]
    kernel -= other + np.log(reach)
    return np.exp(kernel, out=kernel)


def _closeness(first: Floats, second: Floats, width: float) -> Floats:
    gaps: Floats = np.subtract.outer(first, second)
    gaps *= gaps
    gaps /= -width
    return np.exp(gaps, out=gaps)


def radial_kernels(first: Points, second: Points, standard: Floats) -> list[Floats]:
    """Likeness in surface measurements and in encoder vectors, each with a slope of about 1.

    What sets two weak essays apart is often not what sets two strong ones apart. So in the first
    two kernels, anchors of a like standard, by the score that those weights give, count for more.
    """
    like_standard = _closeness(first.dense @ standard, second.dense @ standard, 4)
    vectors = _radial(first.vectors, second.vectors, _VECTOR_REACH)
    return [
        _radial(first.surface, second.surface, _SURFACE_REACH) + like_standard,
        vectors * (1 + like_standard) / 2,
        vectors,
    ]


def nearness(first: Floats, second: Floats) -> Floats:
    """How much two essays' likeness counts, given a rough estimate of each."""
    return _WEIGHT_WHEN_FAR + (1 - _WEIGHT_WHEN_FAR) * _closeness(first, second, 2)


def ngram_scales(pool: Features, marks: int) -> Floats:
    """A factor for each n-gram bucket, then each trigram's. Either kind has a variance of 1.

    An n-gram too rare for two marked essays to share counts less, and so does a common trigram.
    """
    users = users_of(pool.ngrams)
    weights = np.minimum(users / max(2 * len(pool) / max(marks, _MARKS_TO_EXPECT), 3), 1)
    of_ngrams = np.sqrt(weights * users.sum() / max(weights @ users, 1))
    users = users_of(pool.trigrams)
    rarity = (1 + np.log((len(pool) + 1) / (users + 1))) * (users > 1)
    variance = np.sum((pool.trigrams.data * rarity[pool.trigrams.indices]) ** 2) / len(pool)
    return np.concatenate([of_ngrams, rarity / np.sqrt(max(variance, 1e-9))])


def shared_ngrams(first: Points, second: Points) -> Floats:
    """The linear kernel on n-grams. Those that most essays hold go faster as a dense product."""
    held_by = users_of(second.ngrams)
    frequent = held_by > max(len(second) // 25, 8)
    common, rare = np.flatnonzero(frequent), np.flatnonzero(~frequent & (held_by > 0))
    kernel: Floats = first.ngrams[:, common].toarray() @ second.ngrams[:, common].toarray().T
    kernel += (first.ngrams[:, rare] @ second.ngrams[:, rare].T).toarray()
    return kernel
