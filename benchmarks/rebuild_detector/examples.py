"""Good essays, damaged and read by the encoder."""

import csv
import gzip
from collections import defaultdict
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np
from textblob.en import lexicon as tagged

from anchormark.essays.segmenting import tokens
from anchormark.essays.text import Text
from anchormark.progress import track
from anchormark.representations.detector import KINDS, described
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.surface import surface_features
from anchormark.representations.token_states import read_through
from anchormark.representations.tokenised import Tokenised
from benchmarks.rebuild_detector.damage import Damage
from benchmarks.rebuild_detector.vocabulary import Vocabulary

GOOD_ESSAYS, DAMAGED_ESSAYS = 4000, 2000
_FAIR_ESSAYS, _DAMAGES_OF_EACH = 8000, 3
"""The small reader knows no language to begin with, so it needs more."""
_LABELS = {kind: label for label, kind in enumerate(("", *KINDS))}
_SIGNS_OF_CARE = {
    "misspelling_rate": -2,
    "lower_case_openings": -1,
    "lower_case_i_rate": -0.5,
    "run_on_rate": -1,
    "odd_spacing_rate": -1,
    "comma_rate": 1,
    "different_word_rarity": 1,
    "word_variety": 1,
}


def persuade(data):
    with gzip.open(data / "persuade/essays.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        return [Text.of(row["text"]) for row in csv.DictReader(file, delimiter="\t")]


def good(texts, most):
    """The corpus has no marks, so its most carefully written essays stand in for good ones."""
    measured = surface_features(Tokenised.of(texts), "en")
    care = sum(sign * measured[n] / measured[n].std() for n, sign in _SIGNS_OF_CARE.items())
    return [texts[row] for row in np.argsort(-care)[:most]]


def without_misspelt_sentences(text, known):
    def misspelt(token):
        return token.islower() and token not in known.tags and known.look_up(token)[1]

    sentences = (text[start:end] for start, end in text.sentences)
    return Text.of(" ".join(each for each in sentences if not any(map(misspelt, tokens(each)))))


def damaged_essays(texts):
    known, random = Vocabulary(texts), Random(0)
    damage, essays = Damage(known, random), good(texts, GOOD_ESSAYS)
    random.shuffle(essays)
    return (damage(without_misspelt_sentences(text, known)) for text in essays[:DAMAGED_ESSAYS])


def examples(texts):
    """For each essay, its tokens' descriptions, and their kinds of error counting from 1."""

    def pieces(essay):
        return [(essay[0], [start for start, _ in essay[0].sentences])]

    def example(essay, read):
        text, kinds = essay
        labels = np.array([_LABELS[kind] for kind in kinds])
        return described(text, read[0]).astype(np.float16), labels

    essays = (essay for essay in damaged_essays(texts) if essay[0])
    read = read_through(essays, pieces, example, replace(ENGLISH, detector=""), "cpu")
    return track(read, "Reading", DAMAGED_ESSAYS)


def damaged_tokens(texts):
    """The different tokens; then each damaged essay's, as their numbers; then their labels."""
    known = Vocabulary(texts)
    damage = Damage(known, Random(0))
    essays = [without_misspelt_sentences(text, known) for text in good(texts, _FAIR_ESSAYS)]
    numbers = defaultdict(count().__next__)
    pairs = (
        (numbers[token], _LABELS[kind])
        for text in essays * _DAMAGES_OF_EACH
        for token, kind in damage.tokens(text)
    )
    found = np.fromiter(pairs, (np.int64, 2))
    return with_strange_names(list(numbers), *found.T)


def with_strange_names(vocabulary, tokens, labels):
    """Puts made-up names for some names and pronouns, so that no one's name counts as an error."""
    random = np.random.default_rng(0)
    starts = ["", *"bcdfghjklmnprstvwxyz", "ch", "sh", "kh", "ng", "kw", "nd", "zh", "th", "sz"]
    syllables = [a + b + c for a in starts for b in "aeiou" for c in ["", "", "", *"nrlshy", "i"]]
    names = [
        "".join(random.choice(syllables, random.integers(2, 5))).title() for _ in range(20_000)
    ]

    def chance(token):
        is_name = token.istitle() and len(token) > 2 and tagged.get(token.lower()) is None
        return 0.3 if is_name or token.lower() in ("he", "she", "him", "someone") else 0

    chances = np.array(list(map(chance, vocabulary)))[tokens] * (labels == 0)
    named = len(vocabulary) + random.integers(len(names), size=len(tokens))
    return vocabulary + names, np.where(random.random(len(tokens)) < chances, named, tokens), labels
