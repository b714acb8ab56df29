"""Whether scores treat groups of writers differently from how the marks do."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc, stdtrit

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.evaluation.figures import Figure, Interval, Undefined, is_flat, kappa, rounded

SMALL_GROUP = 100
"""With fewer essays, chance alone often moves a group's difference past the standard's .10."""


@dataclass(frozen=True)
class Group:
    name: str
    essays: int
    small: bool
    mean_mark: float
    mean_score: float
    """On the scale. Labels count from 1."""
    qwk: Figure
    difference: Figure
    """RSMTool's difference of standardised means: negative if the scores are the harsher."""
    interval: Interval | Undefined


@dataclass(frozen=True)
class Analysis:
    r2: Figure
    """The adjusted share of the variance that the groups explain."""
    p: Figure
    effects: dict[str, Figure]
    """Each group's coefficient against the largest group, in steps of the scale."""


@dataclass(frozen=True)
class Fairness:
    """One column's groups, largest first, and the analyses of Loukina et al. (2019)."""

    column: str
    groups: tuple[Group, ...]
    overall_score_accuracy: Analysis
    overall_score_difference: Analysis
    conditional_score_difference: Analysis


def fairness(
    column: str, members: Sequence[str], marks: Floats, scores: Floats, scale: Scale
) -> Fairness:
    """`members` names each essay's group. `scores` are trimmed, and not rounded."""
    sizes = Counter(members)
    names = sorted(sizes, key=lambda name: (-sizes[name], name))
    number_of = {name: number for number, name in enumerate(names)}
    numbers = np.array([number_of[name] for name in members])
    groups = tuple(_group(name, numbers == number_of[name], marks, scores, scale) for name in names)
    errors, alike = scores - marks, np.zeros(len(marks), np.intp)
    by_mark = np.unique(marks, return_inverse=True)[1]
    return Fairness(
        column,
        groups,
        _analysis(errors**2, names, numbers, alike),
        _analysis(errors, names, numbers, alike),
        _analysis(errors, names, numbers, by_mark),
    )


def _group(
    name: str, rows: NDArray[np.bool_], marks: Floats, scores: Floats, scale: Scale
) -> Group:
    count = int(rows.sum())
    difference: Figure = Undefined("all the marks, or all the scores, are the same")
    interval: Interval | Undefined = Undefined("the group has one essay")
    if is_flat(marks) or is_flat(scores):
        interval = Undefined("the difference is undefined")
    else:
        gaps = (_standardised(scores) - _standardised(marks))[rows]
        difference = mean = float(gaps.mean())
        if count > 1:
            reach = float(stdtrit(count - 1, 0.975) * gaps.std(ddof=1)) / math.sqrt(count)
            interval = Interval(mean - reach, mean + reach)
    return Group(
        name,
        count,
        count < SMALL_GROUP,
        scale.value(float(marks[rows].mean())),
        scale.value(float(scores[rows].mean())),
        kappa(marks[rows], rounded(scores[rows], scale)),
        difference,
        interval,
    )


def _standardised(values: Floats) -> Floats:
    return (values - float(values.mean())) / float(values.std(ddof=1))


def _analysis(
    outcome: Floats, names: list[str], groups: NDArray[np.intp], strata: NDArray[np.intp]
) -> Analysis:
    """What the groups add to a regression on the strata, with its F test."""

    # Centring within strata stands in for a dummy for each (the Frisch-Waugh-Lovell theorem).
    def centred(values: Floats) -> Floats:
        return values - (np.bincount(strata, values) / np.bincount(strata))[strata]

    if len(names) < 2:
        return _undefined("there is only one group")
    left = centred(outcome)
    dummies = np.column_stack([centred(1.0 * (groups == g)) for g in range(1, len(names))])
    effects, _, rank, _ = np.linalg.lstsq(dummies, left, rcond=1e-9)
    freedom = len(outcome) - int(strata.max()) - 1
    if rank == 0:
        return _undefined("no two groups share a mark")
    if freedom <= rank:
        return _undefined("there are too few essays for so many groups")
    if is_flat(left):
        return _undefined("the errors do not vary")
    before, after = float(left @ left), float(np.sum((left - dummies @ effects) ** 2))
    remaining = after / (freedom - rank)
    p = fdtrc(rank, freedom - rank, max(before - after, 0) / rank / remaining) if after else 0.0
    tangled = Undefined("some groups share no mark with the others")
    return Analysis(
        float((before / freedom - remaining) / outcome.var(ddof=1)),
        float(p),
        {
            name: float(effect) if rank == len(effects) else tangled
            for name, effect in zip(names[1:], effects, strict=True)
        },
    )


def _undefined(why: str) -> Analysis:
    return Analysis(Undefined(why), Undefined(why), {})
