"""Whether a sentence implies a point or contradicts it, by a model trained on that question."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import softmax

from anchormark.representations.encoder_files import checked_folder
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.token_states import runtime_of
from anchormark.representations.windows import Window

# Apache 2.0.
ENTAILMENT = EncoderSpec(
    "cross-encoder/nli-MiniLM2-L6-H768",
    "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    (6,),
    window=256,
    megabytes=330,
    sha256="ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
)
_CONTRADICTS, _IMPLIES, _NEITHER = range(3)


class Entailment:
    def __init__(self, spec: EncoderSpec, device: str) -> None:
        self._runtime = runtime_of(spec, device)
        names = ("dense.weight", "dense.bias", "out_proj.weight", "out_proj.bias")
        with safe_open(checked_folder(spec) / "model.safetensors", "np") as file:
            self._head = [file.get_tensor(f"classifier.{name}") for name in names]

    def __call__(self, sentence: str, point: str) -> tuple[float, float]:
        """The chances that it implies the point and that it contradicts it."""
        claim = self._runtime.windows.of(point)[0].tokens
        pairs = [_pair(part.tokens, claim) for part in self._runtime.windows.of(sentence)]
        first_states = np.array([states[0] for states in self._runtime.states(pairs)])
        dense, dense_bias, output, output_bias = self._head
        hidden = np.tanh(first_states @ dense.T + dense_bias)
        chances = softmax(hidden @ output.T + output_bias, axis=1)
        most_telling = chances[chances[:, _NEITHER].argmin()]
        return float(most_telling[_IMPLIES]), float(most_telling[_CONTRADICTS])


entailment_by = cache(Entailment)


def _pair(first: NDArray[np.int64], second: NDArray[np.int64]) -> Window:
    """RoBERTa opens the second text of a pair with a closing token."""
    tokens = np.concatenate([first, second[-1:], second[1:]])
    return Window(tokens, np.ones(len(tokens), bool), np.zeros((len(tokens), 2), np.int64))
