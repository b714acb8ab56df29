"""Brings the marks in a separate table to their essays."""

from collections.abc import Sequence
from dataclasses import replace

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import Columns
from anchormark.essays.from_documents import one_of_several
from anchormark.essays.from_table import ROWS_JUDGED, columns_taken
from anchormark.essays.header_names import label
from anchormark.essays.mark_columns import MarkColumns
from anchormark.essays.matching import Matching, Pairs, match
from anchormark.essays.recogniser import Recogniser
from anchormark.essays.roster import Roster
from anchormark.files.rows import Row, Table, listed, quoted


def with_marks(
    collection: Collection,
    table: Table,
    columns: Columns,
    need_marks: bool = True,
    chosen: Pairs | None = None,
) -> Collection:
    """Without `need_marks`, the table may be a class list that only gives names."""
    roster = Roster.of(table)
    several_markers = columns.marker is not None
    matching = match(collection, roster, columns.id, "id", several_markers, chosen)
    collection = _with_versions_together(collection, matching)
    recogniser = _recogniser(roster, matching.column, columns)
    prompt, mark_columns = recogniser.prompt(), MarkColumns(recogniser, need_marks, wanted=True)
    marks = list(mark_columns.marks.values())
    notes = [columns_taken(table, matching.column, None, prompt, marks), *recogniser.notes]
    if chosen is None:
        _refuse_clashes(table, matching, marks)
    collection = replace(
        collection, essays=tuple(_named(e, roster, matching) for e in collection.essays)
    )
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
        pairing=matching.pairing(collection, roster),
        notes=(*collection.notes, *table.notes, *notes),
    )


def _with_versions_together(collection: Collection, matching: Matching) -> Collection:
    """Files whose paths all name one student, and nobody else, are that student's versions."""
    files: dict[int, dict[str, Essay]] = {}
    disputed = {row.number for _, rows in matching.clashes if len(rows) > 1 for row in rows}
    for (essay, *_), (row, *_) in matching.clashes:
        if essay.id in matching.by_path and not essay.lms and row.number not in disputed:
            files.setdefault(row.number, {})[essay.id] = essay
            matching.rows[next(iter(files[row.number]))] = row
    matching.clashes[:] = [clash for clash in matching.clashes if clash[1][0].number not in files]
    merged = {next(iter(own)): one_of_several(list(own.values())) for own in files.values()}
    gone = {id_ for own in files.values() for id_ in own} - merged.keys()
    essays = (merged.get(essay.id, essay) for essay in collection.essays if essay.id not in gone)
    return replace(collection, essays=tuple(essays))


def _named(essay: Essay, roster: Roster, matching: Matching) -> Essay:
    """Canvas's files say `wilsonjack`, and Moodle's may have a group before the name."""
    person = essay.lms and essay.id in matching.rows and roster.person(matching.rows[essay.id])
    return replace(essay, cells={**essay.cells, "name": person}) if person else essay


def _recogniser(roster: Roster, key: int, columns: Columns) -> Recogniser:
    table, named = roster.table, columns.marks
    if roster.lms == "Canvas" and not columns.no_marks:
        named = tuple(table.headers[roster.assignment(name, "mark")] for name in named or [None])
    elif roster.worksheet:
        named = named or (table.headers[roster.worksheet.grade],)
    chosen = replace(columns, id=table.headers[key], text=None, marks=named)
    return Recogniser(table, roster.students[:ROWS_JUDGED], chosen)


def _refuse_clashes(table: Table, matching: Matching, marks: Sequence[int]) -> None:
    for essays, rows in matching.clashes:
        if any(row.cells[at].strip() for row in rows for at in marks):
            name, *others = (quoted(row.cells[matching.column]) for row in rows)
            if not others:
                fault = f"fits {listed([label(essay) for essay in essays])}"
            elif others[0] == name:
                fault = f"is also in row {rows[1].number}"
            else:
                fault = f"and row {rows[1].number}'s {others[0]} both fit {quoted(essays[0].id)}"
            raise AnchormarkError(
                f"{table.where(rows[0])}: {name} {fault}. Give "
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
    unclear = list(dict.fromkeys(label(rivals[0]) for rivals, _ in matching.clashes))
    return [
        f"{heading}: {listed(names)}."
        for heading, names in (
            (f"In {roster.table.name} but with no essay", rows),
            (f"Not in {roster.table.name}, so unmarked", [e for e in essays if e not in unclear]),
            (f"Unclear whose they are in {roster.table.name}", unclear),
        )
        if names
    ]
