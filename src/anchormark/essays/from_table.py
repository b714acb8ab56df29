"""Turns a table's rows into essays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays import name_block
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import Columns
from anchormark.essays.intake import is_markup, take_in
from anchormark.essays.mark_columns import MarkColumns
from anchormark.essays.recogniser import Recogniser
from anchormark.files.rows import Row, Table, plain, quoted
from anchormark.files.scratch import FirstPlaces

ROWS_JUDGED = 1000
_ESSAYS_PER_BATCH = 1000
_MOST_WORDS_IN_AN_ID = 15


def table_essays(table: Table, columns: Columns, need_marks: bool | None) -> Iterator[Collection]:
    """The essays in batches. `need_marks` is None when the marks are in another table."""
    sample = list(islice(table.rows, ROWS_JUDGED))
    if not sample:
        raise AnchormarkError(f"{table.name} has a header but no rows. Add one row per essay.")
    reader = _RowReader(table, Recogniser(table, sample, columns), need_marks)
    if not any(map(reader.is_essay, sample)):
        raise AnchormarkError(f"{table.name} has no ids and no essays. Add one row per essay.")
    groups = reader.by_essay(filter(reader.is_essay, chain(sample, table.rows)))
    while essays := reader.essays(list(islice(groups, _ESSAYS_PER_BATCH))):
        marks = reader.marks
        notes = (*reader.notes.values(), *(marks.notes() if marks else ()))
        yield Collection(
            table.name, essays, marks.traits if marks else (), notes, reader.id is None
        )


def columns_taken(
    table: Table, id_: int | None, text: int | None, prompt: int | None, marks: Sequence[int]
) -> str:
    roles = [("ids", id_), ("essays", text), ("prompts", prompt), *(("marks", at) for at in marks)]
    taken = [f"{role} from {quoted(table.headers[at])}" for role, at in roles if at is not None]
    numbered = " It has no id column, so its rows are numbered from 1." if id_ is None else ""
    return f"{table.name}: {', '.join(taken)}.{numbered}"


class _RowReader:
    def __init__(self, table: Table, recogniser: Recogniser, need_marks: bool | None) -> None:
        self.table = table
        self.text, self.id, self.prompt = recogniser.text(), recogniser.id(), recogniser.prompt()
        self.marks = None if need_marks is None else MarkColumns(recogniser, need_marks)
        marks = list(self.marks.marks.values()) if self.marks else []
        taken = {self.id, self.text, *marks}
        self.others = {at: header for at, header in enumerate(table.headers) if at not in taken}
        summary = columns_taken(table, self.id, self.text, self.prompt, marks)
        # By kind, so that each thing is said once.
        self.notes = {note: note for note in (*table.notes, summary, *recogniser.notes)}
        self.namesakes: dict[str, int] = {}
        if self.id is not None and plain(table.headers[self.id]) in names.PERSON:
            seen = Counter(row.cells[self.id].strip() for row in recogniser.sample)
            self.namesakes = {name: 0 for name, count in seen.items() if count > 1 and name}
        self.row_of_id, self.essays_read = FirstPlaces(), 0

    def is_essay(self, row: Row) -> bool:
        """An empty essay keeps its row, but a total or a line of units is not one."""
        if row.cells[self.text].strip():
            return True
        person = names.person_in(dict(zip(self.table.headers, row.cells, strict=True)))
        label = person or row.cells[0] if self.id is None else row.cells[self.id].strip() or person
        if plain(label) in names.SUMMARY or (self.id is not None and not label):
            where = self.table.where(row)
            self.notes.setdefault(
                "total", f"Totals and rows with no id or essay were left out, as in {where}."
            )
            return False
        return True

    def by_essay(self, rows: Iterator[Row]) -> Iterator[list[Row]]:
        """Where markers are named, an essay may have a row for each, anywhere in the table."""
        if self.marks is None or self.marks.marker is None or self.id is None:
            return ([row] for row in rows)
        groups: dict[str | int, list[Row]] = {}
        for row in rows:
            groups.setdefault(row.cells[self.id].strip() or row.number, []).append(row)
        return iter(groups.values())

    def essays(self, groups: list[list[Row]]) -> tuple[Essay, ...]:
        essays = tuple(map(self._essay, groups))
        numbers = [rows[0].number for rows in groups]
        if repeat := self.row_of_id.repeated([essay.id for essay in essays], numbers):
            essay, first = essays[repeat[0]], repeat[1]
            raise AnchormarkError(
                f"{essay.where}: the id {quoted(essay.id)} is also in row {first}. Give each essay "
                "its own id. If the rows are different markers', name the marker column; if the "
                "ids are elsewhere, name the id column.",
                setting="id",
            )
        return essays

    def _essay(self, rows: list[Row]) -> Essay:
        cells, where = rows[0].cells, self.table.where(rows[0])
        id_ = self._id(rows[0], where)
        texts = [row.cells[self.text] for row in rows if row.cells[self.text].strip()]
        if len(texts) > 1 and len({" ".join(text.split()) for text in texts}) > 1:
            raise AnchormarkError(
                f"{where}: the rows with the id {quoted(id_)} hold different essays. Give each "
                "essay its own id."
            )
        essay = self._taken_in(
            id_,
            texts[0] if texts else cells[self.text],
            where,
            prompt="" if self.prompt is None else cells[self.prompt].strip(),
            cells={header: cells[at] for at, header in self.others.items()},
        )
        if self.id is not None and (name := cells[self.id].strip()) in self.namesakes:
            essay = replace(essay, aliases=(name,))
        return self.marks.marked(essay, rows) if self.marks else essay

    def _id(self, row: Row, where: str) -> str:
        # Without ids, only its place ties a mark to an essay, so an empty row uses up a number.
        self.essays_read += 1 + row.blanks_above
        id_ = str(self.essays_read) if self.id is None else row.cells[self.id].strip()
        if not id_:
            id_ = f"row {row.number}"
            self.notes.setdefault("blank", f"A blank id became its row's number, as in {where}.")
        if id_ in self.namesakes:
            self.namesakes[id_] += 1
            if (number := self.namesakes[id_]) > 1:
                self.notes.setdefault(
                    "namesakes", f"Students who share a name were numbered, as in {where}."
                )
                id_ = f"{id_} ({number})"
        if id_.count(" ") >= _MOST_WORDS_IN_AN_ID:
            raise AnchormarkError(
                f"{where}: the id {quoted(id_)} looks like part of an essay. Put double quotes "
                "around an essay that has line breaks, or name the id column.",
                setting="id",
            )
        return id_

    def _taken_in(self, id_: str, cell: str, where: str, **fields: Any) -> Essay:
        try:
            essay = take_in(id_, cell, where, **fields)
        except AnchormarkError as error:
            return Essay(id_, "", where, problem=str(error).removesuffix("."), **fields)
        if "html" not in self.notes and is_markup(cell):
            self.notes["html"] = f"Essays in HTML were read as text, as in {where}."
        if essay.heading:
            self.notes.setdefault("name", name_block.NOTE.format(where))
        return essay
