"""What a model file holds of a referee: a record, and for each prompt these named arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.shared_wording import SharedWording
from anchormark.methods.referee.space import Space
from anchormark.representations.features import Recipe

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Record:
    recipes: list[Recipe]
    """One for each prompt."""
    columns: list[tuple[int, int]]
    """For each task, its prompt's number and its column in that prompt's arrays."""


def arrays_of(predictor: Predictor) -> Arrays:
    space = predictor.space
    return {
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
        "refined": predictor.refined,
        "placed": predictor.placed,
        "mixing": predictor.mixing,
        "shifts": predictor.shifts,
    }


def predictor_from(arrays: Arrays) -> Predictor:
    wording = SharedWording(arrays["buckets"], arrays["credits"], arrays["usual"])
    return Predictor(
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
