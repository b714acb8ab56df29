"""A trained CNN for each task."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch

from anchormark.arrays import Floats
from anchormark.essays.segmenting import sentences, tokens
from anchormark.methods.cnn.network import Counts, Essay, Network
from anchormark.methods.cnn.options import CnnOptions
from anchormark.methods.protocol import Model, Settings, State
from anchormark.methods.training import load_weights, seeded, weights_of
from anchormark.progress import track
from anchormark.pytorch import device_named
from anchormark.representations.word_hashes import Hashes, hashes_of, places_in

_RECORDED = ("levels", "language", "slope", "intercept")


def hashed_sentences(text: str, language: str, longest: int) -> tuple[Hashes, Counts]:
    """Lower-cased tokens and the sentences' lengths. A long sentence is split, never cut."""
    split = [tokens(sentence.lower()) for sentence in sentences(text, language) or [text]]
    lengths = [
        min(longest, len(words) - start)
        for words in split
        for start in range(0, len(words), longest)
    ]
    return hashes_of(word for words in split for word in words), np.array(lengths)


@dataclass(frozen=True)
class TaskNetwork:
    vocabulary: Hashes
    network: Network
    levels: int
    language: str
    slope: float = 1.0
    intercept: float = 0.0
    """These two stretch the network's output."""

    def essay(self, words: Hashes, lengths: Counts) -> Essay:
        return Essay(places_in(self.vocabulary, words), lengths)


@dataclass(frozen=True)
class CnnModel(Model):
    options: CnnOptions
    by_task: Sequence[TaskNetwork]

    def _essay(self, text: str, task: int) -> Essay:
        fitted = self.by_task[task]
        return fitted.essay(*hashed_sentences(text, fitted.language, self.options.sentence_length))

    @torch.no_grad()
    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        # One essay a call: a matrix product's rounding depends on its shape.
        fitted = self.by_task[task]
        found = [float(fitted.network([self._essay(t, task)])) for t in track(texts, "Marking")]
        return np.array(
            [(fitted.slope * x + fitted.intercept) * (fitted.levels - 1) for x in found]
        )

    @torch.no_grad()
    def features(self, texts: Sequence[str], task: int = 0) -> Floats:
        """The hidden layer for each cleaned text, as in the paper's Figure 3."""
        network = self.by_task[task].network
        return np.array([network.features([self._essay(t, task)])[0].tolist() for t in texts])

    def state(self) -> State:
        arrays = {}
        for task, fitted in enumerate(self.by_task):
            arrays[f"{task}.vocabulary"] = fitted.vocabulary
            arrays |= weights_of(fitted.network, f"{task}.network.")
        tasks = [{name: getattr(fitted, name) for name in _RECORDED} for fitted in self.by_task]
        return State({"options": asdict(self.options), "tasks": tasks}, arrays)

    @classmethod
    def restored(cls, state: State, settings: Settings) -> "CnnModel":
        options = CnnOptions.read("cnn", Settings(options=state.record["options"]))
        device = device_named(settings.device)
        by_task = []
        for task, record in enumerate(state.record["tasks"]):
            vocabulary = state.arrays[f"{task}.vocabulary"]
            with seeded(0, device):
                network = Network(len(vocabulary), options)
            load_weights(network, state.arrays, f"{task}.network.")
            by_task.append(TaskNetwork(vocabulary, network.to(device), **record))
        return cls(options, by_task)
