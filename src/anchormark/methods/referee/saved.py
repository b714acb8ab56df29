"""What a model file holds of a referee: a record, and for each prompt these named arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.shared_wording import SharedWording
from anchormark.methods.referee.space import Space, closeness
from anchormark.representations.features import Recipe

Arrays = Mapping[str, NDArray[Any]]
_WEIGHT_WHEN_FAR = 0.4


@dataclass(frozen=True)
class Record:
    recipes: list[Recipe]
    """One for each prompt."""
    columns: list[tuple[int, int]]
    """For each task, its prompt's number and its column in that prompt's arrays."""


def arrays_of(predictor: Predictor) -> Arrays:
    space = predictor.space
    arrays = {
        "centre": space.centre,
        "spread": space.spread,
        "ngram_scale": np.asarray(space.ngram_scale),
        "buckets": space.wording.buckets,
        "credits": space.wording.credits,
        "usual": space.wording.usual,
        "standard": predictor.standard,
        "offsets": predictor.levels,
        "dense_weights": predictor.dense_weights,
        "ngram_buckets": predictor.ngram_buckets,
        "ngram_weights": predictor.ngram_weights,
        "anchors": predictor.anchors.astype(np.float16),
        "anchor_weights": predictor.anchor_weights,
        "mixing": predictor.mixing,
        "shifts": predictor.shifts,
    }
    if isinstance(predictor, _TwoPassPredictor):
        return {**arrays, "refined": predictor.refined, "placed": predictor.placed}
    return arrays


def predictor_from(arrays: Arrays) -> Predictor:
    wording = SharedWording(arrays["buckets"], arrays["credits"], arrays["usual"])
    parts = (
        Space(arrays["centre"], arrays["spread"], float(arrays["ngram_scale"]), wording),
        arrays["standard"],
        arrays["offsets"],
        arrays["dense_weights"],
        arrays["ngram_buckets"],
        arrays["ngram_weights"],
        arrays["anchors"].astype(np.float64),
        arrays["anchor_weights"],
        arrays["mixing"],
        arrays["shifts"],
    )
    if "refined" in arrays:
        return _TwoPassPredictor(*parts, arrays["refined"], arrays["placed"])
    return Predictor(*parts)


@dataclass(frozen=True)
class _TwoPassPredictor(Predictor):
    """Format 1's. After the traits' columns come rough first passes, for those with many marks.

    Anchors that a first pass places near an essay count for more in the radial kernels.
    """

    refined: NDArray[np.intp]
    """The traits that have a first pass."""
    placed: Floats
    """For each of those, where it placed every anchor."""

    def latents(self, linear: Floats, kernels: list[Floats]) -> Floats:
        latents, roughs = np.hsplit(super().latents(linear, kernels), [len(self.shifts)])
        for trait, rough, placed in zip(self.refined, roughs.T, self.placed, strict=True):
            near = _WEIGHT_WHEN_FAR + (1 - _WEIGHT_WHEN_FAR) * closeness(rough, placed, 2)
            pairs = zip(kernels, self.anchor_weights[:, :, trait], strict=True)
            latents[:, trait] = linear[:, trait] + sum(kernel * near @ own for kernel, own in pairs)
        return latents
