"""Brings the marks in a separate table to their essays."""

from collections.abc import Sequence
from dataclasses import replace

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import Columns, Recogniser
from anchormark.essays.from_table import ROWS_JUDGED, columns_taken
from anchormark.essays.matching import Matching, label, match
from anchormark.essays.roster import Roster, is_excused
from anchormark.files.rows import Row, Table, listed, quoted


def with_marks(collection: Collection, table: Table, columns: Columns) -> Collection:
    roster = Roster.of(table)
    matching = match(collection, roster, columns.id, "--id")
    recogniser = _recogniser(roster, matching.column, columns)
    prompt, marks = recogniser.prompt(), recogniser.marks(needed=True)
    notes = [columns_taken(table, matching.column, None, prompt, marks), *recogniser.notes]
    _refuse_clashes(table, matching, marks)
    others = _other_columns(collection, table, matching, marks)
    blank = Row(0, [""] * len(table.headers))

    def joined(essay: Essay) -> Essay:
        row = matching.rows.get(essay.id, blank)
        return replace(
            essay,
            where=essay.where if row is blank else table.where(row),
            marks={
                table.headers[at]: recogniser.mark_in(row, at)
                if _is_markers(roster, row, at)
                else ""
                for at in marks
            },
            prompt=essay.prompt if prompt is None else row.cells[prompt].strip(),
            cells={**essay.cells, **{header: row.cells[at] for at, header in others.items()}},
        )

    notes += _left_over(collection, roster, matching)
    if unused := [
        roster.label(row, matching.column)
        for row in matching.rows.values()
        if any(not _is_markers(roster, row, at) for at in marks)
    ]:
        notes.append(f"Excused or marked by a model, so unmarked: {listed(unused, most=10)}.")
    return replace(
        collection,
        essays=tuple(map(joined, collection.essays)),
        mark_columns=tuple(table.headers[at] for at in marks),
        notes=(*collection.notes, *table.notes, *notes),
    )


def _recogniser(roster: Roster, key: int, columns: Columns) -> Recogniser:
    table, named = roster.table, columns.marks
    if roster.lms == "Canvas":
        named = tuple(table.headers[roster.assignment(name, "--mark")] for name in named or [None])
    elif roster.moodle_grade is not None:
        named = named or (table.headers[roster.moodle_grade],)
    chosen = Columns(table.headers[key], None, named, columns.prompt)
    return Recogniser(table, roster.students[:ROWS_JUDGED], chosen)


def _is_markers(roster: Roster, row: Row, at: int) -> bool:
    """An earlier run's output may be the table of marks. The model's marks are not the marker's."""
    headers = roster.table.headers
    prefix = headers[at].removesuffix("mark")
    if f"{prefix}estimate" in headers and f"{prefix}source" in headers:
        return row.cells[headers.index(f"{prefix}source")] != "model"
    return not (roster.lms == "Canvas" and is_excused(row.cells[at]))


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
