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
        # No token spans a space, so each distinct run between spaces is tokenised only once.
        runs, run, runs_in_essay = _numbered([text.split() for text in texts])
        vocabulary, tokens_of_runs, tokens_in_run = _numbered([tokens(each) for each in runs])
        sizes = tokens_in_run[run]
        offsets = np.repeat(np.cumsum(tokens_in_run)[run] - np.cumsum(sizes), sizes)
        essay = np.repeat(np.repeat(np.arange(len(texts)), runs_in_essay), sizes)
        return cls(texts, vocabulary, tokens_of_runs[offsets + np.arange(len(offsets))], essay)

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token."""
        return np.array([describe(token) for token in self.vocabulary], dtype)[self.token]


def _numbered(groups: list[list[str]]) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """The distinct strings, every string's place among them, and each group's size."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, chain.from_iterable(groups)), np.intp)
    return list(numbers), places, np.fromiter(map(len, groups), np.intp)
