"""Trains the CNN on one prompt, or adapts it from related ones."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np
import torch
from scipy.special import logit
from torch import nn
from torch.nn import functional

from anchormark.arrays import Floats
from anchormark.methods.cnn.model import CnnModel, TaskNetwork, hashed_sentences
from anchormark.methods.cnn.network import Essay, Network
from anchormark.methods.cnn.options import CnnOptions
from anchormark.methods.protocol import Settings, Task
from anchormark.methods.training import (
    Rows,
    dev_agreement,
    seeded,
    shares,
    train_and_dev,
    train_epochs,
)
from anchormark.pytorch import device_named
from anchormark.representations.word_hashes import Hashes, commonest, places_in

_FEWEST_TO_STRETCH = 20
_MOST_STRETCH = 2.0
"""So that a network that has learnt little does not have its noise blown up."""


class CnnTrainer:
    """Keeps the tokenised essays and the related prompts' network from one `train` to the next."""

    def __init__(self, related: Sequence[Task], settings: Settings) -> None:
        self.options = CnnOptions.read("cnn", settings)
        self.related = [task for task in related if len(task.marked)]
        self.device = device_named(settings.device)
        self.seed = settings.seed
        self.read = cache(partial(hashed_sentences, longest=self.options.sentence_length))

    def train(self, tasks: Sequence[Task]) -> CnnModel:
        if self.related and self.options.adaptation == "fine-tune":
            return CnnModel(self.options, [self._fine_tuned(task) for task in tasks])
        return CnnModel(self.options, [self._from_scratch([task, *self.related]) for task in tasks])

    @cached_property
    def source(self) -> TaskNetwork:
        """The network that has seen only the related prompts."""
        return self._from_scratch(self.related)

    def _vocabulary(self, tasks: Sequence[Task]) -> Hashes:
        essays = [
            self.read(task.texts[row], task.language)[0] for task in tasks for row in task.marked
        ]
        return commonest(essays, self.options.vocabulary)

    def _from_scratch(self, tasks: Sequence[Task]) -> TaskNetwork:
        vocabulary = self._vocabulary(tasks)
        mean = np.nanmean(np.concatenate([shares(task) for task in tasks]))
        with seeded(self.seed, self.device):
            network = Network(len(vocabulary), self.options)
        nn.init.constant_(network.output.bias, logit(np.clip(mean, 0.01, 0.99)))
        fitted = TaskNetwork(
            vocabulary, network.to(self.device), tasks[0].levels, tasks[0].language
        )
        return self._learn(fitted, tasks, self.options.epochs, self.options.learning_rate)

    def _fine_tuned(self, task: Task) -> TaskNetwork:
        vocabulary = np.union1d(self.source.vocabulary, self._vocabulary([task]))
        network = deepcopy(self.source.network)
        # A word that is new to the network starts as what it was until now: the unknown word.
        rows = [*places_in(self.source.vocabulary, vocabulary), -1]
        network.embeddings = nn.Parameter(network.embeddings.detach()[rows])
        fitted = TaskNetwork(vocabulary, network, task.levels, task.language)
        return self._learn(
            fitted, [task], self.options.fine_tuning_epochs, self.options.fine_tuning_rate
        )

    def _learn(
        self, fitted: TaskNetwork, tasks: Sequence[Task], epochs: int, rate: float
    ) -> TaskNetwork:
        network = fitted.network
        essays: list[Essay] = []
        marks: list[float] = []
        dev: list[tuple[Task, Rows, list[Essay]]] = []
        splits = train_and_dev(tasks)
        for task, (train_rows, dev_rows) in zip(tasks, splits, strict=True):
            read = {
                row: fitted.essay(*self.read(task.texts[row], task.language)) for row in task.marked
            }
            essays += [read[row] for row in train_rows]
            marks += shares(task)[train_rows].tolist()
            if len(dev_rows):
                dev.append((task, dev_rows, [read[row] for row in dev_rows]))
        targets = torch.tensor(marks, device=self.device)
        optimiser = torch.optim.Adagrad(network.parameters(), rate, fused=self.device.type == "cpu")

        def run_epoch() -> Iterator[None]:
            for batch in torch.split(torch.randperm(len(essays)), self.options.batch_size):
                optimiser.zero_grad()
                estimates = network([essays[row] for row in batch.tolist()])
                torch.autograd.backward(functional.mse_loss(estimates, targets[batch]))
                optimiser.step()
            yield  # Only once: the mean over the steps does no better here.

        def dev_outputs() -> Iterator[Floats]:
            for _, _, some in dev:
                batches = [network(some[start : start + 8]) for start in range(0, len(some), 8)]
                yield np.array(torch.cat(batches).tolist())

        def line(outputs: Sequence[Floats]) -> tuple[float, float]:
            # Only the first task's dev essays are like those that the network will mark.
            if not (self.options.stretch and dev and dev[0][0] is tasks[0]):
                return 1.0, 0.0
            return _matching_line(outputs[0], shares(tasks[0])[splits[0][0]])

        def judge() -> float:
            outputs = list(dev_outputs())
            slope, intercept = line(outputs)
            return dev_agreement(
                [
                    (task, rows, (slope * output + intercept) * (task.levels - 1))
                    for (task, rows, _), output in zip(dev, outputs, strict=True)
                ]
            )

        with seeded(self.seed, self.device):
            stop_on = judge if dev else None
            train_epochs(network, run_epoch, stop_on, epochs, self.options.patience, "Training")
        with torch.no_grad():
            slope, intercept = line(list(dev_outputs()))
        return replace(fitted, slope=slope, intercept=intercept)


def _matching_line(outputs: Floats, marks: Floats) -> tuple[float, float]:
    """Gives unseen essays the training marks' mean and spread, which squared error shrinks."""
    if len(outputs) < _FEWEST_TO_STRETCH or outputs.std() == 0:
        return 1.0, 0.0
    slope = min(marks.std() / outputs.std(), _MOST_STRETCH)
    return float(slope), float(marks.mean() - slope * outputs.mean())
