"""The one way in: essays from a table, a data frame, or a folder or zip of documents."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.columns import Columns, UnclearColumnError
from anchormark.essays.from_documents import document_essays
from anchormark.essays.from_table import table_essays
from anchormark.essays.header_names import KNOWN
from anchormark.essays.joining import with_marks
from anchormark.essays.matching import Pairs
from anchormark.files.documents import DOCUMENTS
from anchormark.files.rows import (
    ROWS_SEARCHED_FOR_HEADER,
    Table,
    UnclearSheetError,
    expected_count,
    plain,
    without_header,
)
from anchormark.files.tables import WORKBOOKS, read_table
from anchormark.files.text import read_lines

__all__ = ["Columns", "UnclearColumnError", "UnclearSheetError", "read_essays", "stream_essays"]
_RECOGNISE_ALL = Columns()


def read_essays(
    source: object,
    columns: Columns = _RECOGNISE_ALL,
    marks_file: Path | None = None,
    need_marks: bool = True,
    pairs: Pairs | None = None,
) -> Collection:
    """Read every essay in a path or a data frame, in its order.

    Without `need_marks`, a column that is plainly called a mark is still taken. `pairs`
    overrule the pairing with the marks file; if given, even empty, no pairing is refused.
    """
    return _whole(stream_essays(source, columns, marks_file, need_marks, pairs))


def stream_essays(
    source: object,
    columns: Columns = _RECOGNISE_ALL,
    marks_file: Path | None = None,
    need_marks: bool = True,
    pairs: Pairs | None = None,
) -> Iterator[Collection]:
    """The essays of `read_essays`, a thousand rows at a time. The last batch has all the notes.

    Documents, and essays that are joined to a table of marks, come in one batch.
    """
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path and _holds_documents(path, columns):
        yield _documents(path, columns, marks_file, need_marks, pairs)
        return
    table = _table(source, columns, columns.sheet)
    table = without_header(table) if columns.no_header else table
    if marks_file is None:
        yield from table_essays(table, columns, need_marks)
        return
    is_workbook = path is not None and path.suffix.lower() in WORKBOOKS
    marks = _table(marks_file, columns, None if is_workbook else columns.sheet)
    # The id and the prompt may be a column of either table.
    own_id, own_prompt = _if_in(table, columns.id), _if_in(table, columns.prompt)
    essays = _whole(table_essays(table, Columns(own_id, columns.text, (), own_prompt), None))
    theirs = replace(
        columns,
        id=_if_in(marks, columns.id) if own_id else columns.id,
        prompt=None if own_prompt else columns.prompt,
    )
    yield with_marks(essays, marks, theirs, need_marks, pairs)


def _documents(
    path: Path, columns: Columns, marks_file: Path | None, need_marks: bool, pairs: Pairs | None
) -> Collection:
    marks = _table(marks_file, columns, columns.sheet) if marks_file else None
    essays = document_essays(path, marks_file)
    if marks:
        return with_marks(essays, marks, columns, need_marks, pairs)
    if need_marks or columns.marks or columns.prompt or columns.overrides or columns.marker:
        raise AnchormarkError(
            f"{essays.name} holds documents, so their marks must come from a table. Give one with "
            f"the columns id and mark, and ids such as '{essays.essays[0].id}'.",
            setting="marks",
        )
    return essays


def _holds_documents(path: Path, columns: Columns) -> bool:
    suffix = path.suffix.lower()
    if os.path.isdir(path) or suffix == ".zip":  # noqa: PTH112 (Path.is_dir can raise.)
        return True
    return suffix in DOCUMENTS and not (suffix == ".txt" and _is_table(path, columns))


def _is_table(path: Path, columns: Columns) -> bool:
    """Excel saves tables as .txt too."""
    lines = list(islice(read_lines(path), ROWS_SEARCHED_FOR_HEADER))
    cells = [re.split("[,;\t|]", line) for line in lines if line.strip()]
    tabbed = len(cells) > 1 and all("\t" in line.strip() for line in lines[:2])
    return bool(columns.text) or tabbed or any(expected_count(row, KNOWN) >= 2 for row in cells)


def _table(source: object, columns: Columns, sheet: str | None) -> Table:
    named = (columns.id, columns.text, columns.prompt, columns.marker, *columns.marks)
    return read_table(source, KNOWN | {plain(name) for name in named if name}, sheet)


def _if_in(table: Table, header: str | None) -> str | None:
    return header if header is not None and table.find(header) is not None else None


def _whole(batches: Iterable[Collection]) -> Collection:
    read = list(batches)
    return replace(read[-1], essays=tuple(essay for batch in read for essay in batch.essays))
