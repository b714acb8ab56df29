"""Agreement between marks and scores, defined as RSMTool 12 defines it.

Everything here is in positions: steps up from the scale's worst mark.
"""

import math
from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.marks.agreement import qwk

_TRIM = 0.4998
_RESAMPLES = 1000
_FEWEST_FOR_INTERVAL = 5
_FLAT = 1e-9


@dataclass(frozen=True)
class Undefined:
    """Stands in for a figure that the data cannot give."""

    why: str


Figure = float | Undefined


@dataclass(frozen=True)
class Interval:
    """A 95% confidence interval."""

    low: float
    high: float


@dataclass(frozen=True)
class Figures:
    essays: int
    qwk: Figure
    exact: float
    adjacent: float
    """Shares from 0 to 1. Adjacent is within one step of the scale, so it includes exact."""
    correlation: Figure
    smd: Figure
    """The standardised mean difference: positive if the scores are the more generous."""


def trimmed(scores: Floats, scale: Scale) -> Floats:
    """Kept to what would round to a mark on the scale."""
    return scores.clip(-_TRIM, scale.levels - 1 + _TRIM)


def rounded(scores: Floats, scale: Scale) -> Floats:
    """The nearest mark. A score half way between two goes to the even one, as in RSMTool."""
    worst = round(scale.worst / scale.step)
    return np.rint(trimmed(scores, scale) + worst) - worst


def is_flat(values: Floats) -> bool:
    return bool(np.ptp(values) < _FLAT)


def kappa(marks: Floats, scores: Floats) -> Figure:
    value = qwk(marks, scores)
    return Undefined("every mark and score is the same") if math.isnan(value) else value


def figures(marks: Floats, scores: Floats, both_human: bool = False) -> Figures:
    """Between two people, neither is the standard, so the SMD pools their spreads."""
    distance = np.abs(scores - marks)
    spreads = [marks, scores] if both_human else [marks]
    same_marks = Undefined("every essay has the same mark")
    correlation: Figure = same_marks
    if not is_flat(marks):
        same_scores = Undefined("every essay has the same score")
        correlation = same_scores if is_flat(scores) else float(np.corrcoef(marks, scores)[0, 1])
    smd: Figure = same_marks
    if not all(map(is_flat, spreads)):
        spread = math.sqrt(np.mean([values.var(ddof=1) for values in spreads]))
        smd = float(scores.mean() - marks.mean()) / spread
    return Figures(
        len(marks),
        kappa(marks, scores),
        float(np.mean(distance < _FLAT)),
        float(np.mean(distance < 1 + _FLAT)),
        correlation,
        smd,
    )


def minus(first: Figure, second: Figure) -> Figure:
    if isinstance(first, Undefined):
        return first
    return second if isinstance(second, Undefined) else first - second


def resampled_qwk(marks: Floats, scores: Floats) -> Floats:
    """Bootstrap draws. The same essays are drawn for any scores, so draws can be subtracted."""
    random = np.random.default_rng(0)
    draws = (random.integers(len(marks), size=len(marks)) for _ in range(_RESAMPLES))
    return np.array([qwk(marks[rows], scores[rows]) for rows in draws])


def interval(draws: Floats, essays: int) -> Interval | Undefined:
    if essays < _FEWEST_FOR_INTERVAL:
        return Undefined(f"an interval needs at least {_FEWEST_FOR_INTERVAL} essays")
    if np.isnan(draws).mean() > 0.025:
        return Undefined("too few essays differ in their marks")
    return Interval(*np.nanquantile(draws, [0.025, 0.975]).tolist())


def prmse(first: Floats, second: Floats, scores: Floats) -> Figure:
    """The share of the true scores' variance that is explained (Loukina et al. 2020).

    `second` is NaN where only one person marked the essay, and is not NaN throughout.
    """
    essays = len(first)
    if essays < 2:
        return Undefined("there is only one essay")
    raters = 2 - np.isnan(second)
    means, total = np.nanmean([first, second], axis=0), raters.sum()
    rater_error = np.nanmean((first - second) ** 2) / 2
    between = raters @ (means - raters @ means / total) ** 2
    true_variance = (between - (essays - 1) * rater_error) / (total - raters @ raters / total)
    if true_variance < _FLAT:
        return Undefined("the raters disagree as much as the essays differ")
    true_error = (raters @ (means - scores) ** 2 - essays * rater_error) / total
    return float(1 - true_error / true_variance)
