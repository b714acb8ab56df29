"""Named measurements of an essay's length, words, spelling and sentences, in any language.

Model files list these by name, so a released measurement never changes its meaning: a better
one gets a new name.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import ends_sentence, is_word
from anchormark.representations.lexicon import RARE, lexicon
from anchormark.representations.tokenised import Tokenised

Column = NDArray[np.float64]
Mask = NDArray[np.bool_]
_RECENT = 40
_KINDS_OF_TOKEN: dict[str, Callable[[str], bool]] = {
    "comma": lambda token: token in {",", "、", "،"},
    "lower case": lambda token: token[0].islower(),
    "capital": lambda token: token[0].isupper(),
    "lower-case i": lambda token: token in {"i", "i'm"},
    "quotation": lambda token: token == '"',
    "question or exclamation": lambda token: token in {"?", "!"},
    "apostrophe": lambda token: "'" in token,
}


def _letters(token: str) -> int:
    """Anonymised corpora write names and numbers as @PERSON1, which is no long rare word."""
    return 5 if token[0] == "@" else len(token)


def _whatever_the_case(tokens: list[str]) -> NDArray[np.int64]:
    return np.array([hash(token.lower()) for token in tokens], np.int64)


class _Counts:
    """Per-token facts, and their sums over each essay."""

    def __init__(self, batch: Tokenised, language: str) -> None:
        self.batch = batch
        self._edges = np.searchsorted(batch.essay, np.arange(len(batch.texts) + 1))
        self.is_word = batch.each(is_word)
        self.words = np.maximum(self.total(self.is_word), 1)
        self.letters = batch.each(_letters, int)
        looked_up = batch.each(lexicon(language).look_up, float).reshape(-1, 2)
        self.zipf, self.misspelt = looked_up[:, 0], looked_up[:, 1] > 0
        self.known = ~np.isnan(self.zipf) & ~self.misspelt
        folded = batch.facts(_whatever_the_case, _whatever_the_case)[batch.used]
        self.folded = batch.renumbered(np.unique(folded, return_inverse=True)[1])
        self.since_last = self.distance_to_previous(self.folded)
        self.first_use = self.is_word & np.isinf(self.since_last)

    def total(self, found: Mask) -> Column:
        return np.diff(np.searchsorted(np.flatnonzero(found), self._edges)).astype(np.float64)

    def sum(self, values: NDArray[Any], among: Mask) -> Column:
        places = np.flatnonzero(among)
        sums = np.bincount(self.batch.essay[places], values[places], len(self.batch.texts))
        return sums.astype(np.float64)

    def mean(self, values: NDArray[Any], among: Mask) -> Column:
        return self.sum(values, among) / np.maximum(self.total(among), 1)

    def rate(self, found: Mask) -> Column:
        """The root of a share of the words, which evens out the spread of rare events."""
        return np.sqrt(self.total(found) / self.words)

    def distance_to_previous(self, kinds: NDArray[Any], among: Mask | None = None) -> Column:
        """How many tokens back the same kind last stood in the same essay; infinite if never."""
        places = np.arange(len(kinds)) if among is None else np.flatnonzero(among)
        bits = len(kinds).bit_length()
        if kinds.max(initial=0) >> (63 - bits):
            kinds = np.unique(kinds, return_inverse=True)[1]
        # One sort of kinds that carry their places is several times faster than a stable argsort.
        ordered = np.sort((kinds[places] << bits) | places)
        order = ordered & ((1 << bits) - 1)
        again = np.flatnonzero((np.diff(ordered >> bits) | np.diff(self.batch.essay[order])) == 0)
        distance = np.full(len(kinds), np.inf)
        distance[order[again + 1]] = np.diff(order)[again]
        return distance


def _development(counts: _Counts) -> dict[str, Column]:
    long_words = counts.known & (counts.letters >= 7)
    return {
        "words": np.log(counts.words + 5),
        "letters": np.log(counts.sum(counts.letters, counts.is_word) + 25),
        "different_words": np.log(counts.total(counts.first_use & ~counts.misspelt) + 5),
        "different_long_words": np.log(counts.total(counts.first_use & long_words) + 2),
        "different_uncommon_words": np.log(
            counts.total(counts.first_use & counts.known & (counts.zipf < 4.5)) + 2
        ),
    }


def _vocabulary(counts: _Counts) -> dict[str, Column]:
    known, zipf = counts.known, counts.zipf
    pairs = counts.folded * len(counts.batch.used) + np.roll(counts.folded, 1)
    follows = np.diff(counts.batch.essay, prepend=-1) == 0
    pair_again = np.isfinite(counts.distance_to_previous(pairs, follows))
    return {
        "word_length": counts.mean(counts.letters, counts.is_word),
        "long_word_rate": counts.rate(known & (counts.letters >= 7)),
        "very_long_word_rate": counts.rate(known & (counts.letters >= 10)),
        "word_rarity": counts.mean(7 - zipf, known),
        "different_word_rarity": counts.mean(7 - zipf, known & counts.first_use),
        "rare_word_rate": counts.rate(known & (zipf < RARE + 0.5)),
        "uncommon_word_rate": counts.rate(known & (zipf >= RARE + 0.5) & (zipf < 4.5)),
        "commonest_word_rate": counts.rate(known & (zipf >= 6.5)),
        "word_variety": counts.total(counts.first_use) / np.sqrt(counts.words),
        "nearby_repeat_rate": counts.rate(counts.is_word & (counts.since_last <= _RECENT)),
        "repeated_pair_rate": counts.rate(pair_again),
    }


def _spelling(counts: _Counts) -> dict[str, Column]:
    return {
        "misspelling_rate": counts.rate(counts.misspelt),
        "different_misspelling_rate": np.sqrt(
            counts.mean(counts.misspelt, counts.first_use & ~np.isnan(counts.zipf))
        ),
        "unknown_word_rate": counts.rate(counts.zipf == 0),
    }


def _sentences_and_punctuation(counts: _Counts) -> dict[str, Column]:
    batch, is_word = counts.batch, counts.is_word
    ends = batch.each(ends_sentence)
    stretch = np.cumsum(np.roll(ends, 1) | (np.diff(batch.essay, prepend=-1) > 0))
    opens = np.zeros(len(stretch), bool)
    opens[is_word] = np.diff(stretch[is_word], prepend=-1) > 0
    lengths = np.bincount(stretch, is_word)
    length = lengths[stretch]
    log_length = np.log(np.maximum(lengths, 1))[stretch]
    mean_log_length = counts.mean(log_length, opens)
    new_opening = np.isinf(counts.distance_to_previous(counts.folded, opens))
    signs = ~is_word & ~ends
    found = {kind: batch.each(test) for kind, test in _KINDS_OF_TOKEN.items()}
    spacing = [
        text.count(" ,") + text.count(" .") + text.count(",") - text.count(", ")
        for text in batch.texts
    ]
    return {
        "sentences": np.log(counts.total(opens) + 1),
        "sentence_length": mean_log_length,
        "sentence_length_spread": np.sqrt(
            counts.mean((log_length - mean_log_length[batch.essay]) ** 2, opens)
        ),
        "run_on_rate": counts.rate(is_word & (length > 40)),
        "fragment_rate": counts.rate(is_word & (length < 6)),
        "opening_variety": counts.mean(new_opening, opens),
        "lower_case_openings": np.sqrt(counts.mean(found["lower case"], opens)),
        "inner_capital_rate": counts.rate(found["capital"] & ~opens),
        "lower_case_i_rate": counts.rate(found["lower-case i"]),
        "comma_rate": counts.rate(found["comma"]),
        "quotation_rate": counts.rate(found["quotation"]),
        "question_or_exclamation_rate": counts.rate(found["question or exclamation"]),
        "apostrophe_rate": counts.rate(found["apostrophe"]),
        "punctuation_variety": np.log(counts.total(signs & np.isinf(counts.since_last)) + 1),
        "odd_spacing_rate": np.sqrt(np.array(spacing) / counts.words),
    }


def surface_features(batch: Tokenised, language: str) -> Mapping[str, Column]:
    counts = _Counts(batch, language)
    groups = (_development, _vocabulary, _spelling, _sentences_and_punctuation)
    return {name: column for group in groups for name, column in group(counts).items()}
