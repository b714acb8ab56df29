"""A table with one row per student: a list of marks, a Moodle worksheet or a Canvas gradebook."""

import re
from dataclasses import dataclass

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.columns import UnclearColumnError
from anchormark.files.rows import Row, Table, listed, plain, quoted

_MOODLE_IDENTIFIER = re.compile(r"(\D{3,}?) ?(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_MOODLE_MAXIMUM = re.compile(r"\d+[.,]\d\d|.+\n.+", re.DOTALL)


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
        has_assignment = any(map(_CANVAS_ASSIGNMENT.fullmatch, headers))
        if has_assignment and "ID" in headers[1:3] and "Section" in headers:
            # Its posting policy and its points have no ID. The points come last.
            above = [row for row in rows[:3] if not row.cells[headers.index("ID")].strip()]
            students = tuple(row for row in rows if row not in above)
            return cls(table, students, "Canvas", above[-1] if above else None)
        words = [_MOODLE_IDENTIFIER.fullmatch(row.cells[0].strip()) for row in rows]
        if all(words) and len({word[1] for word in words if word}) == 1:
            grade = _moodle_grade(headers, rows)
            if grade is not None or plain(rows[0].cells[0]).startswith("particip"):
                return cls(table, rows, "Moodle", moodle_grade=grade)
        return cls(table, rows)

    def assignment(self, wanted: str | None, setting: str) -> int:
        """The Canvas column that `setting` named, with or without its number, or the only one."""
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
            f"{self.table.name} {fault}. Name {listed(candidates, 'or')}.",
            "mark",
            self.table.headers,
            candidates,
            setting,
        )

    def label(self, row: Row, key_column: int) -> str:
        """A student as the teacher would look for them."""
        person = names.person_in(dict(zip(self.table.headers, row.cells, strict=True)))
        key = row.cells[key_column].strip() or f"row {row.number}"
        return f"{person} ({key})" if person and person != key else key


def _moodle_grade(headers: tuple[str, ...], rows: tuple[Row, ...]) -> int | None:
    """Headers are in any language, but one maximum or scale follows, and then a yes or no."""
    for at in range(len(headers) - 1, 1, -1):
        tops = {row.cells[at].strip() for row in rows}
        answers = {"".join(row.cells[at + 1 : at + 2]) for row in rows}
        in_english = plain(headers[at]) in ("maximum grade", "scale")
        yes_or_no = len(answers) <= 2 and all(a.isalpha() and a not in "ABCDEFU" for a in answers)
        if len(tops) == 1 and (in_english or (yes_or_no and _MOODLE_MAXIMUM.fullmatch(min(tops)))):
            return at - 1
    return None
