"""The class report: what to look at, the class at a glance, why each mark, and the pages."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from anchormark.assignment.assessing import assess
from anchormark.assignment.from_files import traits_of, uploaded
from anchormark.assignment.observations import Setup
from anchormark.assignment.record import Record
from anchormark.assignment.worklist import Item, to_review
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.glance import Glance
from anchormark.feedback.words import words_in
from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result, own_flags
from anchormark.outputs.explanation_text import REASONS_LIMITS, likely_range, sections
from anchormark.outputs.html import render, write_text
from anchormark.outputs.plots import Chart, mark_bars
from anchormark.outputs.summary import describe_scorer
from anchormark.review import welfare
from anchormark.scoring.scorer import Scorer

_SHARE_WORTH_A_LOOK = 0.2


@dataclass(frozen=True)
class _Row:
    number: int
    essay: Essay
    results: Mapping[str, Result]
    total: Result | None
    explanations: Mapping[str, Explanation]

    @property
    def flags(self) -> tuple[Flag, ...]:
        return own_flags(self.results.values())


def class_report(collection: Collection, scorer: Scorer) -> str:
    """One self-contained HTML page, for essays that `scorer` marks."""
    traits = tuple(scorer.traits) if len(scorer.traits) > 1 else traits_of(collection)
    record = Record().add(Setup(traits=traits), *uploaded(collection))
    return report_of(ClassFeedback(assess(record, model=scorer)))


def report_of(feedback: ClassFeedback) -> str:
    assessment = feedback.assessment
    scorer, results = assessment.scorer, assessment.results
    explained = scorer.explain_all(assessment.collection, results)
    rows = {
        id: _Row(
            at + 1,
            essay,
            assessment.results_of(id),
            assessment.total_of(id),
            {trait: own[at] for trait, own in explained.items()},
        )
        for at, (id, essay) in enumerate(feedback.essays.items())
    }
    return render(
        "class_report.html",
        name=assessment.record.setup.title or assessment.collection.name,
        feedback=feedback,
        rubric=assessment.record.setup.rubric,
        traits=list(results),
        rows=rows,
        sources=Counter(result.source for own in results.values() for result in own),
        summary=list(describe_scorer(scorer, assessment.unlike)),
        to_review=_most_pressing(to_review(assessment, assessment.record)),
        distributions=list(_distributions([*rows.values()], scorer)),
        glance=Glance.of(feedback),
        welfare_limits=welfare.LIMITS,
        reasons_limits=REASONS_LIMITS,
        sections=sections,
        origin=_origin,
        words=words_in,
    )


def write_class_report(path: Path, feedback: ClassFeedback) -> None:
    """Readable only by its owner."""
    write_text(path, report_of(feedback))


def _most_pressing(items: Sequence[Item]) -> list[Item]:
    """All that need a person, and the fifth of the other marks most worth a second look."""
    others = [item for item in items if not item.needs_person]
    unsure = others[: math.ceil(len(others) * _SHARE_WORTH_A_LOOK)]
    return [item for item in items if item.needs_person] + unsure


def _distributions(rows: Sequence[_Row], scorer: Scorer) -> Iterator[tuple[str, Chart]]:
    by_prompt = defaultdict(list)
    for row in rows:
        by_prompt[scorer.prompt_of(row.essay)].append(row)
    for standard in scorer.standards:
        scale = standard.scale
        if scale is None or standard.prompt not in by_prompt:
            continue
        series: dict[str, list[float]] = {"marker": [], "model": []}
        for row in by_prompt[standard.prompt]:
            result = row.results[standard.trait]
            position = scale.position(result.mark, between_steps=True)
            if position is None and isinstance(result.mark, int | float):
                position = scale.position_of_value(result.mark)  # Past an inferred scale's end.
            if position is not None:
                series["model" if result.source == "model" else "marker"].append(position)
        title = ", ".join(
            filter(None, [standard.prompt, standard.trait * (len(scorer.traits) > 1)])
        )
        named = {"Marked by the model": series["model"], "Marked by you": series["marker"]}
        yield title, mark_bars(scale, named)


def _origin(result: Result) -> str:
    if result.source != "model":
        return "yours" if result.source == "marker" else result.source
    return "model" if result.low == result.high else f"model, {likely_range(result)}"
