"""An evaluation as one self-contained web page."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anchormark import __version__
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Mark, Scale
from anchormark.evaluation import standards
from anchormark.evaluation.assessment import Evaluation, Section
from anchormark.evaluation.fairness import SMALL_GROUP, Fairness
from anchormark.evaluation.figures import Figure, Interval, Undefined
from anchormark.evaluation.learning_curve import Curve
from anchormark.evaluation.systems import System
from anchormark.marks.agreement import LEAST_AGREEMENT
from anchormark.outputs import evaluation_text, plots
from anchormark.outputs.html import render, write_text

_SHADES = 5


@dataclass(frozen=True)
class _Matrix:
    labels: list[str]
    counts: list[list[int]]
    """A row for each band of marks, and a column for each band of scores."""

    def shade(self, count: int) -> int:
        return math.ceil(_SHADES * count / max(map(max, self.counts)))


def evaluation_report(evaluation: Evaluation) -> str:
    return render(
        "evaluation_report.html",
        evaluation=evaluation,
        version=__version__,
        text=evaluation_text,
        small_group=SMALL_GROUP,
        known=lambda value: not isinstance(value, Undefined),
        whys=_whys,
        matrix=_matrix,
        qwk_chart=_qwk_chart,
        marks_chart=_marks_chart,
        groups_chart=_groups_chart,
        curve_chart=_curve_chart,
    )


def output_paths(path: Path) -> list[Path]:
    """A page has its figures in a JSON file beside it."""
    if path.suffix.lower() not in (".html", ".htm", ".json"):
        raise AnchormarkError(
            f"Cannot tell which format {path} should have. End it in .html or .json."
        )
    return [path] if path.suffix.lower() == ".json" else [path, path.with_suffix(".json")]


def write_evaluation(evaluation: Evaluation, path: Path) -> None:
    for each in output_paths(path):
        as_json = each.suffix.lower() == ".json"
        written = evaluation_text.evaluation_json if as_json else evaluation_report
        write_text(each, written(evaluation))


def _whys(figures: list[object]) -> list[str]:
    return list(dict.fromkeys(each.why for each in figures if isinstance(each, Undefined)))


def _level(mark: Mark, scale: Scale) -> int:
    return int(scale.position(mark) or 0)


def _matrix(system: System, scale: Scale) -> _Matrix:
    size, labels = plots.bands(scale)
    counts = [[0] * len(labels) for _ in labels]
    for cell in system.confusion:
        counts[_level(cell.mark, scale) // size][_level(cell.score, scale) // size] += cell.essays
    return _Matrix(labels, counts)


def _marks_chart(system: System, scale: Scale) -> plots.Chart:
    given, marked = [], []
    for cell in system.confusion:
        given += [_level(cell.score, scale)] * cell.essays
        marked += [_level(cell.mark, scale)] * cell.essays
    return plots.mark_bars(scale, {f"Given by {system.name}": given, "Given by people": marked})


def _row(
    label: str, value: Figure, interval: Interval | Undefined, faint: bool
) -> Iterator[tuple[str, float, float, float, bool]]:
    if not isinstance(value, Undefined):
        ends = interval if isinstance(interval, Interval) else Interval(value, value)
        yield label, value, ends.low, ends.high, faint


def _qwk_chart(section: Section) -> plots.Chart | None:
    rows = [r for s in section.systems for r in _row(s.name, s.rounded.qwk, s.qwk_interval, False)]
    if not isinstance(section.raters, Undefined):
        rows += _row("second rater", section.raters.qwk, Undefined("not drawn"), True)
    allowed = (LEAST_AGREEMENT, 1)
    return plots.intervals("QWK, with its 95% interval", rows, allowed) if rows else None


def _groups_chart(fairness: Fairness) -> plots.Chart | None:
    rows = [
        row
        for group in fairness.groups
        # A tiny group's interval is so wide that it would squash the rest.
        if group.essays >= standards.TINY_GROUP
        for row in _row(group.name, group.difference, group.interval, group.small)
    ]
    title = "Standardised difference (left: harsher than people; right: more generous)"
    limit = standards.MOST_GROUP_DIFFERENCE
    return plots.intervals(title, rows, (-limit, limit)) if rows else None


def _curve_chart(curve: Curve) -> plots.Chart:
    return plots.curve([(point.marks, point.qwk) for point in curve.measured], LEAST_AGREEMENT)
