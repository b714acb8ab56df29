"""A batch of essays as flat arrays with an entry for each word, and stretches of those words."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.segmenting import ends_sentence, is_word, words
from anchormark.essays.text import Span, Text
from anchormark.representations.lexicon import lexicon
from anchormark.representations.tokenised import Tokenised
from anchormark.representations.vocabulary import Describe
from anchormark.representations.word_hashes import MIXER, Hashes, hashes_of

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]
RARE, MIDDLING, GLUE = range(3)
_GLUE_COVERS, _MIDDLING_COVERS = 0.55, 0.88
"""Shares of running text, so that a tier means the same in every language."""
STEM_LETTERS = 5
SCHOOL_FILE = Path(__file__).with_name("school_english.json")
"""Uses in a million words, of the stems that students use whatever the subject."""


class Wording:
    def __init__(self, texts: Sequence[Text], language: str) -> None:
        self.texts, self.language = texts, language
        self._batch = batch = Tokenised.of(texts)
        self._place = np.flatnonzero(batch.each(is_word))
        self._token, self.essay = batch.token[self._place], batch.essay[self._place]
        self.lengths = np.bincount(self.essay, minlength=len(texts))
        self.starts = self.lengths.cumsum() - self.lengths
        stops = batch.each(ends_sentence).cumsum()[self._place]
        self.opens: Mask = np.diff(stops + self.essay, prepend=-1) > 0
        """Whether the word begins a sentence."""
        commas = batch.each(_is_comma).cumsum()[self._place]
        self.after_comma: Mask = (np.diff(commas, prepend=0) > 0) & ~self.opens

    def each(self, describe: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """`describe` for every word, in lower case. Its answers are kept, unless it is a lambda."""
        return self.facts(describe, lambda folded: np.array([*map(describe, folded)], dtype))

    def facts(self, kind: object, describe: Describe) -> NDArray[Any]:
        """The same, from a function that takes many words at once."""
        return self._batch.facts(kind, describe, folded=True).take(self._token, axis=0)

    @cached_property
    def key(self) -> Keys:
        return self.facts(hashes_of, hashes_of).astype(np.uint64)

    @cached_property
    def stem(self) -> Keys:
        return self.facts(_stem_hashes, _stem_hashes).astype(np.uint64)

    @cached_property
    def term(self) -> Indices:
        """A number for each stem of each essay."""
        cells = self.essay.astype(np.uint64) << np.uint64(32) | self.stem
        return np.unique(cells, return_inverse=True)[1]

    @cached_property
    def uses(self) -> Indices:
        """How often the essay uses the stem."""
        return np.bincount(self.term)[self.term]

    @cached_property
    def neutral(self) -> Mask:
        """Numbers, and the placeholders of anonymised corpora, say nothing about the subject."""
        return self.each(_is_neutral)

    @cached_property
    def misspelt(self) -> Mask:
        return self.each(_commonness(self.language).misspelt)

    @cached_property
    def frequency(self) -> Floats:
        """The stem's share of the words of the language, and in English of schoolwork."""
        return self.each(_commonness(self.language).frequency, float)

    @cached_property
    def tier(self) -> Indices:
        return np.where(self.neutral, GLUE, self.each(_commonness(self.language).tier, int))

    def total(self, per_word: NDArray[Any]) -> Floats:
        return np.bincount(self.essay, per_word, len(self.texts)).astype(np.float64)

    def mean(self, per_word: NDArray[Any]) -> Floats:
        return self.total(per_word) / np.maximum(self.lengths, 1)

    def phrases(self, keys: Keys, length: int) -> tuple[Indices, Keys]:
        """Where each run of so many words starts, and its hash."""
        last = self.essay[length - 1 :]
        starts = np.flatnonzero(last == self.essay[: len(last)])
        mixed = np.zeros(len(starts), np.uint64)
        for offset in range(length):
            mixed = (mixed + keys[starts + offset]) * MIXER
        return starts, mixed

    def within(self, starts: Indices, ends: Indices) -> Mask:
        """The words of some stretches, which may overlap."""
        size = len(self.essay) + 1
        depth = np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)
        return depth.cumsum()[:-1] > 0

    def richest_stretch(self, per_word: Floats) -> tuple[Floats, Mask]:
        """Each essay's greatest sum over a stretch of words (Kadane), and those words."""
        # Whole numbers add up exactly, so that the essays before one cannot sway its result.
        steps, at = np.rint(per_word * 256).astype(np.int64), np.arange(len(per_word))
        running = steps.cumsum() - (self.essay.astype(np.int64) << 40)
        lowest = np.minimum.accumulate(running - steps)
        start = np.maximum.accumulate(at * (running - steps == lowest))
        best = np.zeros(len(self.texts), np.int64)
        np.maximum.at(best, self.essay, (running - lowest) << 32 | at)
        last = best[best >> 32 > 0] & (2**32 - 1)
        return (best >> 32) / 256, self.within(start[last], last + 1)

    def spans(self, chosen: Mask) -> dict[int, list[Span]]:
        """Where some words stand in the originals, by essay, with the marks that go with them."""
        found = {}
        for essay in np.flatnonzero(np.bincount(self.essay[chosen])).tolist():
            text, start = self.texts[essay], self.starts[essay]
            own = slice(start, start + self.lengths[essay])
            places = self._place[own] - np.searchsorted(self._batch.essay, essay)
            starts = self._batch.starts_in(essay)[places]
            edges = np.flatnonzero(np.diff(chosen[own], prepend=False, append=False))
            cuts = [_cut_before(text, starts, word) for word in edges.tolist()]
            found[essay] = [
                text.locate(start + (text[start] == " "), end)
                for start, end in zip(cuts[::2], cuts[1::2], strict=True)
            ]
        return found


def _cut_before(text: Text, starts: Indices, word: int) -> int:
    """Closing punctuation stays with the word before it, and an opening mark with the next."""
    if not 0 < word < len(starts):
        return len(text) if word else 0
    previous, start = starts[word - 1 : word + 1].tolist()
    space = text.rfind(" ", previous, start)
    return space if space >= 0 else start


def _is_comma(token: str) -> bool:
    return token == ","


def _is_neutral(word: str) -> bool:
    return word[0] == "@" or word[0].isdigit()


def _stem_hashes(folded: list[str]) -> Hashes:
    return hashes_of(word[:STEM_LETTERS] for word in folded)


class _Commonness(NamedTuple):
    tier: Callable[[str], int]
    frequency: Callable[[str], float]
    misspelt: Callable[[str], bool]


@cache
def _commonness(language: str) -> _Commonness:
    known = lexicon(language)
    rates = [10 ** (-n / 100) for n in range(len(known.bucket_sizes))]
    shares = known.bucket_sizes * rates
    commoner = (shares.cumsum() - shares) / shares.sum()
    tiers: dict[str, int] = {}
    stems: defaultdict[str, float] = defaultdict(float)
    for bucket, rate, covered in zip(known.commoner_buckets, rates, commoner, strict=False):
        for word in words(bucket):
            stems[word[:STEM_LETTERS]] += rate
            if covered < _MIDDLING_COVERS:
                tiers.setdefault(word, GLUE if covered < _GLUE_COVERS else MIDDLING)
    if language == "en":
        school = json.loads(SCHOOL_FILE.read_bytes())["stems"]
        for stem, rate in stems.items():
            stems[stem] = (rate + school.get(stem, 0) / 1e6) / 2
    return _Commonness(
        lambda word: tiers.get(word, RARE if tiers else MIDDLING),
        lambda word: stems.get(word[:STEM_LETTERS], 0.0),
        lambda word: known.look_up(word)[1],
    )
