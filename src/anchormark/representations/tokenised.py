"""A batch of essays as flat token arrays, so that each distinct token is examined only once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import tokens
from anchormark.essays.text import Reading, Text
from anchormark.representations.vocabulary import Describe, Numbers, Vocabulary, shared_vocabulary

_LETTERS_PER_BATCH = 150_000
_LETTERS_OF_OVERHEAD = 300
"""Even the shortest essay has its own rows of tables."""


@dataclass(frozen=True, eq=False)
class Tokenised:
    texts: Sequence[Text]
    vocabulary: Vocabulary
    used: NDArray[np.intp]
    """The numbers of the batch's different tokens, in order."""
    token: NDArray[np.intp]
    """Every token of every essay, by its number in `vocabulary`."""
    essay: NDArray[np.intp]
    """The essay that each token belongs to."""

    @classmethod
    def of(cls, texts: Sequence[Text]) -> "Tokenised":
        vocabulary = shared_vocabulary()
        numbers = [_numbered(text, vocabulary) for text in texts]
        token = np.concatenate([np.empty(0, np.intp), *numbers], dtype=np.intp)
        essay = np.arange(len(texts)).repeat([*map(len, numbers)])
        return cls(texts, vocabulary, np.flatnonzero(np.bincount(token)), token, essay)

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every token. Unless it is a passing lambda, its answers are kept."""
        facts = self.facts(describe, lambda new: np.array([*map(describe, new)], dtype))
        return facts.take(self.token, axis=0)

    def facts(self, kind: object, describe: Describe, folded: bool = False) -> NDArray[Any]:
        """By token number, from a function that takes many tokens at once."""
        return self.vocabulary.facts(kind, describe, self.used, folded)

    def renumbered(self, numbers: NDArray[np.intp]) -> NDArray[np.intp]:
        """For every token, given a number for each of `used`."""
        table = np.empty(self.used.max(initial=0) + 1, np.intp)
        table[self.used] = numbers
        return table[self.token]

    def starts_in(self, essay: int) -> NDArray[np.intp]:
        """Where each of one essay's tokens starts. Together they are all of it but its spaces."""
        own = self.token[slice(*self.essay.searchsorted([essay, essay + 1]))]
        lengths = np.array([len(self.vocabulary.tokens[number]) for number in own.tolist()], int)
        letters = np.frombuffer(self.texts[essay].encode("utf-32-le"), "<u4")
        return np.asarray(np.flatnonzero(letters != ord(" "))[lengths.cumsum() - lengths], np.intp)


def _numbered(text: Text, vocabulary: Vocabulary) -> Numbers:
    kept: tuple[object, Numbers] | None = text.readings.get(Vocabulary)
    if not kept or kept[0] is not vocabulary.identity:
        kept = text.readings[Vocabulary] = vocabulary.identity, vocabulary.numbers(tokens(text))
    return kept[1]


def batches(texts: Sequence[Text], letters: int = _LETTERS_PER_BATCH) -> Iterator[Sequence[Text]]:
    """Small enough for their arrays to stay in the processor's cache."""
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + _LETTERS_OF_OVERHEAD
        if size >= letters or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def in_batches(
    read: Callable[[Tokenised], Iterable[Reading]],
) -> Callable[[list[Text]], Iterator[Reading]]:
    return lambda texts: (each for batch in batches(texts) for each in read(Tokenised.of(batch)))
