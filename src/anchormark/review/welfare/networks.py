"""The two small networks that rate a passage. `benchmarks.welfare.rebuild` trains them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.representations.encoder_spec import ENGLISH_MEANING
from anchormark.representations.token_states import TokenStates
from anchormark.review.welfare.passages import STOP, Passages
from anchormark.review.welfare.vocabulary import Vocabulary

WEIGHTS_FILE = Path(__file__).with_name("networks.safetensors")
# Its middle layer still knows who did what to whom. The last knows little but the subject.
ENCODER = replace(ENGLISH_MEANING, layers=(3,))
QUICK_SHARE = 0.5
"""How much of the quick network's logit is added to the other's."""
Logits = NDArray[np.float32]
_PERSONAL = frozenset(
    {"i", "im", "ive", "ill", "id", "me", "my", "myself", "us"}
    | {"mum", "mums", "mom", "moms", "dad", "dads", "stepdad", "home", "house"}
)


@dataclass(frozen=True)
class Thresholds:
    quick: float
    """The quick network's logit above which a passage is flagged, if no encoder is at hand."""
    worth_encoding: float
    encoded: float


@dataclass(frozen=True)
class Networks:
    vocabulary: Vocabulary
    weights: Mapping[str, NDArray[np.float32]]
    thresholds: Thresholds

    def quick(self, essays: Sequence[Passages], personal_only: bool = False) -> list[Logits]:
        """A convolution over three words at a time, and its peaks in each passage (Kim 2014).

        With `personal_only`, a passage that is not about the writer or their home goes unread.
        """
        passages = (essay.words[first:after] for essay in essays for first, after in essay.bounds)
        rows, starts, words = [], [0], [STOP]
        for row, own in enumerate(passages):
            if not (personal_only and _PERSONAL.isdisjoint(own)):
                words += own
                rows.append(row)
                starts.append(len(words))
                words.append(STOP)
        ends = np.cumsum([len(essay.bounds) for essay in essays])
        logits = np.full(ends.max(initial=0), -np.inf, np.float32)
        if rows:
            numbers = np.fromiter(map(self.vocabulary.number, words), np.intp, len(words))
            logits[rows] = self._logits("quick", self._peaks(numbers, np.array(starts)))
        return np.split(logits, ends)[:-1]

    def _peaks(self, words: NDArray[np.intp], stops: NDArray[np.intp]) -> Logits:
        """The passages go side by side, a word at a time. Each different word is weighed once."""
        order = np.argsort(-np.diff(stops))
        lengths, triples = np.diff(stops)[order] - 1, stops[order] + np.arange(3)[:, None]
        weight, bias = (self.weights[f"quick.triples.{part}"] for part in ("weight", "bias"))
        different, words = np.unique(words, return_inverse=True)
        vectors = self.weights["words"][different] * self.weights["word_scale"]
        before, own, after = vectors @ weight.reshape(3, -1, len(bias))
        peaks = np.full((len(order), len(bias)), -np.inf, np.float32)
        for at in range(lengths[0]):
            going = np.count_nonzero(lengths > at)
            left, middle, right = words[triples[:, :going] + at]
            found = before.take(left, axis=0) + own.take(middle, axis=0) + after.take(right, axis=0)
            np.maximum(peaks[:going], found, out=peaks[:going])
        return peaks[order.argsort()] + bias

    def encoded(self, passages: list[TokenStates]) -> Logits:
        """From the peaks of the encoder's token states, and their mean."""
        peaks = [
            self._layer("encoded.tokens", np.vstack([each.mean, each.states])).max(axis=0)
            for each in passages
        ]
        means = self._layer("encoded.mean", np.array([each.mean for each in passages]))
        return self._logits("encoded", np.hstack([np.array(peaks), means]))

    def _logits(self, network: str, pooled: Logits) -> Logits:
        hidden = self._layer(f"{network}.hidden", np.maximum(pooled, 0))
        return self._layer(f"{network}.output", np.maximum(hidden, 0))[:, 0]

    def _layer(self, name: str, inputs: Logits) -> Logits:
        outputs = inputs @ self.weights[f"{name}.weight"]
        outputs += self.weights[f"{name}.bias"]
        return outputs

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Networks":
        weights = {n: a.astype(np.float32) if a.dtype.kind == "f" else a for n, a in arrays.items()}
        words = arrays["vocabulary"].tobytes().decode().split()
        return cls(Vocabulary(words), weights, Thresholds(*arrays["thresholds"].tolist()))


@cache
def shipped_networks() -> Networks:
    from safetensors.numpy import load_file

    return Networks.from_arrays(load_file(WEIGHTS_FILE))
