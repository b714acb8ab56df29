"""The measurements that reasons speak of, and their words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anchormark.essays.text import Text, read_once
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised, in_batches


@dataclass(frozen=True)
class Measure:
    aspect: str
    direction: int
    """1 if more is better. A model that rewards the opposite gets no reason from this measure."""
    in_plain_units: Callable[[float], float]
    fact: str
    behind: str
    ahead: str


def _percent(root: float) -> float:
    return 100 * root**2


MEASURES = {
    "words": Measure(
        "Development", 1, lambda log: math.exp(log) - 5, "it has {} words",
        "It is shorter", "It is longer",
    ),
    "uncommon_word_rate": Measure(
        "Vocabulary", 1, _percent, "{}% of the words go beyond everyday ones",
        "Its words are plainer", "Its words are less common",
    ),
    "long_word_rate": Measure(
        "Vocabulary", 1, _percent, "{}% of the words have 7 letters or more",
        "Its words are shorter", "Its words are longer",
    ),
    "nearby_repeat_rate": Measure(
        "Vocabulary", -1, _percent, "{}% of the words repeat one used just before",
        "It repeats words more", "It repeats words less",
    ),
    "misspelling_rate": Measure(
        "Spelling", -1, _percent, "{}% of the words look misspelt",
        "The spelling is less secure", "The spelling is more secure",
    ),
    "opening_variety": Measure(
        "Sentence variety", 1, lambda share: 100 * share, "{}% of sentences open in a new way",
        "Its sentences begin more alike", "Its sentences begin in more varied ways",
    ),
    "sentence_length_spread": Measure(
        "Sentence variety", 1, lambda log: 100 * math.expm1(log), "their length varies by {}%",
        "Its sentences are more alike in length", "It mixes longer and shorter sentences",
    ),
    "run_on_rate": Measure(
        "Sentence variety", -1, _percent, "{}% of the text is in sentences of over 40 words",
        "Its sentences run on more", "Its sentences run on less",
    ),
    "fragment_rate": Measure(
        "Sentence variety", -1, _percent, "{}% of the text is in sentences of under 6 words",
        "It has more very short sentences", "Its sentences are fuller",
    ),
    "comma_rate": Measure(
        "Punctuation", 1, _percent, "there are {} in every 100 words",
        "It has fewer commas", "It has more commas",
    ),
    "lower_case_openings": Measure(
        "Punctuation", -1, _percent, "{}% of sentences lack one",
        "Fewer of its sentences begin with a capital", "More of its sentences begin with a capital",
    ),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Measured:
    counted: dict[str, float]
    """Of the part of the essay that the model read."""
    written: dict[str, float]
    """Of the whole essay, in plain units: the figures that are shown."""


def measure(texts: Sequence[Text]) -> list[Measured]:
    """The texts are in one language."""
    wholes = [text.whole for text in texts]
    counted, written = (read_once(each, "measures", _values) for each in (texts, wholes))
    return [Measured(own, _plain(whole)) for own, whole in zip(counted, written, strict=True)]


@in_batches
def _values(batch: Tokenised) -> list[dict[str, float]]:
    texts = batch.texts
    columns = surface_features(batch, texts[0].language)
    return [{name: float(columns[name][row]) for name in MEASURES} for row in range(len(texts))]


def _plain(values: dict[str, float]) -> dict[str, float]:
    shown = {name: MEASURES[name].in_plain_units(value) for name, value in values.items()}
    return {name: round(value, 1 if value < 10 else 0) for name, value in shown.items()}
