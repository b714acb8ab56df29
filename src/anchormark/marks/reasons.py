"""Which measurable things a model's estimates move with, and how one essay stands on them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from anchormark.arrays import Floats
from anchormark.essays.scale import Mark, plain
from anchormark.essays.text import Text
from anchormark.methods.protocol import Task
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised

_MOST_MEASURED = 200
_MOST_REASONS = 3
_ESSAYS_PER_MEASURE = 3
_CONFIDENCE = 0.95
# Both are shares of a standard deviation: of the estimates, and of the measurement.
_LEAST_EFFECT = 0.05
_LEAST_GAP = 0.25


@dataclass(frozen=True)
class _Measure:
    aspect: str
    direction: int
    """1 if more is better. A model that rewards the opposite gets no reason from this measure."""
    in_plain_units: Callable[[float], float]
    fact: str
    advice: str
    praise: str


def _percent(root: float) -> float:
    return 100 * root**2


_MEASURES = {
    "words": _Measure(
        "Development", 1, lambda log: math.exp(log) - 5, "the word count is about {}",
        "Develop the ideas further", "The ideas are developed at greater length",
    ),
    "uncommon_word_rate": _Measure(
        "Vocabulary", 1, _percent, "{}% of the words go beyond everyday ones",
        "Choose more precise words", "Its words are more precise",
    ),
    "long_word_rate": _Measure(
        "Vocabulary", 1, _percent, "{}% of the words have seven letters or more",
        "Draw on a wider vocabulary", "It draws on a wider vocabulary",
    ),
    "nearby_repeat_rate": _Measure(
        "Vocabulary", -1, _percent, "{}% of the words repeat one used just before",
        "Repeat words less", "It repeats words less",
    ),
    "misspelling_rate": _Measure(
        "Spelling", -1, _percent, "{}% of the words look misspelt",
        "Check the spelling", "The spelling is more secure",
    ),
    "opening_variety": _Measure(
        "Sentence variety", 1, lambda share: 100 * share, "{}% of sentences open in a new way",
        "Vary how sentences begin", "Its sentences begin in more varied ways",
    ),
    "sentence_length_spread": _Measure(
        "Sentence variety", 1, lambda log: 100 * math.expm1(log), "their length varies by {}%",
        "Mix longer and shorter sentences", "It mixes longer and shorter sentences",
    ),
    "run_on_rate": _Measure(
        "Sentence variety", -1, _percent, "{}% of the text is in sentences of over 40 words",
        "Break up very long sentences", "Its sentences run on less",
    ),
    "fragment_rate": _Measure(
        "Sentence variety", -1, _percent, "{}% of the text is in sentences of under 6 words",
        "Join up very short sentences", "Its sentences are fuller",
    ),
    "comma_rate": _Measure(
        "Punctuation", 1, _percent, "there are {} in every 100 words",
        "Mark off clauses with commas", "It marks off more clauses with commas",
    ),
    "lower_case_openings": _Measure(
        "Punctuation", -1, _percent, "{}% of sentences lack one",
        "Begin each sentence with a capital", "More of its sentences begin with a capital",
    ),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reason:
    aspect: str
    """Development, Vocabulary, Spelling, Sentence variety or Punctuation."""
    message: str
    value: float
    typical: float
    """The same measurement in a typical essay with the mark that this one is set against."""


@dataclass(frozen=True, slots=True)
class Trend:
    """How one surface measurement and the model's estimates move together on a prompt."""

    measure: str
    weight: float
    """Steps of the estimate for each unit of the measurement, with the others held still."""
    slope: float
    intercept: float
    """The line that gives the typical measurement at a position on the scale."""
    least: float
    most: float
    spread: float

    def typical(self, position: float) -> float:
        return min(max(self.intercept + self.slope * position, self.least), self.most)


def measure(texts: Sequence[Text], language: str) -> list[dict[str, float]]:
    columns = surface_features(Tokenised.of(texts), language)
    return [{name: float(columns[name][row]) for name in _MEASURES} for row in range(len(texts))]


def measure_sample(task: Task) -> dict[str, Floats]:
    """The measurements that `learn_trends` needs, which all of a prompt's traits share."""
    measured = surface_features(Tokenised.of(task.texts[:_MOST_MEASURED]), task.language)
    return {name: measured[name] for name in _MEASURES}


def learn_trends(task: Task, columns: Mapping[str, Floats], estimates: Floats) -> tuple[Trend, ...]:
    """The measures that raise the estimates both alone and with the others held still."""
    texts = task.texts[:_MOST_MEASURED]
    if len(texts) < 2 * _ESSAYS_PER_MEASURE or not len(task.marked):
        return ()
    estimates = estimates[:_MOST_MEASURED]
    if np.ptp(estimates) < 1e-9:
        return ()
    alone = {
        name: _MEASURES[name].direction * np.corrcoef(column, estimates)[0, 1]
        for name, column in columns.items()
        if np.ptp(column) > 1e-9
    }
    names = sorted((name for name in alone if alone[name] > 0), key=lambda name: -alone[name])
    candidates = {name: columns[name] for name in names[: len(texts) // _ESSAYS_PER_MEASURE]}
    trends = []
    for name, weight in _sure_weights(candidates, estimates, columns["words"]).items():
        column = columns[name]
        line, ends = np.polyfit(estimates, column, 1), np.quantile(column, [0.02, 0.98])
        trends.append(
            Trend(name, *(round(float(x), 6) for x in (weight, *line, *ends, column.std())))
        )
    return tuple(trends)


def _sure_weights(columns: dict[str, Floats], estimates: Floats, words: Floats) -> dict[str, float]:
    """Least squares, dropping the weakest measure until each clearly acts in its direction."""
    names, centred = list(columns), estimates - estimates.mean()
    # Length may act along a curve, whose bend must not be credited to the other measures.
    bend = (words - words.mean()) ** 2
    while names:
        design = np.column_stack([*(columns[name] for name in names), bend])
        design -= design.mean(axis=0)
        inverse = np.linalg.pinv(design.T @ design)
        weights = inverse @ design.T @ centred
        freedom = len(centred) - len(weights) - 1
        errors = np.sqrt(np.diag(inverse) * np.sum((centred - design @ weights) ** 2) / freedom)
        needed = np.maximum(
            errors[:-1] * stdtrit(freedom, _CONFIDENCE),
            _LEAST_EFFECT * centred.std() / design[:, :-1].std(axis=0),
        )
        margins = weights[:-1] * [_MEASURES[name].direction for name in names] / needed
        if margins.min() >= 1:
            return dict(zip(names, weights[:-1].tolist(), strict=True))
        del names[margins.argmin()]
    return {}


def differences(
    trends: Sequence[Trend], measured: Mapping[str, float], position: int, mark: Mark, ahead: bool
) -> tuple[Reason, ...]:
    """Where an essay is most clearly ahead of, or behind, a typical one at a position."""
    found = []
    for trend in trends:
        if trend.measure not in _MEASURES:  # From a model that a later version saved.
            continue
        kind, own, typical = (
            _MEASURES[trend.measure],
            measured[trend.measure],
            trend.typical(position),
        )
        steps = trend.weight * (own - typical) * (1 if ahead else -1)
        value, usual = (_tidy(kind.in_plain_units(x)) for x in (own, typical))
        if steps > _LEAST_GAP * trend.spread * abs(trend.weight) and value != usual:
            sign = "%" if "%" in kind.fact else ""
            message = (
                f"{kind.praise if ahead else kind.advice}: {kind.fact.format(plain(value))}, "
                f"against {plain(usual)}{sign} in a typical essay marked {mark}."
            )
            found.append((steps, Reason(kind.aspect, message, value, usual)))
    by_aspect: dict[str, Reason] = {}
    for _, reason in sorted(found, key=lambda pair: -pair[0]):
        by_aspect.setdefault(reason.aspect, reason)
    return tuple(by_aspect.values())[:_MOST_REASONS]


def _tidy(value: float) -> float:
    return round(value, 1 if value < 10 else 0)
