"""Trains RefNet: regression first, then comparison, with one network for all prompts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.protocol import Settings, Task
from anchormark.methods.refnet.model import Anchors, RefNetModel, TaskHead, fingerprint, position_of
from anchormark.methods.refnet.network import Network
from anchormark.methods.refnet.options import RefNetOptions
from anchormark.methods.refnet.pairs import batches_within, pairs_among
from anchormark.methods.refnet.reader import Matrix, Reader
from anchormark.methods.training import (
    Rows,
    dev_agreement,
    seeded,
    shares,
    train_and_dev,
    train_epochs,
)
from anchormark.pytorch import device_named

_FEWEST_STEPS = 10
"""In an epoch: a few essays are read several times over."""
_MINI_ASAP = 2000
"""The paper drops no pairs from a quarter of ASAP, which leaves about this many essays."""
Loss = Callable[[Tensor, Floats, np.random.Generator], Tensor | None]


@dataclass(frozen=True)
class RefNetTrainer:
    options: RefNetOptions
    related: Sequence[Task]
    reader: Reader
    device: torch.device
    seed: int

    @classmethod
    def of(cls, related: Sequence[Task], settings: Settings) -> "RefNetTrainer":
        options = RefNetOptions.read("refnet", settings)
        if settings.preset == "fast" and not callable(options.encoder):
            raise AnchormarkError(
                "The method refnet reads essays with a neural encoder, which the preset fast "
                "rules out.",
                setting="preset",
                value="standard",
            )
        device = device_named(settings.device)
        return cls(
            options, related, Reader(options.encoder, settings.device), device, settings.seed
        )

    def train(self, tasks: Sequence[Task], regression: RefNetModel | None = None) -> RefNetModel:
        """`regression`, if given, was trained on these same tasks and saves doing so again."""
        networks, heads = [], {}
        everything = [*tasks, *self.related]
        for trait, members in enumerate(_by_trait(tasks, self.related)):
            essays = _TrainingSet(self, [everything[member] for member in members])
            comparing = self.options.objective == "comparison"
            if regression:
                network = deepcopy(regression.networks[trait])
            else:
                network = essays.new_network()
                if self.options.transfer or not comparing:
                    essays.learn_regression(network)
            if comparing:
                essays.learn_comparison(network)
            networks.append(network)
            with torch.no_grad():
                for place, member in enumerate(members):
                    heads[member] = essays.head(network, place, comparing, trait)
        return RefNetModel(self.options, networks, [heads[task] for task in range(len(tasks))])


def _by_trait(tasks: Sequence[Task], related: Sequence[Task]) -> list[list[int]]:
    """One head cannot order the same essays two ways, so each trait has its own network."""
    traits: dict[int, list[int]] = defaultdict(list)
    seen: Counter[tuple[bool, str]] = Counter()
    for index, task in enumerate([*tasks, *related]):
        prompt = (index < len(tasks), task.prompt)
        traits[seen[prompt]].append(index)
        seen[prompt] += 1
    return [members for members in traits.values() if members[0] < len(tasks)]


class _TrainingSet:
    """The essays that one network learns from."""

    def __init__(self, trainer: RefNetTrainer, tasks: Sequence[Task]) -> None:
        self.trainer, self.options, self.tasks = trainer, trainer.options, tasks
        self.splits = train_and_dev(tasks)
        self.essays: list[Matrix] = []
        self.groups: list[Rows] = []
        marks = []
        for task, (train, _) in zip(tasks, self.splits, strict=True):
            self.groups.append(len(self.essays) + np.arange(len(train)))
            self.essays += self._read(task, train)
            marks.append(shares(task)[train])
        self.marks = np.concatenate(marks)

    def _read(self, task: Task, rows: Rows) -> list[Matrix]:
        return self.trainer.reader.read([task.texts[row] for row in rows], task.language)

    def _represent(self, network: Network, task: Task, rows: Rows) -> Tensor:
        essays, size = self._read(task, rows), self.options.batch_size
        return torch.cat([network(essays[at : at + size]) for at in range(0, len(essays), size)])

    def new_network(self) -> Network:
        with seeded(self.trainer.seed, self.trainer.device):
            network = Network(self.essays[0].shape[1], self.options)
        network.scale_to(self.essays)
        return network.to(self.trainer.device)

    def head(self, network: Network, place: int, comparing: bool, number: int = 0) -> TaskHead:
        task, train = self.tasks[place], self.splits[place][0]
        anchors = None
        if comparing and len(train):
            train = np.random.default_rng(self.trainer.seed).permutation(train)
            marks = np.floor(task.positions + 0.5)
            most = self.options.anchors_per_mark
            rows = np.concatenate(
                [train[marks[train] == m][:most] for m in np.unique(marks[train])]
            )
            anchors = Anchors(
                marks[rows].astype(np.int64),
                np.array([fingerprint(task.texts[row]) for row in rows], dtype=np.int64),
                network.as_first(self._represent(network, task, rows)),
            )
        return TaskHead(number, task.levels, task.language, anchors)

    def learn_regression(self, network: Network) -> None:
        def loss(representations: Tensor, marks: Floats, _: np.random.Generator) -> Tensor:
            estimates = network.regress(representations)
            return functional.mse_loss(estimates, estimates.new_tensor(marks))

        everyone = [np.arange(len(self.essays))]
        self._learn(network, everyone, loss, comparing=False)

    def learn_comparison(self, network: Network) -> None:
        drop = self.options.drop_pairs
        drop = len(self.essays) > _MINI_ASAP if drop is None else drop

        def loss(essays: Tensor, marks: Floats, random: np.random.Generator) -> Tensor | None:
            first, second = pairs_among(marks, drop, random)
            if not len(first):
                return None
            left, right, first_wins = (
                torch.as_tensor(values, device=essays.device).long()
                for values in (first, second, marks[first] > marks[second])
            )
            logits = network.logits(
                network.as_first(essays).index_select(0, left),
                network.as_second(essays).index_select(0, right),
            )
            return functional.cross_entropy(logits, first_wins)

        if not self.options.fine_tune:
            network.backbone.requires_grad_(False)
        self._learn(network, self.groups, loss, comparing=True)

    def _learn(
        self,
        network: Network,
        groups: Sequence[Rows],
        loss_of: Loss,
        comparing: bool,
    ) -> None:
        options = self.options
        optimiser = torch.optim.AdamW(
            network.parameters(),
            options.learning_rate,
            weight_decay=options.weight_decay,
            fused=True,
        )

        def run_epoch() -> Iterator[None]:
            batches: list[Rows] = []
            while len(batches) < _FEWEST_STEPS:
                batches += batches_within(groups, options.batch_size, random)
            for batch in batches:
                essays = network([self.essays[row] for row in batch])
                if (loss := loss_of(essays, self.marks[batch], random)) is not None:
                    optimiser.zero_grad()
                    torch.autograd.backward(loss)
                    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                    optimiser.step()
                    yield

        def judge() -> float:
            results = []
            for place, (task, (_, dev)) in enumerate(zip(self.tasks, self.splits, strict=True)):
                if len(dev):
                    head = self.head(network, place, comparing)
                    essays = self._represent(network, task, dev)[:, None]
                    found = [position_of(network, head, essay) for essay in essays]
                    results.append((task, dev, np.array(found)))
            return dev_agreement(results)

        stop_on = judge if any(len(dev) for _, dev in self.splits) else None
        doing = "Learning to compare" if comparing else "Learning the marks"
        with seeded(self.trainer.seed, self.trainer.device) as random:
            train_epochs(network, run_epoch, stop_on, options.epochs, options.patience, doing)
