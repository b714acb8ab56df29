"""The moderation report: each marker's severity, and the essays that are worth a second reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.moderation import Comparison, Severity
from anchormark.errors import AnchormarkError
from anchormark.outputs.html import render

UNNAMED = "Unnamed marker"
_LEFT, _RIGHT, _ROW = 150, 580, 30


@dataclass(frozen=True)
class Interval:
    """One marker's row of the plot, in its own units."""

    severity: Severity
    y: float
    low: float
    middle: float
    high: float


@dataclass(frozen=True)
class SeverityPlot:
    intervals: Sequence[Interval]
    reach: float
    """The marks from the middle to either edge."""
    left: float = _LEFT
    right: float = _RIGHT

    @property
    def foot(self) -> float:
        return _ROW * len(self.intervals) + 10

    @classmethod
    def of(cls, severities: Sequence[Severity]) -> "SeverityPlot":
        reach = float(f"{1.15 * max(abs(s.marks_below) + s.margin for s in severities):.2g}") or 1

        def x(marks_below: float) -> float:
            return round((_LEFT + _RIGHT - marks_below / reach * (_RIGHT - _LEFT)) / 2, 1)

        intervals = [
            Interval(
                s, _ROW * row + 20, *(x(s.marks_below + s.margin * side) for side in (1, 0, -1))
            )
            for row, s in enumerate(severities)
        ]
        return cls(intervals, reach)


def moderation_context(assessment: Assessment) -> dict[str, object]:
    """What the template `moderation.html` needs, in the report and in the browser."""
    if not (moderation := assessment.moderation):
        raise AnchormarkError("Moderation needs to know who gave each mark.", "marker")
    return {
        "assessment": assessment,
        "comparisons": [(c, SeverityPlot.of(c.severities)) for c in moderation.comparisons],
        "moves": len(moderation.applied(assessment.record, assessment.results)),
        "unnamed": UNNAMED,
        "subject": _subject,
    }


def moderation_report(assessment: Assessment) -> str:
    return render("moderation_report.html", **moderation_context(assessment))


def describe_moderation(assessment: Assessment) -> Iterator[str]:
    if not (moderation := assessment.moderation):
        return
    for comparison in moderation.comparisons:
        about = _subject(assessment, comparison)
        yield f"Markers{f' ({about})' * bool(about)}, against their mean:"
        for each in comparison.severities:
            low, high = (-each.marks_below + side * each.margin for side in (-1, 1))
            yield (
                f"  {each.marker or UNNAMED}: {each.verdict}, {-each.marks_below:+z.1f} "
                f"({low:+z.1f} to {high:+z.1f}) from {each.essays:,} essays."
            )


def _subject(assessment: Assessment, comparison: Comparison) -> str:
    names = [f"prompt {comparison.prompt}"] * bool(comparison.prompt)
    return ", ".join([*names, *[comparison.trait] * (len(assessment.results) > 1)])
