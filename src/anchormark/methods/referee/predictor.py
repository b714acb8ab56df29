"""One prompt's fitted function from features to a position on each trait's scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.arrays import Floats
from anchormark.methods.referee.space import Points, Space, nearness, radial_kernels
from anchormark.representations.features import Features

_ESSAYS_PER_BLOCK = 1000


@dataclass(frozen=True)
class Predictor:
    """The last axis of the levels and the weights runs over the traits, then their first passes."""

    space: Space
    standard: Floats
    levels: Floats
    dense_weights: Floats
    ngram_buckets: NDArray[np.intp]
    """Only those that the anchors fill: all of them would take 2 MB for each prompt and trait."""
    ngram_weights: Floats
    """For each of those, summed over the anchors, whose own n-grams are not kept."""
    anchors: Floats
    """The marked essays' dense points."""
    anchor_weights: Floats
    """For each radial kernel, a weight per anchor."""
    refined: NDArray[np.intp]
    """The traits that have a first pass."""
    placed: Floats
    """For each of those, where it placed every anchor."""
    mixing: Floats
    shifts: Floats
    """These two turn the traits' latent qualities into positions."""

    def __call__(self, features: Features) -> Floats:
        starts = range(0, len(features), _ESSAYS_PER_BLOCK)
        blocks = (self.space.place(features[at : at + _ESSAYS_PER_BLOCK]) for at in starts)
        return np.concatenate(list(map(self.at, blocks)))

    def at(self, points: Points) -> Floats:
        ngrams = points.ngrams[:, self.ngram_buckets]
        linear = self.levels + points.dense @ self.dense_weights + ngrams @ self.ngram_weights
        anchors = Points(self.anchors, csr_array((0, 0)), points.surface_width)
        kernels = radial_kernels(points, anchors, self.standard)
        total = linear + sum(map(np.matmul, kernels, self.anchor_weights))
        latents, roughs = np.hsplit(total, [len(self.shifts)])
        for trait, rough, placed in zip(self.refined, roughs.T, self.placed, strict=True):
            near = nearness(rough, placed)
            pairs = zip(kernels, self.anchor_weights[:, :, trait], strict=True)
            latents[:, trait] = linear[:, trait] + sum(kernel * near @ own for kernel, own in pairs)
        estimates: Floats = latents @ self.mixing + self.shifts
        return estimates
