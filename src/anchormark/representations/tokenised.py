"""A batch of essays as flat token arrays, so that each distinct token is examined only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Reading, Text

_ESSAYS_PER_BATCH = 1000


@dataclass(frozen=True, eq=False)
class Tokenised:
    texts: Sequence[Text]
    vocabulary: list[str]
    token: NDArray[np.intp]
    """Every token of every essay, as an index into `vocabulary`."""
    essay: NDArray[np.intp]
    """The essay that each token belongs to."""

    @classmethod
    def of(cls, texts: Sequence[Text]) -> "Tokenised":
        sizes = [len(text.tokens) for text in texts]
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens = chain.from_iterable(text.tokens for text in texts)
        token = np.fromiter(map(numbers.__getitem__, tokens), np.intp, sum(sizes))
        return cls(texts, list(numbers), token, np.arange(len(texts)).repeat(sizes))

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token."""
        return np.array(list(map(describe, self.vocabulary)), dtype).take(self.token, axis=0)


def in_batches(
    read: Callable[[Tokenised], Iterable[Reading]],
) -> Callable[[list[Text]], Iterator[Reading]]:
    def read_all(texts: list[Text]) -> Iterator[Reading]:
        for start in range(0, len(texts), _ESSAYS_PER_BATCH):
            yield from read(Tokenised.of(texts[start : start + _ESSAYS_PER_BATCH]))

    return read_all
