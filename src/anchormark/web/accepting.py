"""Accepting the model's marks all at once."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.observations import Marking, Observation
from anchormark.assignment.record import Record
from anchormark.assignment.stored import StoredAssignment
from anchormark.assignment.worklist import to_review
from anchormark.errors import AnchormarkError


def acceptable(assessment: Assessment, now: Record, marker: str = "") -> list[Marking]:
    """An essay that is flagged or skipped is left for her to read."""
    return [
        Marking(item.id, trait, str(result.mark), "accepted", marker, offered=result.mark)
        for item in to_review(assessment, now)
        if not item.needs_person
        for trait, result in assessment.results_of(item.id).items()
        if result.source == "model" and trait not in now.essays[item.id].marks
    ]


def fingerprint(markings: Iterable[Observation]) -> str:
    """Shows whether the marks that would be accepted are still those that her page had."""
    return hashlib.sha256(ascii(sorted(map(repr, markings))).encode()).hexdigest()


def add_as_shown(
    assignment: StoredAssignment,
    marks_of: Callable[[Assessment], Sequence[Observation]],
    shown: str,
    verb: str,
) -> None:
    """Add them all, unless they no longer have the fingerprint of those that her page showed."""

    def checked(assessment: Assessment) -> Sequence[Observation]:
        if fingerprint(marks := marks_of(assessment)) != shown:
            raise AnchormarkError(
                f"Some marks have changed since that page was made, so none was {verb}. Go back "
                "and reload it to see them."
            )
        return marks

    assignment.act_on(checked)
