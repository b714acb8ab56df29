"""Numbers the different tokens met lately, so that each is examined once for a whole class."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.unsignedinteger[Any]]
Describe = Callable[[list[str]], NDArray[Any]]
_MOST_TOKENS = 60_000
"""Ten thousand essays have fewer. Past it, a new vocabulary is begun, so memory stays flat."""


class _Numbering(dict[str, int]):
    def __init__(self) -> None:
        self.tokens: list[str] = []

    def __missing__(self, token: str) -> int:
        number = self[token] = len(self.tokens)
        self.tokens.append(token)
        return number


class Vocabulary:
    """Several threads may use it at once."""

    def __init__(self) -> None:
        self.identity = object()
        """For what has been numbered to keep, without keeping the vocabulary alive."""
        self._numbering, self._lock = _Numbering(), Lock()
        self.tokens = self._numbering.tokens
        self._facts: dict[bool, WeakKeyDictionary[object, tuple[NDArray[Any], NDArray[np.bool_]]]]
        self._facts = {folded: WeakKeyDictionary() for folded in (False, True)}

    def numbers(self, tokens: Sequence[str]) -> Numbers:
        with self._lock:
            narrow = np.min_scalar_type(len(self.tokens) + len(tokens))
            return np.fromiter(map(self._numbering.__getitem__, tokens), narrow, len(tokens))

    def facts(
        self, kind: object, describe: Describe, wanted: NDArray[np.intp], folded: bool
    ) -> NDArray[Any]:
        """A row for each token, right for the `wanted` ones. It is kept while `kind` lives."""
        with self._lock:
            kept = self._facts[folded]
            values, known = kept.get(kind) or (describe([]), np.zeros(0, bool))
            known = np.append(known, np.zeros(len(self.tokens) - len(known), bool))
            if new := wanted[~known[wanted]].tolist():
                tokens = [self.tokens[number] for number in new]
                found = describe([*map(str.casefold, tokens)] if folded else tokens)
                values = np.resize(values, (len(known), *found.shape[1:]))
                values[new], known[new] = found, True
                kept[kind] = values, known
            return values


_latest = Vocabulary()


def shared_vocabulary() -> Vocabulary:
    global _latest
    if len(_latest.tokens) > _MOST_TOKENS:
        _latest = Vocabulary()
    return _latest
