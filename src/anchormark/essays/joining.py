"""Brings the marks in a separate table to their essays."""

from collections.abc import Sequence
from dataclasses import replace

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import Columns, Recogniser
from anchormark.essays.from_table import ROWS_JUDGED, columns_taken
from anchormark.essays.header_names import label
from anchormark.essays.mark_columns import MarkColumns
from anchormark.essays.matching import Matching, match
from anchormark.essays.roster import Roster
from anchormark.files.rows import Row, Table, listed, quoted


def with_marks(collection: Collection, table: Table, columns: Columns) -> Collection:
    roster = Roster.of(table)
    matching = match(collection, roster, columns.id, several_markers=columns.marker is not None)
    recogniser = _recogniser(roster, matching.column, columns)
    prompt, mark_columns = recogniser.prompt(), MarkColumns(recogniser, need_marks=True)
    marks = list(mark_columns.marks.values())
    notes = [columns_taken(table, matching.column, None, prompt, marks), *recogniser.notes]
    _refuse_clashes(table, matching, marks)
    others = _other_columns(collection, table, matching, marks)
    blank = Row(0, [""] * len(table.headers))

    def joined(essay: Essay) -> Essay:
        row = matching.rows.get(essay.id, blank)
        essay = replace(
            essay,
            where=essay.where if row is blank else table.where(row),
            prompt=essay.prompt if prompt is None else row.cells[prompt].strip(),
            cells={**essay.cells, **{header: row.cells[at] for at, header in others.items()}},
        )
        return mark_columns.marked(essay, [row, *matching.further.get(row.number, ())])

    essays = tuple(map(joined, collection.essays))
    notes += [*_left_over(collection, roster, matching), *mark_columns.notes()]
    return replace(
        collection,
        essays=essays,
        mark_columns=mark_columns.traits,
        notes=(*collection.notes, *table.notes, *notes),
    )


def _recogniser(roster: Roster, key: int, columns: Columns) -> Recogniser:
    table, named = roster.table, columns.marks
    if roster.lms == "Canvas":
        named = tuple(table.headers[roster.assignment(name, "mark")] for name in named or [None])
    elif roster.moodle_grade is not None:
        named = named or (table.headers[roster.moodle_grade],)
    chosen = replace(columns, id=table.headers[key], text=None, marks=named)
    return Recogniser(table, roster.students[:ROWS_JUDGED], chosen)


def _refuse_clashes(table: Table, matching: Matching, marks: Sequence[int]) -> None:
    for essays, rows in matching.clashes:
        if any(row.cells[at].strip() for row in rows for at in marks):
            also = f"row {rows[1].number}" if len(rows) > 1 else ""
            fault = f"is also in {also}" if also else f"fits {listed([label(e) for e in essays])}"
            raise AnchormarkError(
                f"{table.where(rows[0])}: {quoted(rows[0].cells[matching.column])} {fault}. Give "
                "each essay one row, with its own id or file name."
            )


def _other_columns(
    collection: Collection, table: Table, matching: Matching, marks: Sequence[int]
) -> dict[int, str]:
    """The table's columns that say something new, under names that the essays do not yet use."""
    pairs = [(e, matching.rows[e.id].cells) for e in collection.essays if e.id in matching.rows]
    used = {header for essay in collection.essays for header in essay.cells}
    return {
        at: f"{header} ({table.name})" if header in used else header
        for at, header in enumerate(table.headers)
        if at not in marks
        and not (at == matching.column and all(cells[at] == essay.id for essay, cells in pairs))
        and not all(cells[at] == essay.cells.get(header) for essay, cells in pairs)
    }


def _left_over(collection: Collection, roster: Roster, matching: Matching) -> list[str]:
    essays, rows = matching.left_over(collection, roster)
    return [
        f"{heading}: {listed(names)}."
        for heading, names in (
            (f"In {roster.table.name} but with no essay", rows),
            (f"Not in {roster.table.name}, so unmarked", essays),
        )
        if names
    ]
