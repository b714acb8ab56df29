"""What moved an estimate: how far it falls back when one kind of feature is made average."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.predictor import Predictor
from anchormark.representations.features import Features

LENGTH, VOCABULARY, ERRORS, SENTENCES, WORDING, POINTS = (
    *("length", "vocabulary", "errors", "sentences and punctuation"),
    *("wording and meaning", "points of the mark scheme"),
)
_MEASUREMENTS = {
    LENGTH: "words letters different_words different_long_words different_uncommon_words "
    "sentences word_variety",
    VOCABULARY: "word_length long_word_rate very_long_word_rate word_rarity different_word_rarity "
    "rare_word_rate uncommon_word_rate commonest_word_rate nearby_repeat_rate repeated_pair_rate",
    ERRORS: "misspelling_rate different_misspelling_rate unknown_word_rate lower_case_openings "
    "inner_capital_rate lower_case_i_rate odd_spacing_rate",
}
_KIND_OF = {name: kind for kind, names in _MEASUREMENTS.items() for name in names.split()}


def influences_on(
    predictor: Predictor, features: Features, surface: Sequence[str]
) -> dict[str, Floats]:
    """By kind, in positions, with a row for each essay and a column for each trait."""
    points = predictor.space.place(features)
    kinds = [*(_KIND_OF.get(name, SENTENCES) for name in surface), WORDING]
    kinds += [ERRORS] * features.errors.shape[1]
    kinds += [POINTS] * (points.surface_width - len(kinds))
    kinds += [WORDING] * features.vectors.shape[1]
    whole = predictor.at(points)
    # The columns are standardised, so 0 is the class's average.
    return {
        kind: whole - predictor.at(replace(points, dense=points.dense * (np.array(kinds) != kind)))
        for kind in dict.fromkeys(kinds)
    }
