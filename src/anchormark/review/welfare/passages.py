"""Cuts all that a student handed in into passages of plain words: its sentences, if it has any."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from anchormark.essays.cleaning import clean
from anchormark.essays.text import Span

STOP = "."
_MOST_WORDS, _WORDS_BETWEEN_STARTS = 40, 20
# A line break ends a sentence unless the next line seems to go on with it.
_WORD_OR_STOP = re.compile(r"[^\s.!?,;:\"“”()/*_…—–-]{1,40}|[.!?]|\n(?=[^\S\n]*[\nA-Z])")
_NO_LETTER = re.compile(r"\W")


@lru_cache(10_000)
def _plain(word: str) -> str:
    """In lower case, without an apostrophe or any other sign, as half of all students write."""
    if word[0] in ".!?\n":
        return STOP
    if not (word.isascii() and word.isalpha()):
        word = _NO_LETTER.sub("", word if word.isascii() else clean(word, "und"))
    return word.lower() or "_"


@dataclass(frozen=True)
class Passages:
    original: str
    words: list[str]
    """Of the whole text, with `STOP` after each sentence."""
    bounds: list[tuple[int, int]]
    """For each passage, its first word and the one after its last."""

    @classmethod
    def of(cls, original: str) -> "Passages":
        words = [*map(_plain, _WORD_OR_STOP.findall(original)), STOP]
        bounds, start = [], 0
        while start < len(words):
            end = words.index(STOP, start)
            while end - start > _MOST_WORDS:  # They overlap, so that no statement is cut in two.
                bounds.append((start, start + _MOST_WORDS))
                start += _WORDS_BETWEEN_STARTS
            if start < end:
                bounds.append((start, end))
            start = end + 1
        return cls(original, words, bounds)

    def ending_with(self, word: int) -> int:
        """The first passage that holds a word, and so the most of what leads up to it."""
        return bisect_right(self.bounds, word, key=lambda bounds: bounds[1])

    def spans(self, passages: Sequence[int]) -> list[Span]:
        """Where they stand in the original, in order, with those that overlap joined."""
        bounds = sorted(self.bounds[passage] for passage in passages)
        found = list(islice(_WORD_OR_STOP.finditer(self.original), bounds[-1][1]))
        spans: list[Span] = []
        for first, after in bounds:
            start, end = found[first].start(), found[after - 1].end()
            if spans and start < spans[-1].end:
                start = spans.pop().start
            spans.append(Span(start, end))
        return spans
