"""A batch of essays as flat token arrays, so that each distinct token is examined only once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import tokens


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
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        essays = [tokens(text) for text in texts]
        token = np.fromiter(map(numbers.__getitem__, chain.from_iterable(essays)), np.intp)
        essay = np.repeat(np.arange(len(texts)), [len(essay) for essay in essays])
        return cls(texts, list(numbers), token, essay)

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token."""
        return np.array([describe(token) for token in self.vocabulary], dtype)[self.token]
