"""Fills in a copy of a Moodle worksheet or a Canvas gradebook, and changes nothing else in it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.header_names import KNOWN
from anchormark.essays.matching import match
from anchormark.essays.no_mark import read_mark
from anchormark.essays.roster import Roster
from anchormark.essays.scale import Mark, Scale, read_number
from anchormark.files.atomic import check_writable, replacing
from anchormark.files.delimited import read_records, with_cell
from anchormark.files.rows import Row, listed, plain, quoted
from anchormark.files.tables import read_table
from anchormark.files.text import encoding_of
from anchormark.marks.result import Result
from anchormark.outputs.grades import Conversion, Grading

_NO = frozenset(["no", "nein", "non", "nao", "nee", "nie", "nej", "ne", "нет", "否"])
_MOST_LEVELS_SHOWN = 21


@dataclass(frozen=True)
class Gradebook:
    """A gradebook that has been checked and can be filled."""

    path: Path
    output: Path
    roster: Roster
    column: int
    conversion: Conversion
    id_column: str | None = None


@dataclass(frozen=True)
class GradebookReport:
    output: Path
    column: str
    conversion: tuple[str, ...]
    """Such as `11 out of 20 is 55 out of 100`, best first."""
    filled: tuple[str, ...]
    kept: tuple[str, ...]
    """Students who have a grade already, are excused, or whose grade is locked."""
    held: tuple[str, ...]
    students_without_essay: tuple[str, ...]
    essays_without_student: tuple[str, ...]

    def __str__(self) -> str:
        groups = {
            "Left as they were (graded, excused or locked)": self.kept,
            "Held, so given no grade": self.held,
            "In the gradebook but with no essay": self.students_without_essay,
            "Essays with no row in the gradebook": self.essays_without_student,
        }
        grades = "1 grade" if len(self.filled) == 1 else f"{len(self.filled):,} grades"
        lines = [f"Wrote {grades} to the column {quoted(self.column)} of {self.output}."]
        lines += [f"  {line}" for line in self.conversion]
        lines += [f"{heading}: {listed(names)}." for heading, names in groups.items() if names]
        return "\n".join(lines)


def check_gradebook(
    path: Path,
    output: Path,
    scale: Scale | None,
    column: str | None = None,
    grade_map: Mapping[str, str] | None = None,
    id_column: str | None = None,
) -> Gradebook:
    """Refuse, before any long work, a gradebook that could not be filled."""
    if scale is None or scale.inferred:
        raise AnchormarkError(
            "Filling a gradebook needs the scale stated, because the best mark so far may not be "
            "the best possible. Give it with --scale, such as --scale 0:20. For a saved model, "
            "give it to `anchormark fit`."
        )
    roster = Roster.of(read_table(path, KNOWN)) if path.suffix.lower() == ".csv" else None
    if roster and roster.lms == "Canvas":
        at = roster.assignment(column, "gradebook_column")
        grading = _canvas_grading(roster, at, scale)
    elif roster and roster.moodle_grade is not None:
        at = roster.moodle_grade
        grading = _moodle_grading(roster, at, column)
    else:
        raise AnchormarkError(
            f"{path.name} is neither a Moodle grading worksheet nor a Canvas gradebook export. "
            "Download the .csv file again, and give it unchanged."
        )
    if output.suffix.lower() != ".csv":
        raise AnchormarkError(f"The filled gradebook is a CSV file. End the name {output} in .csv.")
    check_writable(output, [path])
    conversion = Conversion.between(scale, grading, grade_map or {})
    return Gradebook(path, output, roster, at, conversion, id_column)


def fill_gradebook(
    gradebook: Gradebook, collection: Collection, results: Sequence[Result]
) -> GradebookReport:
    """Write the copy. `results` are in the order of the collection's essays."""
    roster = gradebook.roster
    matching = match(collection, roster, gradebook.id_column, "gradebook_id")
    marks: dict[int, Mark] = {}
    filled, kept, held = [], [], []
    for essay, result in zip(collection.essays, results, strict=True):
        if row := matching.rows.get(essay.id):
            student = roster.label(row, matching.column)
            if row.cells[gradebook.column].strip() or _is_locked(roster, row):
                kept.append(student)
            elif result.mark is None or result.source == "held":
                held.append(student)
            else:
                marks[row.number] = result.mark
                filled.append(student)
    conversion = gradebook.conversion
    _write_copy(gradebook, {number: conversion.grade(mark) for number, mark in marks.items()})
    essays, students = matching.left_over(collection, roster)
    return GradebookReport(
        gradebook.output,
        roster.table.headers[gradebook.column],
        tuple(map(conversion.describe, _marks_to_show(conversion.scale, set(marks.values())))),
        *map(tuple, (filled, kept, held, students, essays)),
    )


def _canvas_grading(roster: Roster, at: int, scale: Scale) -> Grading:
    where = f"{roster.table.name}, column {quoted(roster.table.headers[at])}"
    points = roster.points_possible.cells[at].strip() if roster.points_possible else ""
    maximum = read_number(points)
    if not maximum:
        raise AnchormarkError(
            f"{where} has no Points Possible. Export the gradebook again, and give it unchanged."
        )
    # The export does not state its letters. Those already given show whether they are the marker's.
    given = {row.cells[at].strip() for row in roster.students}
    letters = [grade for grade in given if not read_number(grade) and read_mark(grade)[0]]
    same = letters and all(scale.position(letter) is not None for letter in letters)
    return Grading(where, maximum[0], scale.labels if same else tuple(letters), _sign(points))


def _moodle_grading(roster: Roster, at: int, column: str | None) -> Grading:
    table = roster.table
    if column is not None and table.find(column) != at:
        raise AnchormarkError(
            f"Moodle reads grades only from the column {quoted(table.headers[at])} of "
            f"{table.name}. Leave out --gradebook-column."
        )
    top = roster.students[0].cells[at + 1].strip()
    if maximum := read_number(top):
        return Grading(table.name, maximum[0], (), _sign(top))
    return Grading(table.name, None, tuple(label.strip() for label in re.split("[\n,]", top)))


def _sign(number: str) -> str:
    return "," if "," in number else "."


def _is_locked(roster: Roster, row: Row) -> bool:
    """Moodle's `Grade can be changed` follows the grade and its maximum."""
    at = roster.moodle_grade
    return at is not None and plain("".join(row.cells[at + 2 : at + 3])) in _NO


def _marks_to_show(scale: Scale, given: set[Mark]) -> list[Mark]:
    if scale.levels <= _MOST_LEVELS_SHOWN:
        given = given | {scale.mark(level) for level in range(scale.levels)}
    return sorted(given, key=lambda mark: -(scale.position(mark, between_steps=True) or 0))


def _write_copy(gradebook: Gradebook, grades: Mapping[int, str]) -> None:
    records = read_records(gradebook.path, KNOWN)
    rows = {row.number: row for row in gradebook.roster.students}
    lines = []
    for number, record in enumerate(records, 1):
        if number not in grades:
            lines += record.lines
        elif all(now == then for now, then in zip(record.cells, rows[number].cells, strict=False)):
            lines.append(with_cell(record, gradebook.column, grades[number]))
        else:
            raise AnchormarkError(
                f"{gradebook.path} changed while the essays were being marked. Run this again."
            )
    with replacing(gradebook.output) as draft:
        draft.write_text("".join(lines), encoding_of(gradebook.path), newline="")
