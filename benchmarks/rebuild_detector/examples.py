"""Good essays, damaged and read by the encoder."""

import csv
import gzip
from dataclasses import replace
from random import Random

import numpy as np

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


def good(texts):
    """The corpus has no marks, so its most carefully written essays stand in for good ones."""
    measured = surface_features(Tokenised.of(texts), "en")
    care = sum(sign * measured[n] / measured[n].std() for n, sign in _SIGNS_OF_CARE.items())
    return [texts[row] for row in np.argsort(-care)[:GOOD_ESSAYS]]


def damaged_essays(texts):
    known, random = Vocabulary(texts), Random(0)
    damage = Damage(known, random)

    def without_misspelt_sentences(text):
        def misspelt(token):
            return token.islower() and token not in known.tags and known.look_up(token)[1]

        sentences = (Text.of(text[start:end]) for start, end in text.sentences)
        return Text.of(" ".join(each for each in sentences if not any(map(misspelt, each.tokens))))

    essays = good(texts)
    random.shuffle(essays)
    return (damage(without_misspelt_sentences(text)) for text in essays[:DAMAGED_ESSAYS])


def examples(texts):
    """For each essay, its tokens' descriptions, and their kinds of error counting from 1."""

    def pieces(essay):
        return [(essay[0], [start for start, _ in essay[0].sentences])]

    def example(essay, read):
        text, kinds = essay
        labels = np.array([("", *KINDS).index(kind) for kind in kinds])
        return described(text, read[0]).astype(np.float16), labels

    essays = (essay for essay in damaged_essays(texts) if essay[0])
    read = read_through(essays, pieces, example, replace(ENGLISH, detector=""), "cpu")
    return track(read, "Reading", DAMAGED_ESSAYS)
