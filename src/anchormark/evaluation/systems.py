"""All the figures for one source of scores on one set of essays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.scale import Mark, Scale
from anchormark.evaluation.fairness import Fairness, fairness
from anchormark.evaluation.figures import (
    Figure,
    Figures,
    Interval,
    Undefined,
    figures,
    interval,
    minus,
    prmse,
    resampled_qwk,
    rounded,
    trimmed,
)
from anchormark.evaluation.out_of_sample import Estimates
from anchormark.evaluation.standards import Check, Verdict, checks, overall, unjudged

AUDITED = "audit"


@dataclass(frozen=True)
class Cell:
    """One cell of the confusion matrix that is not empty."""

    mark: Mark
    score: Mark
    essays: int


@dataclass(frozen=True)
class System:
    name: str
    checked_by: str
    """How its scores were kept from the marks, or `audit` for a column that was given."""
    rounded: Figures
    unrounded: Figures
    qwk_interval: Interval | Undefined
    lead: Figure
    """Its QWK less the first system's."""
    lead_interval: Interval | Undefined
    confusion: tuple[Cell, ...]
    qwk_degradation: Figure
    correlation_degradation: Figure
    """Its agreement with the first rater, less the second rater's."""
    prmse: Figure
    fairness: tuple[Fairness, ...]
    checks: tuple[Check, ...]
    verdict: Verdict
    estimates: Floats = field(repr=False, compare=False)
    """For each of the section's essays, as a position on the scale."""


def judge_systems(
    scores: Mapping[str, Estimates],
    marks: Floats,
    second: Floats,
    raters: Figures | Undefined,
    groups: Mapping[str, Sequence[str]],
    scale: Scale,
    pooled: bool,
) -> tuple[System, ...]:
    """`pooled` says that the essays answer several prompts, whose marks differ in level."""
    systems: list[System] = []
    draws = []
    for name, estimates in scores.items():
        fine, whole = trimmed(estimates.positions, scale), rounded(estimates.positions, scale)
        as_marks, as_estimates = figures(marks, whole), figures(marks, fine)
        draws.append(resampled_qwk(marks, whole))
        degradation: tuple[Figure, Figure] = (
            (raters, raters)
            if isinstance(raters, Undefined)
            else (
                minus(as_marks.qwk, raters.qwk),
                minus(as_estimates.correlation, raters.correlation),
            )
        )
        fair = tuple(fairness(column, own, marks, fine, scale) for column, own in groups.items())
        judged = tuple(checks(as_marks, as_estimates, degradation, fair))
        if pooled:
            judged = tuple(unjudged(check, "several prompts are pooled") for check in judged)
        systems.append(
            System(
                name,
                estimates.checked_by,
                as_marks,
                as_estimates,
                interval(draws[-1], len(marks)),
                minus(as_marks.qwk, (systems[0].rounded if systems else as_marks).qwk),
                interval(draws[-1] - draws[0], len(marks)),
                _confusion(rounded(marks, scale), whole, scale),
                *degradation,
                raters if isinstance(raters, Undefined) else prmse(marks, second, fine),
                fair,
                judged,
                overall([check.verdict for check in judged]),
                estimates.positions,
            )
        )
    return tuple(systems)


def _confusion(marks: Floats, scores: Floats, scale: Scale) -> tuple[Cell, ...]:
    counts = Counter(map(tuple, np.column_stack([marks, scores]).tolist()))
    return tuple(Cell(scale.mark(m), scale.mark(s), n) for (m, s), n in sorted(counts.items()))
