"""Cuts a text into windows of tokens, so that an encoder reads all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anchormark.representations.encoder_spec import EncoderSpec


@dataclass(frozen=True)
class Window:
    tokens: NDArray[np.int64]
    kept: NDArray[np.bool_]
    """The tokens that go on past the first layer's attention, and so have states."""
    offsets: NDArray[np.int64]
    """Where each token starts and ends in the text. A special token covers nothing."""


class Windows:
    def __init__(self, folder: Path, spec: EncoderSpec) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # An essay's own "<s>" is only text.
        sample = self._tokenizer.encode("a")
        own = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening = np.array(sample.ids[: own[0]], np.int64)
        self._closing = np.array(sample.ids[own[-1] + 1 :], np.int64)
        self._room = spec.window - len(self._opening) - len(self._closing)
        self._first_uses = spec.first_uses

    def of(self, text: str, breaks: Sequence[int] = ()) -> list[Window]:
        """Windows between the encoder's special tokens, which end at `breaks` where they can."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        ids = np.array(encoding.ids, np.int64)
        offsets = np.array(encoding.offsets, np.int64).reshape(-1, 2)
        kept = np.full(len(ids), not self._first_uses)
        kept[np.unique(ids, return_index=True)[1]] = True
        before, after = (np.zeros((len(e), 2), np.int64) for e in (self._opening, self._closing))
        return [
            Window(
                np.concatenate([self._opening, ids[part], self._closing]),
                np.concatenate([self._opening >= 0, kept[part], self._closing >= 0]),
                np.concatenate([before, offsets[part], after]),
            )
            for part in self._parts(offsets[:, 1].searchsorted(breaks, "right").tolist(), len(ids))
        ]

    def _parts(self, breaks: list[int], length: int) -> list[NDArray[np.intp]]:
        """As many whole stretches as fit. One that is too long is cut into near-equal parts."""
        cuts = [0]
        for start, end in pairwise([*breaks, length]):
            if end - cuts[-1] > self._room and cuts[-1] < start < length:
                cuts.append(start)
        return [
            part
            for start, end in pairwise([*cuts, length])
            for part in np.array_split(
                np.arange(start, end), max(1, -(-(end - start) // self._room))
            )
        ]
