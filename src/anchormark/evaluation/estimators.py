"""Lets any scikit-learn estimator of texts be evaluated as a method is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.essays.text import Text
from anchormark.methods.protocol import Task


@dataclass(frozen=True)
class FittedEstimators:
    """A copy for each task. A regressor learns the marks' values, and a classifier their levels."""

    copies: Sequence[Any]
    scales: Sequence[Scale]

    @classmethod
    def fit(
        cls, estimator: Any, tasks: Sequence[Task], scales: Sequence[Scale]
    ) -> "FittedEstimators":
        from sklearn.base import clone, is_classifier

        copies, units = [], []
        for task, scale in zip(tasks, scales, strict=True):
            positions = task.positions[task.marked]
            if is_classifier(estimator):
                scale, positions = Scale(0, scale.levels - 1), positions.round()
            texts = [str(task.texts[row]) for row in task.marked]
            copies.append(clone(estimator).fit(texts, [scale.value(at) for at in positions]))
            units.append(scale)
        return cls(copies, units)

    def estimate(self, texts: Sequence[Text], task: int) -> Floats:
        values = np.ravel(self.copies[task].predict(list(map(str, texts))))
        return np.array([self.scales[task].position_of_value(float(value)) for value in values])
