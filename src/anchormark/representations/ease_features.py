"""The features that Dong and Zhang's baselines take from EASE (their Table 1), written anew."""

import gzip
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import is_word, sentences, tokens
from anchormark.representations.word_hashes import Hashes, hashes_of, places_in

_DICTIONARY_SIZE = 40_000
_LONGEST_CORRECTED = 20
_CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|d|m|re|ve|ll))$")


@dataclass(frozen=True)
class Reading:
    """All that the features need from one essay, whatever the prompt and the marks."""

    measures: list[float]
    """The six lengths and the two grammar features."""
    words: Hashes
    stems: Hashes
    bags: tuple[Hashes, Hashes]
    """Every unigram and bigram: as written, and spell-corrected and stemmed."""


@dataclass(frozen=True)
class PromptWords:
    words: Hashes
    synonyms: Hashes
    """Of stems."""


def read(text: str, language: str) -> Reading:
    """Outside English there is no tagger or stemmer: no n-gram is bad and words stay whole."""
    found = tokens(text.lower())
    words = [token for token in found if is_word(token)]
    stems, bad = words, 0
    if language == "en":
        stems = [stem(corrected(word)) for word in words]
        good = _well_formed()
        bad = sum(ngram not in good for part in sentences(text) for ngram in tag_ngrams(part))
    endings = sum(map(text.count, ".?!。"))
    lengths = [len(text), len(found), text.count(","), text.count("'"), endings]
    return Reading(
        [*lengths, len(text) / len(found), bad, bad / len(found)],
        hashes_of(words),
        hashes_of(stems),
        (_bag(words), _bag(stems)),
    )


def prompt_words(text: str, language: str) -> PromptWords:
    words = {token for token in tokens(text.lower()) if is_word(token)}
    synonyms: set[str] = set()
    if words and language == "en":
        # Shorter words are mostly function words, which WordNet knows only as abbreviations.
        stems = {stem(word) for word in words if len(word) > 3}
        for synset in map(str.split, _wordnet_table("synonyms")):
            if not stems.isdisjoint(synset):
                synonyms.update(synset)
    return PromptWords(np.unique(hashes_of(words)), np.unique(hashes_of(synonyms)))


def dense_features(essay: Reading, prompt: PromptWords) -> NDArray[np.float64]:
    """Length, grammar and prompt: every feature but the bags of words."""
    pairs = ((prompt.words, essay.words), (prompt.synonyms, essay.stems))
    shared = np.array([(places_in(known, used) < len(known)).sum() for known, used in pairs])
    return np.concatenate([essay.measures, shared, shared / max(1, len(essay.words))])


def tag_ngrams(sentence: str) -> Iterator[str]:
    """The part-of-speech 2- to 4-grams of one sentence."""
    from textblob.en import parser

    # The tagger's lexicon splits contractions as the Penn Treebank does.
    split = [part for token in tokens(sentence) for part in _CLITIC.split(token) if part]
    tags = [tag for _, tag in parser.find_tags(split)]
    for size in (2, 3, 4):
        for start in range(len(tags) - size + 1):
            yield " ".join(tags[start : start + size])


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(_stemmer().stem(word))


@lru_cache(maxsize=100_000)
def corrected(word: str) -> str:
    """A word outside the dictionary becomes the commonest one within a single slip of it."""
    ranks = _dictionary()
    if word in ranks or not word.isalpha() or len(word) > _LONGEST_CORRECTED:
        return word
    return min(ranks.keys() & _slips(word), key=ranks.__getitem__, default=word)


def _slips(word: str) -> Iterable[str]:
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[:2][::-1] + after[2:]
        for letter in ascii_lowercase + "'":
            yield before + letter + after
            yield before + letter + after[1:]


def _bag(words: list[str]) -> Hashes:
    return hashes_of([*words, *map(" ".join, pairwise(words))])


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer

    return PorterStemmer()


@cache
def _dictionary() -> dict[str, int]:
    from wordfreq import top_n_list

    return {word: rank for rank, word in enumerate(top_n_list("en", _DICTIONARY_SIZE))}


@cache
def _well_formed() -> frozenset[str]:
    return frozenset(_wordnet_table("tag_ngrams"))


def _wordnet_table(name: str) -> list[str]:
    table = files("anchormark.representations") / "wordnet" / f"{name}.txt.gz"
    return gzip.decompress(table.read_bytes()).decode().splitlines()
