"""The two small networks that rate a passage. `benchmarks.welfare.rebuild` trains them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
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

    def quick(self, passages: Passages, personal_only: bool = False) -> Logits:
        """A convolution over three words at a time, and its peaks in each passage (Kim 2014).

        With `personal_only`, a passage that is not about the writer or their home goes unread.
        """
        logits = np.full(len(passages.bounds), -np.inf, np.float32)
        rows, starts, words = [], [0], [STOP]
        for row, (first, after) in enumerate(passages.bounds):
            own = passages.words[first:after]
            if not (personal_only and _PERSONAL.isdisjoint(own)):
                words += [*own, STOP]
                rows.append(row)
                starts.append(len(words) - 1)
        if rows:
            vectors = self.weights["words"][np.array([*map(self.vocabulary.number, words)])]
            triples = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], axis=1)
            found = self._layer("quick.triples", triples)
            peaks = [found[start : end - 1].max(axis=0) for start, end in pairwise(starts)]
            logits[rows] = self._logits("quick", np.array(peaks))
        return logits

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
        weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        weights["words"] *= weights["word_scale"]
        words = arrays["vocabulary"].tobytes().decode().split()
        return cls(Vocabulary(words), weights, Thresholds(*arrays["thresholds"].tolist()))


@cache
def shipped_networks() -> Networks:
    from safetensors.numpy import load_file

    return Networks.from_arrays(load_file(WEIGHTS_FILE))
