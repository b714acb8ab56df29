"""A linear model on EASE's features for each task: what BLRR, SVR and ML-ρ all end as."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.methods.ease.features import Features
from anchormark.methods.protocol import Model, Settings, State
from anchormark.progress import track
from anchormark.representations.ease_features import PromptWords, Reading, read

_FEATURE_ARRAYS = ("written", "stemmed", "low", "span", "dense_range")


@dataclass(frozen=True)
class LinearModel:
    features: Features
    weights: Floats
    """They give marks scaled to [−1, 1]."""
    levels: int
    language: str
    fitted: dict[str, float]
    """What was chosen from the data, such as `rho`."""


@dataclass(frozen=True)
class EaseModel(Model):
    markers: Sequence[LinearModel]
    """One for each task, under the name that the manual gives."""
    read: Callable[[str, str], Reading] = read

    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        linear = self.markers[task]
        scaled = [
            (linear.features.rows([self.read(text, linear.language)]) * linear.weights).sum()
            for text in track(texts, "Marking")
        ]
        return np.array([(value + 1) / 2 * (linear.levels - 1) for value in scaled])

    def state(self) -> State:
        arrays: dict[str, NDArray[Any]] = {}
        for task, linear in enumerate(self.markers):
            prompt = linear.features.prompt
            named = {name: getattr(linear.features, name) for name in _FEATURE_ARRAYS}
            named |= {"weights": linear.weights, "words": prompt.words, "synonyms": prompt.synonyms}
            arrays |= {f"{task}.{name}": array for name, array in named.items()}
        tasks = [
            {"levels": linear.levels, "language": linear.language, "fitted": linear.fitted}
            for linear in self.markers
        ]
        return State({"tasks": tasks}, arrays)


def restore(state: State, settings: Settings) -> EaseModel:
    markers = []
    for task, record in enumerate(state.record["tasks"]):
        prompt = PromptWords(state.arrays[f"{task}.words"], state.arrays[f"{task}.synonyms"])
        features = Features(prompt, *(state.arrays[f"{task}.{name}"] for name in _FEATURE_ARRAYS))
        markers.append(LinearModel(features, state.arrays[f"{task}.weights"], **record))
    return EaseModel(markers)
