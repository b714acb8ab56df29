"""The class report: the distribution, the review list and a printable page for each essay."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result, own_flags
from anchormark.outputs.explanation_text import REASONS_LIMITS, likely_range, sections
from anchormark.outputs.html import render, write_text
from anchormark.outputs.plots import Chart, mark_bars
from anchormark.outputs.summary import describe_scorer
from anchormark.review import welfare
from anchormark.review.class_review import REVIEW_OF, Results
from anchormark.scoring.scorer import Scorer

_SHARE_WORTH_A_LOOK = 0.2
# These flags' messages speak to the marker, and may name a file.
_TO_STUDENT = {
    "unreadable": "The file could not be read, or it is unclear which file to mark",
    "beyond-marks": "It lies beyond the essays that were marked, so the model cannot place it",
}


@dataclass(frozen=True)
class _Row:
    number: int
    essay: Essay
    explanations: dict[str, Explanation]

    @property
    def name(self) -> str:
        """An LMS's id means nothing to a reader, so the first alias goes with it."""
        essay = self.essay
        return f"{essay.aliases[0]} ({essay.id})" if essay.lms and essay.aliases else essay.id

    @property
    def results(self) -> list[Result]:
        return [explanation.result for explanation in self.explanations.values()]

    @property
    def flags(self) -> tuple[Flag, ...]:
        return own_flags(self.results)

    @property
    def urgent(self) -> bool:
        return any(flag.code == "welfare" for flag in self.flags)

    @property
    def why_review(self) -> str:
        said = " ".join(f"{flag.message}." for flag in self.flags)
        return said or "The model is less sure of this mark than of most."

    @property
    def student_notes(self) -> list[str]:
        """Nothing from the pass across the class: it is private, and may name another student."""
        return [_TO_STUDENT.get(f.code, f.message) for f in self.flags if f.code not in REVIEW_OF]

    @property
    def has_reasons(self) -> bool:
        return any(each.reasons or each.strengths for each in self.explanations.values())


def class_report(collection: Collection, scorer: Scorer, results: Results | None = None) -> str:
    """One self-contained HTML page. `results` are `scorer.review`'s, which is run if absent."""
    results = results or scorer.review(collection)
    explained = scorer.explain_all(collection, results)
    rows = [
        _Row(at + 1, essay, {trait: own[at] for trait, own in explained.items()})
        for at, essay in enumerate(collection.essays)
    ]
    return render(
        "class_report.html",
        name=collection.name,
        traits=list(results),
        rows=rows,
        sources=Counter(result.source for row in rows for result in row.results),
        summary=list(describe_scorer(scorer)),
        to_review=_to_review(rows),
        distributions=list(_distributions(rows, scorer)),
        welfare_limits=welfare.LIMITS,
        reasons_limits=REASONS_LIMITS,
        sections=sections,
        origin=_origin,
        student_origin=_student_origin,
    )


def write_class_report(
    path: Path, collection: Collection, scorer: Scorer, results: Results | None = None
) -> None:
    """Write `class_report`, readable only by its owner."""
    write_text(path, class_report(collection, scorer, results))


def _to_review(rows: Sequence[_Row]) -> list[_Row]:
    """Every flagged essay, and the fifth of the model's other marks most worth a second look."""
    ranked = sorted(rows, key=lambda row: -max(result.review for result in row.results))
    others = [
        row.number
        for row in ranked
        if not row.flags and any(result.source == "model" for result in row.results)
    ]
    unsure = set(others[: math.ceil(len(others) * _SHARE_WORTH_A_LOOK)])
    return [row for row in ranked if row.flags or row.number in unsure]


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
            result = row.explanations[standard.trait].result
            position = scale.position(result.mark, between_steps=True)
            if position is None and isinstance(result.mark, int | float):
                position = scale.position_of_value(result.mark)  # Past an inferred scale's end.
            if position is not None:
                series[result.source].append(position)
        title = ", ".join(
            filter(None, [standard.prompt, standard.trait * (len(scorer.traits) > 1)])
        )
        named = {"Marked by the model": series["model"], "Marked by you": series["marker"]}
        yield title, mark_bars(scale, named)


def _origin(result: Result) -> str:
    if result.source == "marker":
        return "yours"
    return "model" if result.low == result.high else f"model, {likely_range(result)}"


def _student_origin(result: Result) -> str:
    if result.source == "held":
        return "A person needs to read this essay before it has a mark."
    if result.source == "marker":
        return "Your marker gave this mark."
    return (
        "A computer model gave this mark by comparing the essay with ones that your marker "
        f"marked. Their own mark would most likely be {likely_range(result)}. You may ask them to "
        "check it."
    )
