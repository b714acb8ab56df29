"""A batch of essays as flat token arrays, so that each distinct token is examined only once."""

import threading
from array import array
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import tokens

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
        packed = self[run] = array("i", map(self._number, tokens(run))).tobytes()
        return packed

    def _number(self, token: str) -> int:
        if token not in self._numbers:
            self._tokens.append(token)
            self._numbers[token] = len(self._tokens) - 1
        return self._numbers[token]

    def _forget(self) -> None:
        self.clear()
        self._bytes = self._recent_letters = 0
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._numbers: dict[str, int] = {}
        self._tokens: list[str] = []


_RUNS = _Runs()


@dataclass(frozen=True)
class Tokenised:
    texts: Sequence[str]
    vocabulary: list[str]
    token: NDArray[np.intp]
    """Every token of every essay, as an index into `vocabulary`."""
    essay: NDArray[np.intp]
    """The essay that each token belongs to."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Tokenised":
        packed, known = _RUNS.numbered(texts)
        numbers = np.frombuffer(b"".join(packed), np.intc).astype(np.intp)
        place = np.zeros(len(known), np.intp)
        place[numbers] = 1
        used = np.flatnonzero(place)
        place[used] = np.arange(len(used))
        sizes = np.fromiter(map(len, packed), np.intp) // np.dtype(np.intc).itemsize
        vocabulary = list(map(known.__getitem__, used.tolist()))
        return cls(texts, vocabulary, place[numbers], np.arange(len(texts)).repeat(sizes))

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token."""
        return np.array(list(map(describe, self.vocabulary)), dtype).take(self.token, axis=0)
