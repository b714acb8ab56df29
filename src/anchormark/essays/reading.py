"""The one way in: essays from a table, a data frame, or a folder or zip of documents."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from anchormark.essays import header_names
from anchormark.essays.collection import Collection
from anchormark.essays.columns import Columns, UnclearColumnError
from anchormark.essays.from_table import Reading, table_essays
from anchormark.files.tables import read_table

__all__ = ["Columns", "UnclearColumnError", "read_essays", "stream_essays"]
_ESSAYS_PER_BATCH = 1000
_RECOGNISE_ALL = Columns()


def read_essays(
    source: object,
    columns: Columns = _RECOGNISE_ALL,
    marks_file: Path | None = None,
    need_marks: bool = True,
) -> Collection:
    """Read every essay in a path or a data frame, in its order.

    Without `need_marks`, a column that is plainly called a mark is still taken.
    """
    reading = _start(source, columns, marks_file, need_marks)
    return Collection(reading.name, tuple(reading.essays), reading.mark_columns, reading.notes)


def stream_essays(
    source: object,
    columns: Columns = _RECOGNISE_ALL,
    marks_file: Path | None = None,
    need_marks: bool = True,
) -> Iterator[Collection]:
    """The essays of `read_essays`, a thousand at a time. Every batch has the same notes."""
    reading = _start(source, columns, marks_file, need_marks)
    while batch := tuple(islice(reading.essays, _ESSAYS_PER_BATCH)):
        yield Collection(reading.name, batch, reading.mark_columns, reading.notes)


def _start(source: object, columns: Columns, marks_file: Path | None, need_marks: bool) -> Reading:
    return table_essays(read_table(source, header_names.KNOWN), columns, need_marks)
