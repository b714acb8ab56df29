"""One prompt's fitted function from features to a position on each trait's scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.methods.protocol import Floats
from anchormark.methods.referee.shared_wording import SharedWording
from anchormark.methods.referee.space import Points, Space, radial_kernels
from anchormark.representations.features import Features

_ESSAYS_PER_BLOCK = 1000


@dataclass(frozen=True)
class Predictor:
    """The last axis of the offsets and weights runs over the traits."""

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

    def __call__(self, features: Features) -> Floats:
        surface_width = self.anchors.shape[1] - features.vectors.shape[1]
        anchors = Points(self.anchors, csr_array((0, 0)), surface_width)
        blocks = []
        for start in range(0, len(features), _ESSAYS_PER_BLOCK):
            points = self.space.place(features[start : start + _ESSAYS_PER_BLOCK])
            ngrams = points.ngrams[:, self.ngram_buckets]
            total = points.dense @ self.dense_weights + ngrams @ self.ngram_weights
            kernels = radial_kernels(points, anchors, self.standard)
            blocks.append(total + sum(map(np.matmul, kernels, self.anchor_weights)))
        estimates: Floats = self.offsets + np.concatenate(blocks)
        return estimates

    def transformed(self, matrix: Floats, shifts: Floats) -> "Predictor":
        """The predictor of `self(features) @ matrix + shifts`."""
        return Predictor(
            self.space,
            self.standard,
            self.offsets @ matrix + shifts,
            self.dense_weights @ matrix,
            self.ngram_buckets,
            self.ngram_weights @ matrix,
            self.anchors,
            self.anchor_weights @ matrix,
        )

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
        )
