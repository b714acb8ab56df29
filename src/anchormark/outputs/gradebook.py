"""Decides which grades go into a copy of a Moodle worksheet or a Canvas gradebook."""

import html
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Pairing
from anchormark.essays.header_names import KNOWN
from anchormark.essays.matching import Pairs, match
from anchormark.essays.moodle_worksheet import Worksheet
from anchormark.essays.no_mark import read_mark
from anchormark.essays.roster import Roster
from anchormark.essays.scale import Mark, Scale, read_number
from anchormark.files.atomic import check_writable
from anchormark.files.rows import listed, quoted
from anchormark.files.tables import read_table
from anchormark.marks.result import Result
from anchormark.outputs.gradebook_copy import write_canvas, write_moodle
from anchormark.outputs.grades import Conversion, Grading

_MOST_LEVELS_SHOWN = 21
_HIDDEN = "N/A"


@dataclass(frozen=True)
class Gradebook:
    """A gradebook that has been checked and can be filled."""

    path: Path
    output: Path
    roster: Roster
    column: int
    conversion: Conversion
    id_column: str | None = None


class Difference(NamedTuple):
    """A student for whom the gradebook already has another grade."""

    essay: str
    student: str
    there: str
    ours: str
    replaced: bool


@dataclass(frozen=True)
class GradebookReport:
    output: Path
    column: str
    conversion: tuple[str, ...]
    """Such as `11 out of 20 is 55 out of 100`, best first."""
    filled: tuple[str, ...]
    kept: tuple[str, ...]
    """Students who have the same grade already, are excused, or whose grade is locked."""
    held: tuple[str, ...]
    students_without_essay: tuple[str, ...]
    essays_without_student: tuple[str, ...]
    differences: tuple[Difference, ...]
    pairing: Pairing
    commented: tuple[str, ...] = ()

    def __str__(self) -> str:
        groups = {
            "Left as they were (the same grade, excused or locked)": self.kept,
            "Held or absent, so given no grade": self.held,
            "In the gradebook but with no essay": self.students_without_essay,
            "Essays with no row in the gradebook": self.essays_without_student,
        }
        grades = "1 grade" if len(self.filled) == 1 else f"{len(self.filled):,} grades"
        lines = [f"Wrote {grades} to the column {quoted(self.column)} of {self.output}."]
        lines += [f"  {line}" for line in self.conversion]
        lines += [f"{heading}: {listed(names)}." for heading, names in groups.items() if names]
        for replaced, heading in ((True, "Replaced"), (False, "Different there, and left")):
            if own := [each for each in self.differences if each.replaced == replaced]:
                lines.append(f"{heading}:")
                lines += [f"  {d.student}: {d.there} in the gradebook, {d.ours} here" for d in own]
        if self.commented:
            lines.append(
                f"Feedback comments were written for {len(self.commented):,} of the students."
            )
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
            "the best possible. A saved model must have been fitted with it.",
            setting="scale",
        )
    roster = Roster.of(read_table(path, KNOWN)) if path.suffix.lower() == ".csv" else None
    if roster and roster.lms == "Canvas":
        at = roster.assignment(column, "gradebook_column")
        grading = _canvas_grading(roster, at, scale)
    elif roster and roster.worksheet:
        at = roster.worksheet.grade
        grading = _moodle_grading(roster, roster.worksheet, column)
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
    gradebook: Gradebook,
    collection: Collection,
    results: Sequence[Result],
    replace: Container[str] = (),
    pairs: Pairs | None = None,
    comments: Mapping[str, str] | None = None,
) -> GradebookReport:
    """Write the copy. `results` are in the order of the collection's essays.

    A different grade is written over only for the essay ids in `replace`. `pairs`
    overrule the pairing. `comments`, by essay id, fill a Moodle worksheet's empty feedback cells.
    """
    roster, conversion, worksheet = (
        gradebook.roster,
        gradebook.conversion,
        gradebook.roster.worksheet,
    )
    matching = match(collection, roster, gradebook.id_column, "gradebook_id", chosen=pairs)
    changes: dict[int, dict[int, str]] = {}
    filled, kept, held, commented = (list[str]() for _ in range(4))
    differences, marks = [], set()
    feedback = worksheet.feedback if worksheet else None
    for essay, result in zip(collection.essays, results, strict=True):
        if not (row := matching.rows.get(essay.id)):
            continue
        student, typed = roster.label(row, matching.column), row.cells[gradebook.column].strip()
        there, excused = read_mark(typed, conversion.grading.labels)
        if excused or (worksheet.is_locked(row) if worksheet else typed == _HIDDEN):
            kept.append(student)
            continue
        if result.mark is None or result.source == "held":
            (kept if there else held).append(student)
            continue
        ours = conversion.grade(result.mark)
        if there and conversion.grading.same(there, ours):
            kept.append(student)
        elif there:
            differences.append(Difference(essay.id, student, there, ours, essay.id in replace))
        if not there or (essay.id in replace and not conversion.grading.same(there, ours)):
            changes[row.number] = {gradebook.column: ours}
            marks.add(result.mark)
            filled.append(student)
        comment = (comments or {}).get(essay.id, "").strip()
        if comment and feedback is not None and not row.cells[feedback].strip():
            # Moodle shows the cell as HTML.
            as_html = html.escape(comment, quote=False).replace("\n", "<br>")
            changes.setdefault(row.number, {})[feedback] = f"<p>{as_html}</p>"
            commented.append(student)
    if worksheet:
        write_moodle(gradebook.path, gradebook.output, roster, changes)
    else:
        write_canvas(gradebook.output, roster, gradebook.column, changes)
    essays, students = matching.left_over(collection, roster)
    return GradebookReport(
        gradebook.output,
        roster.table.headers[gradebook.column],
        conversion.described(_marks_to_show(conversion.scale, marks)),
        tuple(filled),
        tuple(kept),
        tuple(held),
        tuple(students),
        tuple(essays),
        tuple(differences),
        matching.pairing(collection, roster),
        tuple(commented),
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
    if given == {_HIDDEN}:
        raise AnchormarkError(
            f"{where} has {_HIDDEN} for everyone. Canvas hides an anonymous assignment's grades, "
            "and takes none from a file, until they are posted. Turn off anonymous grading or post "
            "the grades, and export the gradebook again."
        )
    letters = [grade for grade in given if not read_number(grade) and read_mark(grade)[0]]
    same = letters and all(scale.position(letter) is not None for letter in letters)
    return Grading(where, maximum[0], scale.labels if same else tuple(letters), _sign(points))


def _moodle_grading(roster: Roster, worksheet: Worksheet, column: str | None) -> Grading:
    table = roster.table
    if column is not None and table.find(column) != worksheet.grade:
        header = table.headers[worksheet.grade]
        raise AnchormarkError(
            f"Moodle reads grades only from the column {quoted(header)} of {table.name}.",
            setting="gradebook_column",
            value=header,
        )
    top = roster.students[0].cells[worksheet.maximum].strip()
    if maximum := read_number(top):
        return Grading(
            table.name, maximum[0], (), _sign(top), min(2, len(re.sub(r"^\d+[.,]?", "", top)))
        )
    return Grading(table.name, None, tuple(label.strip() for label in re.split("[\n,]", top)))


def _sign(number: str) -> str:
    return "," if "," in number else "."


def _marks_to_show(scale: Scale, given: set[Mark]) -> list[Mark]:
    if scale.levels <= _MOST_LEVELS_SHOWN:
        given = given | {scale.mark(level) for level in range(scale.levels)}
    return sorted(given, key=lambda mark: -(scale.position(mark, between_steps=True) or 0))
