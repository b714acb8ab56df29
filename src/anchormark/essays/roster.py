"""A table with one row per student: a list of marks, a Moodle worksheet or a Canvas gradebook."""

import re
from dataclasses import dataclass

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.columns import UnclearColumnError
from anchormark.essays.moodle_worksheet import Worksheet, identifier_column, worksheet
from anchormark.files.rows import Row, Table, listed, plain, quoted

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


@dataclass(frozen=True)
class Roster:
    table: Table
    students: tuple[Row, ...]
    lms: str = ""
    points_possible: Row | None = None
    """Canvas's row of each assignment's maximum."""
    identifier: int | None = None
    """The place of the LMS's own number for each student."""
    worksheet: Worksheet | None = None

    @classmethod
    def of(cls, table: Table) -> "Roster":
        rows = tuple(table.rows)
        if not rows:
            raise AnchormarkError(f"{table.name} has a header but no rows. Add one per student.")
        headers = table.headers
        has_assignment = any(map(_CANVAS_ASSIGNMENT.fullmatch, headers))
        if has_assignment and "ID" in headers and "Section" in headers:
            # Its posting policy and its points have no ID. The points come last.
            id_ = headers.index("ID")
            above = [row for row in rows[:3] if not row.cells[id_].strip()]
            students = tuple(row for row in rows if row.cells[id_].strip())
            return cls(table, students, "Canvas", above[-1] if above else None, id_)
        students = tuple(row for row in rows if not _is_summary(row)) or rows
        # A teacher's own totals may stand under the worksheet with no label.
        last = max((at for at, row in enumerate(students) if row.cells[0].strip()), default=-1)
        for own in (students, students[: last + 1] or students):
            if (at := identifier_column(headers, own)) is not None:
                columns = worksheet(headers, own, at)
                if columns or plain(own[0].cells[at]).startswith("particip"):
                    return cls(table, own, "Moodle", None, at, columns)
        return cls(table, students)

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

    def person(self, row: Row) -> str:
        return names.person_in(dict(zip(self.table.headers, row.cells, strict=True)))

    def label(self, row: Row, key_column: int) -> str:
        """A student as the teacher would look for them."""
        person = self.person(row)
        key = row.cells[key_column].strip() or f"row {row.number}"
        return f"{person} ({key})" if person and person != key else key


def _is_summary(row: Row) -> bool:
    """`Class average` and figures, with nothing else."""
    words = [plain(cell) for cell in row.cells if any(map(str.isalpha, cell))]
    return bool(words) and names.SUMMARY.issuperset(words)
