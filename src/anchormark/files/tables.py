"""Reads a table of any supported format. Each format's library is imported when it is needed."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.files import delimited, limits, zips
from anchormark.files.columnar import read_frame, read_parquet
from anchormark.files.json_tables import read_json
from anchormark.files.rows import Table, table_of_grid
from anchormark.files.text import encoding_of, guessed_letters, unreadable

DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")


def read_table(source: object, expected: Collection[str] = (), sheet: str | None = None) -> Table:
    """Read a path or a data frame.

    `expected` holds likely headers, in their `plain` form. They tell the header from a title.
    """
    if not isinstance(source, str | os.PathLike):
        return read_frame(source)
    path = Path(source)
    try:
        return _read_file(path, expected, sheet)
    except OSError as error:
        raise unreadable(path, error) from error


def is_delimited(path: Path) -> bool:
    """Blackboard and many school systems give text with tabs the extension `.xls`."""
    if path.suffix.lower() != ".xls":
        return path.suffix.lower() in DELIMITED
    with path.open("rb") as file:
        return not file.read(4).startswith((zips.OLD_OFFICE_SIGNATURE, b"PK", b"<"))


def _read_file(path: Path, expected: Collection[str], sheet: str | None) -> Table:
    suffix = path.suffix.lower()
    most = limits.WHOLE_TABLE_BYTES if suffix in WORKBOOKS else limits.STREAMED_TABLE_BYTES
    limits.check_size(path.name, path.stat().st_size, most)
    if not path.is_file():
        raise AnchormarkError(f"{path} is not an ordinary file. Save the table as a file first.")
    if is_delimited(path):
        encoding = encoding_of(path)
        table = table_of_grid(path.name, delimited.grid(path, expected, encoding), expected)
        return replace(table, notes=(*guessed_letters(path, encoding), *table.notes))
    if suffix in JSON:
        return read_json(path)
    if suffix == ".parquet":
        return read_parquet(path)
    if suffix in WORKBOOKS:
        from anchormark.files.workbooks import read_workbook

        return read_workbook(path, expected, sheet)
    raise AnchormarkError(
        f"Cannot read {path.name} as a table. Save it as .csv, .tsv, .xlsx, .ods, .jsonl or "
        ".parquet."
    )
