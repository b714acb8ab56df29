"""One prompt's fitted function from features to a position on each trait's scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.methods.protocol import Floats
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
    ngram_weights: Floats
    """Summed over the anchors, whose own n-grams are not kept."""
    anchors: Floats
    """The marked essays' dense points."""
    anchor_weights: Floats
    """For each radial kernel, a weight per anchor."""

    def __call__(self, features: Features) -> Floats:
        anchors = Points(self.anchors, csr_array((0, 0)), features.surface.shape[1])
        blocks = []
        for start in range(0, len(features), _ESSAYS_PER_BLOCK):
            points = self.space.place(features[start : start + _ESSAYS_PER_BLOCK])
            total = points.dense @ self.dense_weights + points.ngrams @ self.ngram_weights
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
            self.ngram_weights @ matrix,
            self.anchors,
            self.anchor_weights @ matrix,
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        own = {name: value for name, value in vars(self).items() if name != "space"}
        arrays = {name: np.asarray(value) for name, value in (vars(self.space) | own).items()}
        return arrays | {"anchors": self.anchors.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> "Predictor":
        return cls(
            Space(arrays["centre"], arrays["spread"], float(arrays["ngram_scale"])),
            arrays["standard"],
            arrays["offsets"],
            arrays["dense_weights"],
            arrays["ngram_weights"],
            arrays["anchors"].astype(np.float64),
            arrays["anchor_weights"],
        )
