"""Turns a table's rows into essays."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays import name_block
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import Columns, Recogniser
from anchormark.files import limits
from anchormark.files.documents import tidy_paragraphs
from anchormark.files.rows import Row, Table, plain, quoted
from anchormark.files.scratch import FirstPlaces

ROWS_JUDGED = 1000
_ESSAYS_PER_BATCH = 1000
_MOST_WORDS_IN_AN_ID = 15
_HTML_OPENING = re.compile(r"<(?:p|div|h[1-6]|html)[ >]")


def table_essays(table: Table, columns: Columns, need_marks: bool | None) -> Iterator[Collection]:
    """The essays in batches. `need_marks` is None when the marks are in another table."""
    sample = list(islice(table.rows, ROWS_JUDGED))
    if not sample:
        raise AnchormarkError(f"{table.name} has a header but no rows. Add one row per essay.")
    reader = _RowReader(table, Recogniser(table, sample, columns), need_marks)
    if not any(map(reader.is_essay, sample)):
        raise AnchormarkError(f"{table.name} has no ids and no essays. Add one row per essay.")
    rows: Iterator[Row] = chain(sample, table.rows)
    rows = filter(reader.is_essay, _with_blanks(rows) if reader.id is None else rows)
    while essays := reader.essays(list(islice(rows, _ESSAYS_PER_BATCH))):
        marks = tuple(reader.marks.values())
        yield Collection(table.name, essays, marks, tuple(reader.notes.values()), reader.id is None)


def columns_taken(
    table: Table, id_: int | None, text: int | None, prompt: int | None, marks: Sequence[int]
) -> str:
    roles = [("ids", id_), ("essays", text), ("prompts", prompt), *(("marks", at) for at in marks)]
    taken = [f"{role} from {quoted(table.headers[at])}" for role, at in roles if at is not None]
    numbered = " It has no id column, so its rows are numbered from 1." if id_ is None else ""
    return f"{table.name}: {', '.join(taken)}.{numbered}"


def _with_blanks(rows: Iterator[Row]) -> Iterator[Row]:
    """Without ids, only its place ties a mark to an essay, so an empty row keeps its place."""
    for row in rows:
        for number in range(row.number - row.blanks_above, row.number):
            yield Row(number, [""] * len(row.cells))
        yield row


class _RowReader:
    def __init__(self, table: Table, recogniser: Recogniser, need_marks: bool | None) -> None:
        self.table = table
        self.text, self.id, self.prompt = recogniser.text(), recogniser.id(), recogniser.prompt()
        marks = [] if need_marks is None else recogniser.marks(need_marks)
        self.marks = {at: table.headers[at] for at in marks}
        self.mark_in = recogniser.mark_in
        taken = {self.id, self.text, *marks}
        self.others = {at: header for at, header in enumerate(table.headers) if at not in taken}
        summary = columns_taken(table, self.id, self.text, self.prompt, marks)
        # By kind, so that each thing is said once.
        self.notes = {note: note for note in (*table.notes, summary, *recogniser.notes)}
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

    def essays(self, rows: list[Row]) -> tuple[Essay, ...]:
        essays = tuple(map(self._essay, rows))
        if repeat := self.row_of_id.repeated([e.id for e in essays], [row.number for row in rows]):
            essay, first = essays[repeat[0]], repeat[1]
            raise AnchormarkError(
                f"{essay.where}: the id {quoted(essay.id)} is also in row {first}. Give each "
                "essay its own id, or name another id column with --id."
            )
        return essays

    def _essay(self, row: Row) -> Essay:
        cells, where = row.cells, self.table.where(row)
        text, problem = "", ""
        try:
            text = self._text(cells[self.text], where)
        except AnchormarkError as error:
            problem = str(error).removesuffix(".")
        return Essay(
            self._id(row, where),
            text,
            where,
            {header: self.mark_in(row, at) for at, header in self.marks.items()},
            "" if self.prompt is None else cells[self.prompt].strip(),
            problem,
            {header: cells[at] for at, header in self.others.items()},
        )

    def _id(self, row: Row, where: str) -> str:
        self.essays_read += 1
        id_ = str(self.essays_read) if self.id is None else row.cells[self.id].strip()
        if not id_:
            id_ = f"row {row.number}"
            self.notes.setdefault("blank", f"A blank id became its row's number, as in {where}.")
        if id_.count(" ") >= _MOST_WORDS_IN_AN_ID:
            raise AnchormarkError(
                f"{where}: the id {quoted(id_)} looks like part of an essay. Put double quotes "
                "around an essay that has line breaks, or name the id column with --id."
            )
        return id_

    def _text(self, cell: str, where: str) -> str:
        limits.check_count("The essay", len(cell), limits.ESSAY_CHARACTERS, "characters")
        if "\r" in cell:
            cell = cell.replace("\r\n", "\n").replace("\r", "\n")
        if _HTML_OPENING.match(cell) and cell.rstrip().endswith(">"):
            from anchormark.files.markup import html_text

            self.notes.setdefault("html", f"Essays in HTML were read as text, as in {where}.")
            cell = tidy_paragraphs(html_text("The essay", cell))
        text = name_block.without_name_block(cell)
        if len(text) != len(cell):
            self.notes.setdefault("name", name_block.NOTE.format(where))
        return text
