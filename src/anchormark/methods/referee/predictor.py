"""One prompt's fitted function from features to a position on each trait's scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.arrays import Floats
from anchormark.methods.referee.shared_wording import SharedWording
from anchormark.methods.referee.space import Points, Space, nearness, radial_kernels
from anchormark.representations.features import Features

_ESSAYS_PER_BLOCK = 1000


@dataclass(frozen=True)
class Predictor:
    """The last axis of the offsets and weights runs over the traits, then their first passes."""

    space: Space
    standard: Floats
    offsets: Floats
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
        estimates: Floats = np.concatenate(list(map(self._latents, blocks))) @ self.mixing
        return estimates + self.shifts

    def _latents(self, points: Points) -> Floats:
        anchors = Points(self.anchors, csr_array((0, 0)), points.surface_width)
        kernels = radial_kernels(points, anchors, self.standard)
        ngrams = points.ngrams[:, self.ngram_buckets]
        linear = self.offsets + points.dense @ self.dense_weights + ngrams @ self.ngram_weights
        total = linear + sum(map(np.matmul, kernels, self.anchor_weights))
        latents, roughs = np.hsplit(total, [len(self.shifts)])
        for trait, rough, placed in zip(self.refined, roughs.T, self.placed, strict=True):
            near = nearness(rough, placed)
            pairs = zip(kernels, self.anchor_weights[:, :, trait], strict=True)
            latents[:, trait] = linear[:, trait] + sum(
                (kernel * near) @ own for kernel, own in pairs
            )
        return latents

    def arrays(self) -> dict[str, NDArray[Any]]:
        parts = vars(self) | vars(self.space) | vars(self.space.wording)
        del parts["space"], parts["wording"]
        arrays = {name: np.asarray(value) for name, value in parts.items()}
        return arrays | {"anchors": self.anchors.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> "Predictor":
        wording = SharedWording(arrays["buckets"], arrays["credits"], arrays["usual"])
        return cls(
            Space(arrays["centre"], arrays["spread"], float(arrays["ngram_scale"]), wording),
            arrays["standard"],
            arrays["offsets"],
            arrays["dense_weights"],
            arrays["ngram_buckets"],
            arrays["ngram_weights"],
            arrays["anchors"].astype(np.float64),
            arrays["anchor_weights"],
            arrays["refined"],
            arrays["placed"],
            arrays["mixing"],
            arrays["shifts"],
        )
