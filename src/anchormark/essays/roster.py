"""A table with one row per student: a list of marks, a Moodle worksheet or a Canvas gradebook."""

import re
from dataclasses import dataclass

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.columns import UnclearColumnError
from anchormark.essays.scale import read_number
from anchormark.files.rows import Row, Table, listed, plain, quoted

MOODLE_IDENTIFIER = re.compile(r"(\D{3,}?) ?(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_FEWEST_WORKSHEET_COLUMNS = 5


@dataclass(frozen=True)
class Roster:
    table: Table
    students: tuple[Row, ...]
    lms: str = ""
    points_possible: Row | None = None
    """Canvas's row of each assignment's maximum."""
    moodle_grade: int | None = None
    """The place of a Moodle worksheet's grade. Its maximum or its scale comes next."""

    @classmethod
    def of(cls, table: Table) -> "Roster":
        rows = tuple(table.rows)
        if not rows:
            raise AnchormarkError(f"{table.name} has a header but no rows. Add one per student.")
        headers = table.headers
        if headers[1:2] == ("ID",) and any(map(_CANVAS_ASSIGNMENT.fullmatch, headers)):
            # Its posting policy and its points have no ID. The points come last.
            above = [row for row in rows[:3] if not row.cells[1].strip()]
            students = tuple(row for row in rows if row not in above)
            return cls(table, students, "Canvas", above[-1] if above else None)
        words = [MOODLE_IDENTIFIER.fullmatch(row.cells[0].strip()) for row in rows]
        if all(words) and len({word[1] for word in words if word}) == 1:
            grade = _moodle_grade(headers, rows)
            if grade is not None or plain(rows[0].cells[0]).startswith("particip"):
                return cls(table, rows, "Moodle", moodle_grade=grade)
        return cls(table, rows)

    def assignment(self, wanted: str | None, option: str) -> int:
        """The Canvas column that `option` named, with or without its number, or the only one."""
        titles = {
            at: match[1]
            for at, header in enumerate(self.table.headers)
            if (match := _CANVAS_ASSIGNMENT.fullmatch(header))
        }
        found = list(titles)
        if wanted is not None:
            exact = [at for at in titles if at == self.table.find(wanted)]
            found = exact or [at for at in titles if plain(titles[at]) == plain(wanted)]
        if len(found) == 1:
            return found[0]
        fault = "has several assignments" if found else f"has no assignment {quoted(wanted or '')}"
        candidates = [self.table.headers[at] for at in found or titles]
        raise UnclearColumnError(
            f"{self.table.name} {fault}. Name {listed(candidates, 'or')} with {option}.",
            "mark",
            self.table.headers,
            candidates,
        )

    def label(self, row: Row, key_column: int) -> str:
        """A student as the teacher would look for them."""
        person = names.person_in(dict(zip(self.table.headers, row.cells, strict=True)))
        key = row.cells[key_column].strip() or f"row {row.number}"
        return f"{person} ({key})" if person and person != key else key


def is_excused(cell: str) -> bool:
    return cell.strip().casefold() in ("ex", "excused")


def _moodle_grade(headers: tuple[str, ...], rows: tuple[Row, ...]) -> int | None:
    """Found by its neighbour, which is the same in every row, as headers are in any language."""
    for at in range(len(headers) - 1, 1, -1):
        tops = {row.cells[at].strip() for row in rows}
        top = tops.pop()
        if not tops and (read_number(top) or "\n" in top or plain(headers[at]) == "scale"):
            named = plain(headers[at - 1]) in names.MARK_WORDS
            if named or (len(headers) >= _FEWEST_WORKSHEET_COLUMNS and at <= len(headers) - 3):
                return at - 1
    return None
