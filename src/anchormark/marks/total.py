"""A rubric's total: the weighted sum of its traits, with a range and a check on its grade."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from anchormark.essays.flag import Flag
from anchormark.essays.rubric import Rubric, as_total
from anchormark.marks.result import Result
from anchormark.marks.standard import NORMAL_REACH, Standard

# Few marks say little of a correlation, so it starts from a usual one, worth this many essays.
_USUAL_CORRELATION, _ITS_ESSAYS = 0.4, 10


@dataclass(frozen=True)
class TraitErrors:
    """How far the model's marks on one prompt stray from the marker's, and how much together."""

    reach: Mapping[str, float]
    """By trait, in marks."""
    correlation: float

    @classmethod
    def of(cls, standards: Iterable[Standard]) -> "TraitErrors":
        standards = list(standards)
        errors = [
            {a.id: a.position - a.held_out for a in each.anchors if a.held_out is not None}
            for each in standards
        ]
        shrunk = []
        for first, second in combinations(errors, 2):
            both = np.array([(first[id], second[id]) for id in first if id in second]).reshape(
                -1, 2
            )
            size = math.sqrt(np.square(both).sum(axis=0).prod())
            seen = len(both) * both.prod(axis=1).sum() / size if size else 0.0
            shrunk.append((seen + _ITS_ESSAYS * _USUAL_CORRELATION) / (len(both) + _ITS_ESSAYS))
        reach = {each.trait: each.reach * each.scale.step for each in standards if each.scale}
        return cls(reach, max(float(np.mean(shrunk)), 0.0) if shrunk else _USUAL_CORRELATION)


def total_of(rubric: Rubric, results: Mapping[str, Result], errors: TraitErrors) -> Result:
    """One essay's total, from its result on each trait. `rubric.grade` turns it into a grade.

    It is held while any criterion has no mark. A person's marks are taken as exact, and the
    model's errors add up as Var(Σx) = (1 - ρ) Σσ² + ρ (Σσ)².
    """
    marks, centres, lows, highs, reaches = [], [], [], [], []
    for criterion in rubric.criteria:
        result, scale = results.get(criterion.name), criterion.scale
        position = scale.position(result.mark, between_steps=True) if result else None
        if result is None or position is None:
            absent = result and result.source == "absent"
            return Result(None, None, None, None, "absent" if absent else "held")
        centre, ends = position, [position]
        if result.source == "model" and result.estimate is not None:
            ends += [scale.position(end) or 0 for end in (result.low, result.high)]
            centre = min(max(scale.position_of_value(result.estimate), min(ends)), max(ends))
            slope = criterion.points(centre + 0.5) - criterion.points(centre - 0.5)
            own = errors.reach.get(criterion.name, scale.step * (max(ends) - min(ends)) / 2)
            reaches.append(slope * own / scale.step)
        marks.append(criterion.points(position))
        centres.append(criterion.points(centre))
        lows.append(criterion.points(min(ends)))
        highs.append(criterion.points(max(ends)))
    mark, centre, low, high = (as_total(sum(each)) for each in (marks, centres, lows, highs))
    if not reaches:
        return Result(mark, centre, mark, mark, "marker")
    rho = errors.correlation
    reach = math.sqrt((1 - rho) * sum(each**2 for each in reaches) + rho * sum(reaches) ** 2)
    if len(reaches) > 1:
        step = rubric.step
        down, up = (
            max(math.floor(way / step), 0) for way in (mark - centre + reach, centre + reach - mark)
        )
        low, high = max(as_total(mark - down * step), low), min(as_total(mark + up * step), high)
    crossed = [grade.least for grade in rubric.grades if low < grade.least <= high]
    if not crossed:
        return Result(mark, centre, low, high, "model")
    message = (
        f"Its total is likely to be from {low} to {high}, so its grade could be from "
        f"{rubric.grade(low)} to {rubric.grade(high)}"
    )
    review = _chance_of_another_grade(rubric, mark, centre, max(reach, 1e-9) / NORMAL_REACH)
    return Result(mark, centre, low, high, "model", (Flag("grade-boundary", message),), review)


def _chance_of_another_grade(rubric: Rubric, mark: float, centre: float, error: float) -> float:
    half = rubric.step / 2
    below = max((each.least for each in rubric.grades if each.least <= mark), default=-math.inf)
    above = min((each.least for each in rubric.grades if each.least > mark), default=math.inf)
    chance = ndtr((below - half - centre) / error) + ndtr((centre - above + half) / error)
    return round(min(float(chance), 0.93), 4)
