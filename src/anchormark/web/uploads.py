"""Keeps the files that were dropped in, and reads them as one class's essays."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import msgspec

from anchormark.assignment.stored import StoredAssignment
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Pairing
from anchormark.essays.header_names import KNOWN
from anchormark.essays.reading import Columns, UnclearColumnError, read_essays
from anchormark.files import limits
from anchormark.files.rows import listed, quoted
from anchormark.files.tables import DELIMITED, JSON, WORKBOOKS, read_table
from anchormark.files.workbooks import sheet_names
from anchormark.web.remedies import with_remedy

MOST_BYTES = 500 * limits.MEGABYTE
MOST_ESSAYS = 5000
_TABLES = {*DELIMITED, *WORKBOOKS, *JSON, ".parquet"} - {".txt", ""}
# Messages call the essays by their folder's name.
_FOLDER = "Your upload"

SentFile = tuple[str, BinaryIO]


@dataclass(frozen=True)
class Source:
    """How an upload is read. If there is a `problem`, it gave no essays."""

    columns: Columns = field(default_factory=Columns)
    problem: str = ""
    headers: tuple[str, ...] = ()
    """Of the table that holds the marks."""
    text_headers: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    asks: str = ""
    """The setting that would mend the problem."""
    proposed: str = ""
    pairs: Mapping[str, int | None] = field(default_factory=dict)
    """Her corrections to the `pairing` of documents with a class list."""
    pairing: Pairing | None = None


def source_of(assignment: StoredAssignment) -> Source:
    return msgspec.convert(assignment.notes.get("source", {}), Source, str_keys=True)


def keep(uploads: Sequence[SentFile], folder: Path) -> list[Path]:
    """Copy uploads into a new folder, under the last part of their names."""
    names = [re.split(r"[/\\:]", name)[-1] for name, _ in uploads]
    try:
        folder.mkdir(mode=0o700, parents=True)
        for name, (_, content) in zip(names, uploads, strict=True):
            with (folder / name).open("xb") as file:
                shutil.copyfileobj(content, file)
    except FileExistsError as error:
        raise AnchormarkError(
            f"More than one file is called {quoted(Path(error.filename).name)}. Give each its own "
            "name, or zip their folders and add the zip."
        ) from error
    except (OSError, ValueError) as error:
        raise AnchormarkError(
            f"The files could not be kept: {getattr(error, 'strerror', error)}. Check their names, "
            "and that the disk has room."
        ) from error
    return [folder / name for name in names]


def keep_upload(files: Sequence[SentFile], folder: Path) -> None:
    keep(files, folder / _FOLDER)


def read_upload(folder: Path, how: Source) -> tuple[Source, Collection]:
    essays, marks = _essays_and_marks(folder / _FOLDER)
    source, read = Source(how.columns, pairs=how.pairs), Collection("", ())
    table = marks or (essays if essays.suffix.lower() in _TABLES else None)
    try:
        if table:
            source = replace(source, headers=_headers(table, how.columns))
        collection = read_essays(essays, how.columns, marks, need_marks=False, pairs=how.pairs)
        _check_has_text(collection)
    except AnchormarkError as error:
        known = error.headers if isinstance(error, UnclearColumnError) else ()
        source = replace(source, problem=with_remedy(error), headers=known or source.headers)
        source = replace(source, asks=error.setting, proposed=error.value)
    else:
        read = _as_one_class(collection)
    if table and table.suffix.lower() in WORKBOOKS and (source.headers or source.asks == "sheet"):
        source = replace(source, sheets=_sheets(table))
    return replace(source, text_headers=() if marks else source.headers, pairing=read.pairing), read


def title_for(names: Sequence[str]) -> str:
    """A lone file's or zip's name, else the words that all the names share, else the date."""
    paths = [PurePosixPath(name) for name in names]
    paths = [path for path in paths if path.suffix.lower() not in _TABLES] or paths
    if len(paths) == 1:
        return paths[0].stem
    first, *others = (re.findall(r"[^\W_]+", path.stem) for path in paths)
    shared = " ".join(word for word in first if all(word in other for other in others))
    today = datetime.now().astimezone()
    return f"{shared or f'{len(paths)} essays'}, {today.day} {today:%B}"


def _check_has_text(collection: Collection) -> None:
    if not any(essay.text.strip() for essay in collection.essays):
        cause = collection.essays[0].problem or "Check that these are the right files"
        raise AnchormarkError(f"No essay has any text. {cause}.")


def _headers(table: Path, columns: Columns) -> tuple[str, ...]:
    return read_table(table, KNOWN, columns.sheet).headers


def _sheets(workbook: Path) -> tuple[str, ...]:
    names = sheet_names(workbook)
    return tuple(names) if len(names) > 1 else ()


def _essays_and_marks(folder: Path) -> tuple[Path, Path | None]:
    files = sorted(folder.iterdir())
    if len(files) == 1 and files[0].suffix.lower() in {*_TABLES, ".txt"}:
        return files[0], None
    tables = [file for file in files if file.suffix.lower() in _TABLES]
    others = [file for file in files if file not in tables]
    zips = [file for file in others if file.suffix.lower() == ".zip"]
    if len(tables) > 1 or (zips and len(others) > 1):
        raise AnchormarkError(
            f"It is unclear how {listed([file.name for file in files], most=5)} belong together. "
            "Add one table of essays, one zip, or the documents themselves. One table of marks "
            "may come with a zip or documents."
        )
    return zips[0] if zips else folder, tables[0] if tables else None


def _as_one_class(collection: Collection) -> Collection:
    limits.check_count(collection.name, len(collection.essays), MOST_ESSAYS, "essays")
    prompts = sorted({essay.prompt for essay in collection.essays} - {""})
    if len(prompts) > 1:
        raise AnchormarkError(
            f"{collection.name} has essays on {len(prompts):,} prompts, and an assignment has one. "
            "Save each prompt's essays as a file of its own, and add them one at a time."
        )
    return replace(collection, essays=tuple(replace(e, prompt="") for e in collection.essays))
