"""A batch of essays as flat arrays of words, and the means to find and cut stretches of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.segmenting import SENTENCE_ENDS, is_word
from anchormark.essays.text import Span, Text
from anchormark.representations.lexicon import lexicon
from anchormark.representations.tokenised import Tokenised
from anchormark.representations.word_hashes import MIXER, hashes_of
from anchormark.screening.commonness import GLUE, RARE, STEM_LETTERS, commonness

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]
_LONG_WORD = 9


class Wording:
    """`commas`, `essay`, `key`, `opens`, `showy`, `tier` and `term` have an entry for each word.

    A term is one essay's use of one stem; the arrays named `term_...` have an entry for each.
    """

    def __init__(self, texts: Sequence[Text], language: str) -> None:
        self.texts = texts
        self._batch = batch = Tokenised.of(texts)
        folded = [token.casefold() for token in batch.vocabulary]
        stems = [token[:STEM_LETTERS] for token in folded]
        self._place = place = np.flatnonzero(batch.each(is_word))
        token = batch.token[place]
        self.essay = batch.essay[place]
        self.lengths = np.bincount(self.essay, minlength=len(texts))
        self.starts = self.lengths.cumsum() - self.lengths
        self.key: Keys = hashes_of(folded).astype(np.uint64)[token]
        stops = batch.each(SENTENCE_ENDS.__contains__).cumsum()[place]
        self.opens: Mask = np.diff(stops + self.essay, prepend=-1) > 0
        next_is_comma = np.append(batch.each(",".__eq__)[1:] & (np.diff(batch.essay) == 0), False)
        self.commas: Mask = next_is_comma[place]

        general = commonness(language)
        self.has_lexicon = bool(general.tier)
        # Numbers, and the placeholders of anonymised corpora, say nothing about the topic.
        neutral = np.array([stem[0] == "@" or stem[0].isdigit() for stem in stems], bool)
        tiers = np.array([general.tier.get(word, RARE) for word in folded], np.int8)
        showy = (tiers == RARE) & (np.array([len(word) for word in folded]) >= _LONG_WORD)
        look_up = lexicon(language).look_up
        showy[showy] = [not look_up(folded[at])[1] for at in np.flatnonzero(showy)]
        self.showy: Mask = (showy & ~neutral)[token]
        """Long, rare and rightly spelt."""
        self.tier = np.where(neutral, GLUE, tiers)[token]

        stem_keys = hashes_of(stems).astype(np.uint64)
        cells = (self.essay.astype(np.uint64) << np.uint64(32)) | stem_keys[token]
        terms, self.term, self.term_uses = np.unique(cells, return_inverse=True, return_counts=True)
        self.term_essay = (terms >> np.uint64(32)).astype(np.intp)
        self.term_key: Keys = terms & np.uint64(2**32 - 1)
        example = np.empty(len(terms), np.intp)
        example[self.term] = token
        self.term_neutral: Mask = neutral[example]
        frequencies = np.array([general.stem_frequency.get(stem, 0.0) for stem in stems])
        self.term_frequency: Floats = frequencies[example]
        self.pairs = self.phrases(stem_keys[token], 2)

    def total(self, per_word: NDArray[Any]) -> Floats:
        return np.bincount(self.essay, per_word, len(self.texts)).astype(np.float64)

    def mean(self, per_word: NDArray[Any]) -> Floats:
        return self.total(per_word) / np.maximum(self.lengths, 1)

    def term_total(self, per_term: NDArray[Any]) -> Floats:
        return np.bincount(self.term_essay, per_term, len(self.texts)).astype(np.float64)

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

    def richest_stretch(self, per_word: Floats, least: float) -> Mask:
        """In each essay, the stretch with the greatest sum (Kadane), if that reaches `least`."""
        # Whole numbers add up exactly, so that the essays before one cannot sway its result.
        steps = np.rint(per_word * 256).astype(np.int64)
        running = steps.cumsum() - (self.essay.astype(np.int64) << 40)
        before = running - steps
        gain = running - np.minimum.accumulate(before)
        found = np.zeros(len(steps), bool)
        for essay in np.unique(self.essay[gain >= least * 256]):
            first = self.starts[essay]
            end = first + gain[first : first + self.lengths[essay]].argmax() + 1
            found[end - 1 - before[first:end][::-1].argmin() : end] = True
        return found

    def spans(self, essay: int, dropped: Mask) -> list[Span]:
        """Where some of an essay's words stand in its original."""
        text, batch = self.texts[essay], self._batch
        own = slice(self.starts[essay], self.starts[essay] + self.lengths[essay])
        first = np.searchsorted(batch.essay, essay)
        offsets = [span.start for span in text.token_spans]
        word_offsets = np.array(offsets)[self._place[own] - first]
        changes = np.flatnonzero(np.diff(dropped[own])) + 1
        cuts = [_cut_between(text, *word_offsets[word - 1 : word + 1]) for word in changes]
        parts = list(zip([0, *cuts], [*cuts, len(text)], strict=True))
        parts = parts[1 - int(dropped[own][0]) :: 2]
        return [text.locate(start + (text[start] == " "), end) for start, end in parts]


def _cut_between(text: str, previous: int, word: int) -> int:
    """Closing punctuation stays with the word before it, and an opening mark with the next."""
    space = text.rfind(" ", previous, word)
    return space if space >= 0 else word
