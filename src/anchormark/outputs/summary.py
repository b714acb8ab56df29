"""The closing summary: what was marked, on what scale, and how far to trust it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from anchormark.assignment.assessment import Assessment, Batch
from anchormark.assignment.changes import WOULD_CHANGE
from anchormark.assignment.worklist import next_step
from anchormark.essays.collection import Collection
from anchormark.marks.advice import scheme_advice
from anchormark.marks.agreement import LEAST_AGREEMENT
from anchormark.marks.result import Result, own_flags
from anchormark.marks.standard import Standard
from anchormark.review.class_review import unlike_prompts
from anchormark.scoring.scorer import Scorer

ANOTHER_SUBJECT = (
    "This class seems to be on another subject than the model learnt, so its agreement here is not "
    "known."
)
_MOST_LISTED = 8
_MOST_CHANGES_LISTED = 30


@dataclass
class Tally:
    """Counts results as batches pass, keeping only the few that the summary names."""

    scorer: Scorer
    essays: int = 0
    sources: Counter[str] = field(default_factory=Counter)
    notes: Sequence[str] = ()
    flagged: int = 0
    urgent: list[str] = field(default_factory=list)
    """Every welfare flag. These lead the summary, however many there are."""
    unlike: set[str] = field(default_factory=set)
    listed: list[tuple[float, str]] = field(default_factory=list)

    def add(self, collection: Collection, results: Mapping[str, Sequence[Result]]) -> None:
        self.essays += len(collection.essays)
        self.notes = collection.notes
        self.unlike |= unlike_prompts(collection.essays, results, self.scorer.prompt_of)
        lines = []
        for essay, *own in zip(collection.essays, *results.values(), strict=True):
            self.sources.update(result.source for result in own)
            flags = own_flags(own)
            self.urgent += (f"{essay.id}: {f.message}." for f in flags if f.code == "welfare")
            if reasons := [f.message for f in flags if f.code not in ("welfare", WOULD_CHANGE)]:
                held = " (held)" if any(result.source == "held" for result in own) else ""
                line = f"  {essay.id}{held}: {'; '.join(reasons)}."
                lines.append((max(result.review for result in own), line))
        self.flagged += len(lines)
        self.listed = nlargest(_MOST_LISTED, self.listed + lines, key=lambda pair: pair[0])

    def counting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self.add(*batch)
            yield batch

    def lines(self) -> Iterator[str]:
        yield from self.urgent
        yield from self.notes
        yield from describe_scorer(self.scorer, self.unlike)
        counted = self.sources.total()
        subject = f"{self.essays:,} essay{'s' * (self.essays != 1)}"
        others = {"moderated": "moderated", "override": "overridden", "absent": "absent"}
        rest = (f", {n:,} {said}" for name, said in others.items() if (n := self.sources[name]))
        yield (
            f"{subject if counted == self.essays else f'{counted:,} marks on {subject}'}: "
            f"{self.sources['marker']:,} marked by you, {self.sources['model']:,} by the model, "
            f"{self.sources['held']:,} held for a person{''.join(rest)}."
        )
        if self.listed:
            yield "Look at these first:"
            yield from (line for _, line in self.listed)
        if self.flagged > len(self.listed):
            yield f"  and {self.flagged - len(self.listed):,} more: see the column flags."


def describe_next_steps(assessment: Assessment) -> Iterator[str]:
    """Whether to mark more, where that is not already why every mark is held."""
    several = len(prompts := assessment.collection.by_prompt()) > 1
    for prompt, essays in prompts.items():
        standards = list(assessment.standards(prompt).values())
        left = any(essay.id not in assessment.record.marked for essay in essays)
        if left and all(standard and not standard.doubt for standard in standards):
            yield f"Prompt {prompt}: " * several + next_step(assessment, len(essays), prompt)
    if not assessment.record.setup.points and (said := scheme_advice(assessment.scorer.standards)):
        yield said


def describe_changes(assessment: Assessment) -> Iterator[str]:
    changes, several = assessment.changes, len(assessment.results) > 1
    yield f"Later evidence would change {len(changes):,} of the marks that were kept:"
    for change in changes[:_MOST_CHANGES_LISTED]:
        was, now = ("held" if m is None else m for m in (change.given, change.proposed.mark))
        yield f"  {change.essay}{f', {change.trait}' * several}: {was} to {now}"
    if (more := len(changes) - _MOST_CHANGES_LISTED) > 0:
        yield f"  and {more:,} more: see the column flags."


def describe_scorer(scorer: Scorer, unlike: Container[str] = ()) -> Iterator[str]:
    """`unlike` are the prompts on which the class is on another subject than the model learnt."""
    for standard in scorer.standards:
        names = [f"prompt {standard.prompt}"] * bool(standard.prompt)
        names += [standard.trait] * (len(scorer.traits) > 1)
        if names:
            yield f"For {', '.join(names)}:"
        lines = _describe(standard, standard.prompt in unlike)
        yield from ("  " * bool(names) + line for line in lines)
    yield scorer.welfare_check.description


def _describe(standard: Standard, unlike: bool) -> Iterator[str]:
    scale, agreement = standard.scale, standard.agreement
    if scale:
        origin = "inferred from the marks" if scale.inferred else "as stated"
        step = "" if scale.labels else f" in steps of {scale.step:g}"
        yield f"Scale: {scale.mark(0)} to {scale.mark(scale.levels - 1)}{step} ({origin})."
    if unlike:
        yield ANOTHER_SUBJECT
    elif agreement:
        yield (
            f"Agreement with your marks: QWK {agreement.qwk:.2f} (90% interval {agreement.low:.2f} "
            f"to {agreement.high:.2f}), by {agreement.checked_by} on {agreement.essays:,} essays."
        )
    if standard.doubt:
        yield f"{'Every model mark is held. ' * standard.doubt.holds}{standard.doubt.message}."
    elif standard.draft:
        yield "The model has few examples, so its marks are drafts until you have checked them."
    elif agreement and not unlike and round(agreement.qwk, 2) < LEAST_AGREEMENT:
        yield (
            f"That is below the {LEAST_AGREEMENT:.2f} usually asked of an automated scorer: check "
            "the model's marks before you rely on them."
        )
