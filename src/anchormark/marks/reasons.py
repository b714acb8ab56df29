"""Which measurable things a model's estimates move with, and how one essay stands on them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np
from scipy.special import stdtrit

from anchormark.arrays import Floats
from anchormark.essays.scale import Mark, Scale, plain
from anchormark.marks.measures import MEASURES, Measured, measure
from anchormark.methods.protocol import Task

_MOST_MEASURED = 200
_MOST_OF_A_MARK = 25
_MOST_REASONS = 3
_ESSAYS_PER_MEASURE = 3
_CONFIDENCE = 0.95
# Both are shares of a standard deviation: of the estimates, and of the measurement.
_LEAST_EFFECT = 0.05
_LEAST_GAP = 0.25


@dataclass(frozen=True, slots=True)
class Reason:
    aspect: str
    """Development, Vocabulary, Spelling, Sentence variety or Punctuation."""
    message: str
    value: float
    typical: float
    """The same measurement in the median essay with the mark that this one is set against.

    It is one marked essay's own figure. A model file of format 1 has none, and gives NaN.
    """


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
    medians: tuple[tuple[float, float], ...] = ()
    """Each position that has marked essays, lowest first, with the median one's plain figure."""

    def typical(self, position: float) -> float:
        return min(max(self.intercept + self.slope * position, self.least), self.most)


def learn_trends(task: Task, estimates: Floats) -> tuple[Trend, ...]:
    """The measures that raise the estimates both alone and with the others held still."""
    texts = task.texts[:_MOST_MEASURED]
    if len(texts) < 2 * _ESSAYS_PER_MEASURE or not len(task.marked):
        return ()
    estimates = estimates[:_MOST_MEASURED]
    if np.ptp(estimates) < 1e-9:
        return ()
    sample = measure(texts)
    columns = {name: np.array([each.counted[name] for each in sample]) for name in MEASURES}
    alone = {
        name: MEASURES[name].direction * np.corrcoef(column, estimates)[0, 1]
        for name, column in columns.items()
        if np.ptp(column) > 1e-9
    }
    names = sorted((name for name in alone if alone[name] > 0), key=lambda name: -alone[name])
    candidates = {name: columns[name] for name in names[: len(texts) // _ESSAYS_PER_MEASURE]}
    marked, trends = _measured_by_mark(task), []
    for name, weight in _sure_weights(candidates, estimates, columns["words"]).items():
        column = columns[name]
        line, ends = np.polyfit(estimates, column, 1), np.quantile(column, [0.02, 0.98])
        weight, slope, intercept, least, most, spread = (
            round(float(x), 6) for x in (weight, *line, *ends, column.std())
        )
        medians = tuple(
            (position, median_low(each.written[name] for each in essays))
            for position, essays in sorted(marked.items())
        )
        trends.append(Trend(name, weight, slope, intercept, least, most, spread, medians))
    return tuple(trends)


def _measured_by_mark(task: Task) -> dict[float, list[Measured]]:
    rows = defaultdict(list)
    for row in task.marked:
        rows[float(task.positions[row])].append(task.texts[row])
    return {position: measure(texts[:_MOST_OF_A_MARK]) for position, texts in rows.items()}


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
        margins = weights[:-1] * [MEASURES[name].direction for name in names] / needed
        if margins.min() >= 1:
            return dict(zip(names, weights[:-1].tolist(), strict=True))
        del names[margins.argmin()]
    return {}


def differences(
    trends: Sequence[Trend], measured: Measured, level: int, scale: Scale, ahead: bool
) -> tuple[Reason, ...]:
    """Where an essay is most clearly ahead of those a level down, or behind those a level up."""
    side, found = -1 if ahead else 1, []
    for trend in trends:
        if trend.measure not in MEASURES:  # From a model that a later version saved.
            continue
        gap = trend.typical(level + side) - measured.counted[trend.measure]
        steps = trend.weight * gap * side
        reason = _reason(trend, measured.written[trend.measure], level, side, scale)
        if reason and steps > _LEAST_GAP * trend.spread * abs(trend.weight):
            found.append((steps, reason))
    by_aspect: dict[str, Reason] = {}
    for _, reason in sorted(found, key=lambda pair: -pair[0]):
        by_aspect.setdefault(reason.aspect, reason)
    return tuple(by_aspect.values())[:_MOST_REASONS]


def _reason(trend: Trend, value: float, level: int, side: int, scale: Scale) -> Reason | None:
    """None unless the nearest marked essays on that side bear the trend out."""
    kind = MEASURES[trend.measure]
    said = f"{kind.behind if side > 0 else kind.ahead}: {kind.fact.format(plain(value))}"
    if not trend.medians:
        return Reason(kind.aspect, f"{said}.", value, math.nan)
    beyond = (pair for pair in trend.medians[::side] if side * (pair[0] - level) >= 1)
    position, typical = next(beyond, (level, value))
    if (typical - value) * kind.direction * side <= 0:
        return None
    against = f"{plain(typical)}{'%' * ('%' in kind.fact)}"
    message = f"{said}, against {against} in a typical essay marked {mark_at(position, scale)}."
    return Reason(kind.aspect, message, value, typical)


def mark_at(position: float, scale: Scale) -> Mark:
    """As the marker gave it, even between steps."""
    return scale.mark(position) if scale.labels else plain(scale.value(position))
