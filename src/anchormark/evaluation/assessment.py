"""Evaluates methods and other systems' scores against people's marks, prompt by prompt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress, groupby
from statistics import fmean

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.scale import Scale
from anchormark.evaluation.figures import Figure, Figures, Undefined, figures
from anchormark.evaluation.learning_curve import Curve
from anchormark.evaluation.out_of_sample import BASELINE, Estimates, Trials
from anchormark.evaluation.pooling import pooled_column
from anchormark.evaluation.sample import Plan, Sample, samples
from anchormark.evaluation.standards import Verdict
from anchormark.evaluation.systems import AUDITED, System, judge_systems
from anchormark.scoring.choices import Choices

_MOST_FOLDS = 20


@dataclass(frozen=True)
class Section:
    """One prompt and trait. Every system in it is judged on the same essays."""

    prompt: str
    trait: str
    scale: Scale
    essays: int
    systems: tuple[System, ...]
    """Audited columns, then methods, then the length baseline."""
    raters: Figures | Undefined
    """The first rater against the second, on the essays that both marked."""
    curve: Curve | Undefined
    notes: tuple[str, ...]
    ids: tuple[str, ...] = field(repr=False)
    marks: Floats = field(repr=False, compare=False)
    """For each essay, as a position on the scale."""

    @property
    def judged(self) -> tuple[System, ...]:
        """The systems that were asked about: all but a baseline that was only added."""
        return (self.systems[0], *(each for each in self.systems[1:] if each.name != BASELINE))


@dataclass(frozen=True)
class Evaluation:
    name: str
    sections: tuple[Section, ...]
    mean_qwk: dict[str, Figure]
    """For each system in every section, the plain mean over the sections."""
    notes: tuple[str, ...]

    @property
    def qwk(self) -> Figure:
        """The first system's QWK, as a mean over prompts and traits."""
        judged = self.sections[0].judged
        if len({system.checked_by == AUDITED for system in judged}) > 1:
            raise AnchormarkError(
                "There is a QWK for each of "
                f"{', '.join(system.name for system in judged)}. Take one from mean_qwk by name."
            )
        return _mean([section.systems[0].rounded.qwk for section in self.sections])

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """By system. It passes if it passes on every prompt and trait, and fails if on any."""
        found = defaultdict(set)
        for system in (system for section in self.sections for system in section.judged):
            found[system.name].add(system.verdict)
        gravest: tuple[Verdict, ...] = ("fail", "not judged", "pass")
        return {name: min(own, key=gravest.index) for name, own in found.items()}


def assess(collection: Collection, choices: Choices, plan: Plan) -> Evaluation:
    if plan.folds is not None and not 2 <= plan.folds <= _MOST_FOLDS:
        raise AnchormarkError(f"Cannot make {plan.folds} folds. Choose from 2 to {_MOST_FOLDS}.")
    marked = list(samples(collection, choices, plan))
    if not marked:
        raise AnchormarkError(f"{collection.name} has no marks to evaluate against. Add some.")
    notes = list(collection.notes)
    if blank := len(collection.essays) - len({e.id for sample in marked for e in sample.essays}):
        notes.append(f"Essays without a mark, which are in no figure: {blank:,}.")
    trials = None
    if plan.methods or any(essay.text.strip() for essay in collection.essays):
        try:
            trials = Trials(collection, marked, choices, plan)
        except AnchormarkError as error:
            if plan.methods:
                raise
            notes.append(f"There is no length baseline. {error}")
    else:
        notes.append("There is no length baseline, as the table holds no essays.")
    sections = []
    for prompt, traits in groupby(marked, lambda sample: sample.prompt):
        curves = trials.curves(prompt) if trials else {}
        for sample in traits:
            curve = curves.get(sample.trait, Undefined("no method was fitted"))
            sections.append(
                _section(sample, trials.estimates(sample) if trials else {}, curve, plan)
            )
    return Evaluation(collection.name, tuple(sections), _mean_qwk(sections), tuple(notes))


def _section(
    sample: Sample, estimates: Mapping[str, Estimates], curve: Curve | Undefined, plan: Plan
) -> Section:
    scores = {
        f"{column} (column)" if column in estimates else column: Estimates(values, AUDITED)
        for column, values in sample.scores.items()
    } | dict(estimates)
    notes = list(_notes(sample, estimates))
    if BASELINE in scores and not plan.methods:
        # An audit covers every scored essay, so for the baseline one without text is the shortest.
        baseline = scores[BASELINE]
        scores[BASELINE] = Estimates(np.nan_to_num(baseline.positions), baseline.checked_by)
    elif estimates and (empty := np.isnan(estimates[BASELINE].positions).sum()):
        notes.append(f"Marked essays left out, as they have no text to estimate from: {empty:,}.")
    kept = ~np.isnan(np.sum([each.positions for each in scores.values()], axis=0))
    if not kept.any():
        raise AnchormarkError(
            f"From {sample.essays[0].where} on, no essay has both a mark in '{sample.trait}' and a "
            f"score in {', '.join(sample.scores)}. Check that it is the right column.",
            "scores",
        )
    marks, second = sample.marks[kept], sample.second[kept]
    both = ~np.isnan(second)
    raters: Figures | Undefined = Undefined(
        "no essay has a second mark" if plan.second else "no second rater was given"
    )
    if both.any():
        raters = figures(marks[both], second[both], both_human=True)
    if pooled := pooled_column(sample.essays, sample.marks):
        notes.append(
            f"There is no verdict. The prompts in the column '{pooled}' differ in their marks, so "
            "a system would seem to agree merely by telling them apart. Name that column as the "
            "prompt column, to judge each prompt alone."
        )
    systems = judge_systems(
        {name: Estimates(each.positions[kept], each.checked_by) for name, each in scores.items()},
        marks,
        second,
        raters,
        {column: list(compress(members, kept)) for column, members in sample.groups.items()},
        sample.scale,
        bool(pooled),
    )
    ids = tuple(essay.id for essay in compress(sample.essays, kept))
    about = sample.prompt, sample.trait, sample.scale, len(marks)
    return Section(*about, systems, raters, curve, tuple(notes), ids, marks)


def _notes(sample: Sample, estimates: Mapping[str, Estimates]) -> Iterator[str]:
    scale = sample.scale
    for column, scores in sample.scores.items():
        if blank := np.isnan(scores).sum():
            yield f"Marked essays left out, as they have no score in '{column}': {blank:,}."
        if beyond := np.sum((scores < -0.5) | (scores > scale.levels - 0.5)):
            advice = " If the scale is wider than the marks, state it." * scale.inferred
            yield f"Scores in '{column}' moved to the ends of {scale}: {beyond:,}.{advice}"
    texts = Counter(essay.text.strip() for essay in sample.essays if essay.text.strip())
    if estimates and (copies := texts.total() - len(texts)):
        yield (
            f"Marked essays with the same text as another: {copies:,}. A method learns from the "
            "twin of an essay that is left out, which flatters its figures."
        )


def _mean_qwk(sections: list[Section]) -> dict[str, Figure]:
    by_name = [{system.name: system.rounded.qwk for system in each.systems} for each in sections]
    shared = [name for name in by_name[0] if all(name in each for each in by_name)]
    return {name: _mean([each[name] for each in by_name]) for name in shared}


def _mean(values: list[Figure]) -> Figure:
    undefined = [value for value in values if isinstance(value, Undefined)]
    return undefined[0] if undefined else fmean(v for v in values if not isinstance(v, Undefined))
