"""What the three baselines share: reading the essays, choosing features and checking the fit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.ease.features import Features, bounds, good_among, useful_ngrams
from anchormark.methods.ease.model import EaseModel, LinearModel
from anchormark.methods.held_out import cross_validated
from anchormark.methods.protocol import Fit, Settings, Task
from anchormark.methods.requirements import Options, number, require_marks, whole
from anchormark.progress import announce, track
from anchormark.representations.ease_features import Reading, prompt_words, read
from anchormark.representations.word_hashes import Hashes


@dataclass(frozen=True)
class EaseOptions(Options):
    frequent_ngrams: int = whole(750, most=20_000)
    useful_ngrams: int = whole(201, most=2000)
    dense_range: float = number(6, 0.01, 100)


Chosen = TypeVar("Chosen", bound=EaseOptions)


@dataclass(frozen=True)
class Domain:
    """One task's marked essays, and the features that it would choose for itself."""

    essays: list[Reading]
    marks: Floats
    """Scaled to [−1, 1]."""
    features: Features


class EaseTrainer(ABC, Generic[Chosen]):
    """Keeps the essays' readings from one `train` to the next."""

    name: str
    option_kind: type[Chosen]

    def __init__(self, related: Sequence[Task], settings: Settings) -> None:
        self.options = self.option_kind.read(self.name, settings)
        if settings.device != "cpu":
            raise AnchormarkError(f"The method {self.name} runs only on the CPU.", "device", "cpu")
        self.related = [task for task in related if len(task.marked)]
        self.seed = settings.seed
        self.read = cache(read)
        self.prompt_words = cache(prompt_words)

    @abstractmethod
    def solve(self, target: Domain) -> tuple[Features, Floats, dict[str, float]]:
        """The features used, their weights, and what else was chosen from the data."""

    def check_related(self) -> None:
        if self.related:
            raise AnchormarkError(
                f"The method {self.name} cannot learn from related prompts.", "method", "ml-rho"
            )

    def fit(self, tasks: Sequence[Task]) -> Fit:
        self.check_related()
        require_marks(self.name, tasks)
        if any(task.language != "en" for task in tasks):
            announce(
                f"The method {self.name} has a grammar, spelling and synonyms only for English, "
                "so it learns these essays from their lengths and words alone."
            )
        held_out = cross_validated(tasks, self.train)
        # The finished model must not keep the essays, as the remembering reader does.
        return Fit(replace(self.train(tasks), read=read), held_out, "5-fold cross-validation")

    def train(self, tasks: Sequence[Task]) -> EaseModel:
        markers = []
        for task in tasks:
            features, weights, fitted = self.solve(self.domain(task))
            markers.append(LinearModel(features, weights, task.levels, task.language, fitted))
        return EaseModel(markers, self.read)

    def ngrams(self, essays: Sequence[Reading], good: NDArray[np.bool_]) -> tuple[Hashes, Hashes]:
        sizes = self.options.frequent_ngrams, self.options.useful_ngrams
        written, stemmed = zip(*(essay.bags for essay in essays), strict=True)
        return useful_ngrams(written, good, *sizes), useful_ngrams(stemmed, good, *sizes)

    def domain(self, task: Task) -> Domain:
        essays = [
            self.read(task.texts[row], task.language) for row in track(task.marked, "Reading")
        ]
        marks = 2 * task.positions[task.marked] / (task.levels - 1) - 1
        written, stemmed = self.ngrams(essays, good_among(marks))
        prompt = self.prompt_words(task.prompt_text, task.language)
        low, span = bounds(essays, prompt)
        dense_range = np.full(len(low), float(self.options.dense_range))
        return Domain(essays, marks, Features(prompt, written, stemmed, low, span, dense_range))
