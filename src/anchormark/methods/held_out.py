"""Out-of-sample estimates for methods that have no closed form for leave-one-out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.text import Text
from anchormark.methods.protocol import Task


class Estimator(Protocol):
    """All that a trial needs of a model."""

    def estimate(self, texts: Sequence[Text], task: int) -> Floats: ...


Train = Callable[[Sequence[Task]], Estimator]


def fold_numbers(positions: Floats, folds: int) -> Floats:
    """Deal the marked essays to folds in order of mark, so that each fold spans the scale."""
    marked = np.flatnonzero(~np.isnan(positions))
    numbers = np.full(len(positions), np.nan)
    numbers[marked[np.argsort(positions[marked], kind="stable")]] = np.arange(len(marked)) % folds
    return numbers


def cross_validated(tasks: Sequence[Task], train: Train, folds: int = 5) -> list[Floats]:
    """Estimate each marked essay with a model that saw none of its marks, on any trait."""
    numbers = {}
    for prompt in {task.prompt for task in tasks}:
        traits = [task.positions for task in tasks if task.prompt == prompt]
        numbers[prompt] = fold_numbers(np.fmax.reduce(traits), folds)
    estimates = [np.full(len(task.texts), np.nan) for task in tasks]
    for fold in range(folds):
        hidden = [numbers[task.prompt] == fold for task in tasks]
        model = train(
            [
                replace(task, positions=np.where(hide, np.nan, task.positions))
                for task, hide in zip(tasks, hidden, strict=True)
            ]
        )
        for index, task in enumerate(tasks):
            rows = task.marked[hidden[index][task.marked]]
            if len(rows):
                estimates[index][rows] = model.estimate([task.texts[row] for row in rows], index)
    return estimates
