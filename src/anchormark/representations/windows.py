"""Cuts a text into windows of tokens, so that an encoder reads all of it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anchormark.representations.encoder_spec import EncoderSpec


@dataclass(frozen=True)
class Window:
    tokens: NDArray[np.int64]
    kept: NDArray[np.bool_]
    """The tokens that go on past the first layer's attention, and whose states are averaged."""


class Windows:
    def __init__(self, folder: Path, spec: EncoderSpec) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # An essay's own "<s>" is only text.
        sample = self._tokenizer.encode("a")
        own = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening, self._closing = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        self._room = spec.window - len(self._opening) - len(self._closing)
        self._first_uses = spec.first_uses

    def of(self, text: str) -> list[Window]:
        """Windows of near-equal length, each between the encoder's special tokens."""
        ids = np.array(self._tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
        kept = np.full(len(ids), not self._first_uses)
        kept[np.unique(ids, return_index=True)[1]] = True
        opening, closing = (np.array(ends, np.int64) for ends in (self._opening, self._closing))
        return [
            Window(
                np.concatenate([opening, ids[part], closing]),
                np.concatenate([opening >= 0, kept[part], closing >= 0]),
            )
            for part in np.array_split(np.arange(len(ids)), max(1, -(-len(ids) // self._room)))
        ]
