"""Writes CSV and TSV that spreadsheets show as they are, and that read back the same."""

import csv
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from anchormark.files.limits import MEGABYTE

_FORMULA = re.compile(r"'*(?![+-]\d+(?:[.,]\d+)?\Z)(?:[\t\r]|\s*[=+\-@])")


def guarded(cell: object) -> object:
    """A spreadsheet never runs a cell that starts with an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


def write_delimited(path: Path, rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    """UTF-8. Excel needs a byte-order mark to read it so, and gets one unless all is ASCII."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as text:
        csv.writer(text, delimiter=separator).writerows(map(guarded, row) for row in rows)
    with path.open("rb+") as file:
        if all(block.isascii() for block in iter(lambda: file.read(MEGABYTE), b"")):
            return
        with TemporaryFile(dir=path.parent) as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            file.seek(0)
            file.write(BOM_UTF8)
            shutil.copyfileobj(copy, file)
