"""A batch of essays as flat token arrays, so that each distinct token is examined only once."""

import struct
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import tokens

_C_INTEGER = struct.Struct("i")
_MOST_BYTES_REMEMBERED = 25_000_000
_BYTES_PER_RUN, _BYTES_PER_LETTER = 200, 6
_MOST_RECENT_LETTERS = 4_000_000


class _Runs(dict[str, bytes]):
    """No token spans a space, so each run between spaces is tokenised once, for all batches."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._forget()

    def numbered(self, texts: Sequence[str]) -> tuple[list[bytes], list[str]]:
        """Each text's token numbers, packed as C integers, and the tokens that they stand for."""
        with self._lock:
            if self._bytes > _MOST_BYTES_REMEMBERED:
                self._forget()
            return list(map(self._of_text, texts)), self._tokens

    def _of_text(self, text: str) -> bytes:
        """Screening, measuring and comparing all ask for the same texts, one after another."""
        if (packed := self._recent.get(text)) is None:
            packed = self._recent[text] = b"".join(map(self.__getitem__, text.split()))
            self._recent_letters += len(text) + _BYTES_PER_RUN
            while self._recent_letters > _MOST_RECENT_LETTERS:
                self._recent_letters -= len(self._recent.popitem(last=False)[0]) + _BYTES_PER_RUN
        return packed

    def __missing__(self, run: str) -> bytes:
        self._bytes += _BYTES_PER_RUN + _BYTES_PER_LETTER * len(run)
        numbers, own = self._numbers, tokens(run)
        for token in own:
            if token not in numbers:
                self._tokens.append(token)
                numbers[token] = _C_INTEGER.pack(len(self._tokens) - 1)
        packed = self[run] = b"".join(map(numbers.__getitem__, own))
        return packed

    def _forget(self) -> None:
        self.clear()
        self._bytes = self._recent_letters = 0
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._numbers: dict[str, bytes] = {}
        self._tokens: list[str] = []


_RUNS = _Runs()


@dataclass(frozen=True, eq=False)
class Tokenised:
    texts: Sequence[str]
    vocabulary: list[str]
    token: NDArray[np.intp]
    """Every token of every essay, as an index into `vocabulary`."""
    essay: NDArray[np.intp]
    """The essay that each token belongs to."""

    @staticmethod
    def of(texts: Sequence[str]) -> "Tokenised":
        """The same texts twice running give the same object, so that work on it can be kept."""
        return Tokenised._of(tuple(texts))

    @staticmethod
    @lru_cache(1)
    def _of(texts: tuple[str, ...]) -> "Tokenised":
        packed, known = _RUNS.numbered(texts)
        numbers = np.frombuffer(b"".join(packed), np.intc).astype(np.intp)
        place = np.zeros(len(known), np.intp)
        place[numbers] = 1
        used = np.flatnonzero(place)
        place[used] = np.arange(len(used))
        sizes = np.fromiter(map(len, packed), np.intp) // _C_INTEGER.size
        vocabulary = list(map(known.__getitem__, used.tolist()))
        return Tokenised(texts, vocabulary, place[numbers], np.arange(len(texts)).repeat(sizes))

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token."""
        return np.array(list(map(describe, self.vocabulary)), dtype).take(self.token, axis=0)
