"""Putting another text in an essay's place: a corrected file, or another that was handed in."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec

from anchormark.assignment.observations import Submission
from anchormark.assignment.stored import StoredAssignment
from anchormark.essays.collection import Essay

_NOTE = "versions"


def in_place_of(old: Essay, new: Essay) -> Essay:
    """The student stays the same, so that the gradebook still finds them."""
    cells = {**old.cells, **{key: new.cells[key] for key in ("file",) if key in new.cells}}
    parts = {name: getattr(new, name) for name in ("original", "heading", "problem", "where")}
    unmarked = replace(old, marks={}, overrides={}, ratings=(), absent=False)
    return replace(unmarked, **parts, cells=cells, versions=new.versions)


def versions_of(assignment: StoredAssignment, id: str) -> list[Essay]:
    """The files between which she may choose, where a student handed in several."""
    kept = assignment.notes.get(_NOTE, {}).get(id, [])
    return [each.essay for each in msgspec.convert(kept, list[Submission])]


def keep_versions(assignment: StoredAssignment, essays: Iterable[Essay]) -> None:
    if found := {e.id: [*map(Submission.of, e.versions)] for e in essays if e.versions}:
        assignment.note(_NOTE, {**assignment.notes.get(_NOTE, {}), **found})
