"""Writes the copy of a gradebook, so that uploading it changes only this assignment."""

from collections.abc import Mapping
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.header_names import KNOWN
from anchormark.essays.roster import Roster
from anchormark.files.atomic import replacing
from anchormark.files.delimited import read_records, with_cells
from anchormark.files.delimited_writing import unguarded, write_delimited
from anchormark.files.text import encoding_of

Changes = Mapping[int, Mapping[int, str]]
"""New cells, by row number and then by column."""
# In the order that Canvas demands.
_CANVAS_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID"),
    *("Root Account", "Section"),
)


def write_moodle(source: Path, output: Path, roster: Roster, changes: Changes) -> None:
    """Every other character stays: Moodle would take a missing comment for an erased one."""
    rows = {row.number: row.cells for row in roster.students}
    lines, encoding = [], encoding_of(source)
    for number, record in enumerate(read_records(source, KNOWN, encoding), 1):
        if number not in changes:
            lines += record.lines
        elif all(
            unguarded(now) == then for now, then in zip(record.cells, rows[number], strict=False)
        ):
            lines.append(with_cells(record, changes[number]))
        else:
            raise AnchormarkError(
                f"{source} changed while the essays were being marked. Run this again."
            )
    with replacing(output) as draft:
        # Only a comment, which is HTML, can have a letter that the encoding lacks.
        draft.write_text("".join(lines), encoding, "xmlcharrefreplace", newline="")


def write_canvas(output: Path, roster: Roster, column: int, changes: Changes) -> None:
    """Other assignments' columns would undo the grades that were entered since the export."""
    headers = roster.table.headers
    identity = [headers.index(header) for header in _CANVAS_IDENTITY if header in headers]
    rows = [
        [
            *(row.cells[at] for at in identity),
            changes.get(row.number, {}).get(column, row.cells[column]),
        ]
        for row in (roster.points_possible, *roster.students)
        if row
    ]
    with replacing(output) as draft:
        write_delimited(draft, [[headers[at] for at in (*identity, column)], *rows])
