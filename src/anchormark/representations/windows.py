"""Cuts a text into windows of tokens, so that an encoder reads all of it."""

from pathlib import Path

import numpy as np


class Windows:
    def __init__(self, folder: Path, window: int) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # An essay's own "<s>" is only text.
        sample = self._tokenizer.encode("a")
        own = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening, self._closing = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        self._room = window - len(self._opening) - len(self._closing)

    def of(self, text: str) -> list[list[int]]:
        """Windows of near-equal length, each between the encoder's special tokens."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        parts = np.array_split(np.array(ids, dtype=int), max(1, -(-len(ids) // self._room)))
        return [[*self._opening, *part.tolist(), *self._closing] for part in parts]
