"""Trained RefNets, with each task's anchors."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.cleaning import clean
from anchormark.methods.protocol import Model, Settings, State
from anchormark.methods.refnet.network import Network
from anchormark.methods.refnet.options import RefNetOptions
from anchormark.methods.refnet.reader import sentence_vectors
from anchormark.methods.refnet.voting import Ballot, Positions, vote
from anchormark.methods.training import load_weights, seeded, weights_of
from anchormark.progress import track
from anchormark.pytorch import device_named
from anchormark.representations.encoder_spec import EncoderSpec

_OWN = "own"
_ESSAYS_AT_ONCE = 1024


def fingerprint(text: str) -> int:
    """Names a cleaned essay without holding any of it."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


@dataclass(frozen=True)
class Anchors:
    marks: Positions
    fingerprints: NDArray[np.int64]
    halves: Tensor
    """Each anchor's part in the head's first layer: all that a comparison needs of it."""

    def ballot(self, network: Network, representation: Tensor) -> Ballot:
        chances = network.first_is_better(self.halves, network.as_second(representation))
        return vote(self.marks, chances.cpu().double().numpy())


@dataclass(frozen=True)
class TaskHead:
    network: int
    levels: int
    language: str
    anchors: Anchors | None
    """A regression model has none."""


@dataclass(frozen=True)
class RefNetModel(Model):
    options: RefNetOptions
    networks: Sequence[Network]
    heads: Sequence[TaskHead]

    @torch.no_grad()
    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        head = self.heads[task]
        network = self.networks[head.network]
        essays = self._representations(texts, task)
        return np.array([position_of(network, head, essay) for essay in essays])

    @torch.no_grad()
    def ballots(self, texts: Sequence[str], task: int = 0) -> list[Ballot]:
        """The votes behind each essay's mark, and its comparison with every anchor."""
        network, anchors = self._comparer(task)
        essays = self._representations([clean(text) for text in texts], task)
        return [anchors.ballot(network, essay) for essay in essays]

    def anchors_among(self, texts: Sequence[str], task: int = 0) -> list[int | None]:
        """For each anchor, in a ballot's order, its index in `texts`, or None if it is absent."""
        places = {fingerprint(clean(text)): index for index, text in enumerate(texts)}
        return [places.get(known) for known in self._comparer(task)[1].fingerprints.tolist()]

    @torch.no_grad()
    def comparisons(self, texts: Sequence[str], task: int = 0) -> Floats:
        """R(row, column): the chance that the row's essay is better than the column's."""
        network, _ = self._comparer(task)
        essays = torch.cat(list(self._representations([clean(text) for text in texts], task)))
        seconds = network.as_second(essays)
        rows = [network.first_is_better(first, seconds) for first in network.as_first(essays)]
        return torch.stack(rows).cpu().double().numpy()

    def _comparer(self, task: int) -> tuple[Network, Anchors]:
        head = self.heads[task]
        if head.anchors is None:
            raise AnchormarkError(
                "This is a regression model, which compares nothing. Fit it again without the "
                "option objective=regression."
            )
        return self.networks[head.network], head.anchors

    def _representations(self, texts: Sequence[str], task: int) -> Iterator[Tensor]:
        head = self.heads[task]
        network = self.networks[head.network]
        for start in range(0, len(texts), _ESSAYS_AT_ONCE):
            some = texts[start : start + _ESSAYS_AT_ONCE]
            device = str(network.spread.device)
            essays = sentence_vectors(some, head.language, self.options.encoder, device)
            for essay in track(essays, "Marking"):
                if essay.shape[1] != len(network.spread):
                    raise AnchormarkError(
                        f"The encoder gives {essay.shape[1]} numbers a sentence, but this model "
                        f"learnt from {len(network.spread)}. Give the encoder it was trained with."
                    )
                # One essay a call: a matrix product's rounding depends on its shape.
                yield network([essay])

    def state(self) -> State:
        arrays: dict[str, NDArray[Any]] = {}
        for index, network in enumerate(self.networks):
            arrays |= weights_of(network, f"network.{index}.")
        for task, head in enumerate(self.heads):
            if head.anchors:
                arrays[f"{task}.marks"] = head.anchors.marks
                arrays[f"{task}.fingerprints"] = head.anchors.fingerprints
                arrays[f"{task}.halves"] = head.anchors.halves.cpu().numpy()
        options = {part.name: getattr(self.options, part.name) for part in fields(self.options)}
        if isinstance(self.options.encoder, EncoderSpec):
            options["encoder"] = asdict(self.options.encoder)
        record = {
            "options": {
                name: _OWN if callable(value) else value for name, value in options.items()
            },
            "widths": [len(network.spread) for network in self.networks],
            "tasks": [[m.network, m.levels, m.language] for m in self.heads],
        }
        return State(record, arrays)

    @classmethod
    def restored(cls, state: State, settings: Settings) -> "RefNetModel":
        options, device = _saved_options(state, settings), device_named(settings.device)
        networks = []
        for index, width in enumerate(state.record["widths"]):
            with seeded(0, device):
                networks.append(Network(width, options).to(device))
            load_weights(networks[-1], state.arrays, f"network.{index}.")
        heads = []
        for task, (network, levels, language) in enumerate(state.record["tasks"]):
            anchors = None
            if options.objective == "comparison":
                marks, fingerprints, halves = (
                    state.arrays[f"{task}.{part.name}"] for part in fields(Anchors)
                )
                anchors = Anchors(marks, fingerprints, torch.tensor(halves, device=device))
            heads.append(TaskHead(network, levels, language, anchors))
        return cls(options, networks, heads)


def position_of(network: Network, head: TaskHead, representation: Tensor) -> float:
    if head.anchors:
        return head.anchors.ballot(network, representation).estimate
    return float(network.regress(representation)) * (head.levels - 1)


def _saved_options(state: State, settings: Settings) -> RefNetOptions:
    """A model file never holds code, so a user's own parts have to be given again."""
    saved = dict(state.record["options"])
    for name in ("backbone", "encoder"):
        if saved[name] == _OWN:
            if not callable(settings.options.get(name)):
                raise AnchormarkError(
                    f"This model was trained with your own {name}, which a model file cannot hold. "
                    f"Load it in Python, with options={{'{name}': ...}}."
                )
            saved[name] = settings.options[name]
    if isinstance(saved["encoder"], dict):
        saved["encoder"] = msgspec.convert(saved["encoder"], EncoderSpec)
    return RefNetOptions.read("refnet", Settings(options=saved))
