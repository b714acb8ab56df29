"""How an assignment's markers differ, and every essay's mark on one standard."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.assignment.observations import Moderated
from anchormark.assignment.record import COMMON_ESSAYS, Record
from anchormark.essays.scale import Mark, Scale
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard
from anchormark.methods.protocol import Markers, Rating
from anchormark.review.moderation import adjustments, moderated
from anchormark.review.sampling import spread_sample
from anchormark.scoring.scorer import Scorer

_MOST_DISPUTES = 8
_LEAST_DISPUTE = 1.5


@dataclass(frozen=True)
class Severity:
    """Figures are in marks, or in grades on a scale of labels. Above 0 is harsh."""

    marker: str
    essays: int
    marks_below: float
    margin: float
    """The truth is within this of `marks_below` about 19 times in 20."""
    scatter: float
    """How far their marks usually fall from their own standard."""

    @property
    def verdict(self) -> str:
        if abs(self.marks_below) <= self.margin:
            return "cannot tell"
        return "harsh" if self.marks_below > 0 else "generous"


@dataclass(frozen=True)
class Dispute:
    essay: str
    marks: Mapping[str, Mark]
    """By marker."""
    expected: Mark
    """From the model, without this essay's marks."""
    steps: float


@dataclass(frozen=True)
class Comparison:
    """The markers of one prompt and trait."""

    prompt: str
    trait: str
    severities: Sequence[Severity]
    disputes: Sequence[Dispute]
    """Where markers differ most from each other or, their severity apart, from the model."""
    to_mark_in_common: Sequence[str]
    """Essays that everyone should mark, to settle what the texts cannot."""


@dataclass(frozen=True)
class Moderation:
    marks: Mapping[str, Sequence[Mark | None]]
    """For each trait, every essay's mark on the markers' mean standard, or on the lead's."""
    comparisons: Sequence[Comparison]

    def applied(self, record: Record, results: Mapping[str, Sequence[Result]]) -> list[Moderated]:
        """Added to the record as one step, these put every essay on that standard."""
        return [
            Moderated(id, trait, mark)
            for trait, marks in self.marks.items()
            for id, mark, result in zip(record.essays, marks, results[trait], strict=True)
            if mark is not None and mark != result.mark
        ]


def moderate(record: Record, scorer: Scorer, results: Mapping[str, Sequence[Result]]) -> Moderation:
    """`results` are the model's present ones, and people's own."""
    lead = record.setup.lead
    marks = {trait: [result.mark for result in own] for trait, own in results.items()}
    comparisons = []
    for task, standard in enumerate(scorer.standards):
        scale, markers = standard.scale, scorer.markers[task] if scorer.markers else None
        if not (scale and markers):
            continue
        own, trait = results[standard.trait], standard.trait
        rows = [r for r, e in enumerate(record.collection.essays) if e.prompt == standard.prompt]
        estimates = np.full(len(own), np.nan)
        for row in rows:
            if (estimate := own[row].estimate) is not None:
                estimates[row] = scale.position_of_value(estimate)
        ratings = list(_ratings(record, rows, trait, scale))
        by_marker, of_the_model = adjustments(markers, lead)
        counted = [rating for rating in ratings if rating.marker not in record.outsiders]
        positions = moderated(counted, np.nan_to_num(estimates), by_marker)
        for row in rows:
            if own[row].source == "model":
                marks[trait][row] = scale.mark(estimates[row] + of_the_model)
            elif own[row].source == "marker" and row in positions:
                unmoved = positions[row] == scale.position(own[row].mark, between_steps=True)
                marks[trait][row] = own[row].mark if unmoved else scale.mark(positions[row])
            elif own[row].source == "marker" and of_the_model:  # The model's own, accepted.
                marks[trait][row] = scale.mark((scale.position(own[row].mark) or 0) + of_the_model)
        ids = list(record.essays)
        placed = [
            row for row in rows if own[row].mark is not None and own[row].estimate is not None
        ]
        ranked = [ids[row] for row in sorted(placed, key=lambda row: (estimates[row], ids[row]))]
        comparisons.append(
            Comparison(
                standard.prompt,
                trait,
                _severities(markers, ratings, scale),
                _disputes(ids, ratings, standard, scale),
                [id for id in ids if id in record.common] or spread_sample(ranked, COMMON_ESSAYS),
            )
        )
    return Moderation(marks, comparisons)


def _ratings(record: Record, rows: list[int], trait: str, scale: Scale) -> Iterator[Rating]:
    essays = list(record.essays.values())
    for row in rows:
        for marking in essays[row].markings.values():
            position = scale.position(marking.mark, between_steps=True)
            if marking.trait == trait and marking.sight != "accepted" and position is not None:
                yield Rating(row, marking.marker, position)


def _severities(markers: Markers, ratings: Sequence[Rating], scale: Scale) -> list[Severity]:
    counts = Counter(rating.marker for rating in ratings)
    figures = np.column_stack([markers.severity, markers.margins, markers.scatter]) * scale.step
    return [
        Severity(name, counts[name], *own)
        for name, own in zip(markers.names, figures.tolist(), strict=True)
    ]


def _disputes(
    ids: Sequence[str], ratings: Sequence[Rating], standard: Standard, scale: Scale
) -> list[Dispute]:
    given: dict[str, dict[str, float]] = {}
    for row, marker, position in ratings:
        given.setdefault(ids[row], {})[marker] = position
    disputes = []
    for anchor in standard.anchors:
        if anchor.id in given and anchor.held_out is not None:
            own = given[anchor.id]
            expected = min(max(anchor.held_out, 0), scale.levels - 1)
            steps = max(max(own.values()) - min(own.values()), abs(anchor.position - expected))
            marks = {marker: scale.mark(position) for marker, position in own.items()}
            disputes.append(Dispute(anchor.id, marks, scale.mark(expected), steps))
    disputes.sort(key=lambda dispute: (-dispute.steps, dispute.essay))
    return [each for each in disputes[:_MOST_DISPUTES] if each.steps >= _LEAST_DISPUTE]
