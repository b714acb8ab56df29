"""A table as a header and rows of text, whatever format it came in."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple

from anchormark.errors import AnchormarkError
from anchormark.files import limits

ROWS_SEARCHED_FOR_HEADER = 60
CODE_FENCE = re.compile(r"```\w*\s*")
"""The line around a table that was copied from a chat."""
_LONGEST_NAME = 100


class Row(NamedTuple):
    number: int
    """As a spreadsheet would show it."""
    cells: Sequence[str]
    blanks_above: int = 0
    """How many rows of empty cells were left out just before it."""


@dataclass(frozen=True)
class Table:
    name: str
    headers: tuple[str, ...]
    """All different, and none blank."""
    rows: Iterator[Row]
    """Each as wide as the header. They are read as they are asked for, and only once."""
    notes: tuple[str, ...] = ()
    top: tuple[Row, ...] = ()
    """The filled rows down to the header, as they stand in a grid."""

    def where(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"

    def find(self, header: str) -> int | None:
        """The place of a column that the user named, whatever its case or punctuation."""
        if header in self.headers:
            return self.headers.index(header)
        places = [at for at, own in enumerate(self.headers) if plain(own) == plain(header)]
        return places[0] if len(places) == 1 else None


class UnclearSheetError(AnchormarkError):
    """Several sheets could be meant, or the named one is missing. Carries the sheets' names."""

    def __init__(self, name: str, fault: str, candidates: list[str]) -> None:
        super().__init__(
            f"{name} {fault}. Name {listed(candidates, 'or')}.", "sheet", candidates[0]
        )
        self.candidates = tuple(candidates)


def plain(name: str) -> str:
    """Lower-case words without accents or punctuation: ` Essay_ID ` and `essayId` are alike."""
    spaced = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", spaced).casefold()))


def cell_text(value: object) -> str:
    """A typed cell as a CSV file would hold it, so that 12, 12.0 and "12" are one id."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ")
    return str(value)


def is_filled(cells: Sequence[str]) -> bool:
    return any(cell and not cell.isspace() for cell in cells)


def expected_count(cells: Sequence[str], expected: Collection[str]) -> int:
    return sum(
        name in expected for name in {plain(cell) for cell in cells if len(cell) < _LONGEST_NAME}
    )


def header_place(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """Which of a table's first filled rows is its header: titles may stand above it."""
    known = [expected_count(row, expected) for row in rows]
    filled = [[at for at, cell in enumerate(row) if cell.strip()] for row in rows]
    if max(known) >= 2:
        # A row of data is no header, unless it is the first: a form's questions can be long.
        likely = [at for at, count in enumerate(known) if count >= 2]
        likely = [likely[0], *(at for at in likely[1:] if not _has_data(rows[at]))]
        return max(likely, key=lambda at: (known[at], len(filled[at])))
    reach = median_high(places[-1] for places in filled)
    least = min(2, median_high(map(len, filled)))
    wide = (at for at, places in enumerate(filled) if places[-1] >= reach and len(places) >= least)
    return next(wide, 0)


def _has_data(cells: Sequence[str]) -> bool:
    return any(len(cell) >= _LONGEST_NAME or cell.strip().isdigit() for cell in cells)


def table_of_grid(name: str, grid: Iterable[Row], expected: Collection[str]) -> Table:
    """Find the header among raw rows, and leave out titles, empty rows and repeated headers."""
    filled = _filled(grid)
    first = list(islice(filled, ROWS_SEARCHED_FOR_HEADER))
    if not first:
        raise AnchormarkError(f"{name} is empty. It needs a header row, then one row per essay.")
    place = header_place([row.cells for row in first], expected)
    header = first[place]
    notes = (f"The header is row {header.number}; what is above it was left out.",) if place else ()
    rows = _evened(name, header.cells, chain(first[place + 1 :], filled))
    return Table(name, distinct_headers(name, header.cells), rows, notes, tuple(first[: place + 1]))


def without_header(table: Table) -> Table:
    """The same grid, with what was taken for its titles and header as rows."""
    blank = [""] * len(table.headers)
    rows = chain(_evened(table.name, blank, table.top), table.rows)
    return Table(table.name, distinct_headers(table.name, blank), rows) if table.top else table


def _filled(grid: Iterable[Row]) -> Iterator[Row]:
    blanks = 0
    for row in grid:
        if is_filled(row.cells):
            yield row._replace(blanks_above=blanks) if blanks else row
            blanks = 0
        else:
            blanks += 1


def _evened(name: str, header: Sequence[str], rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        if len(row.cells) != width:
            if is_filled(row.cells[width:]):
                raise AnchormarkError(
                    f"{name}, row {row.number} has {len(row.cells)} cells, but the header has "
                    f"{width}. The last is {quoted(row.cells[-1])}. Put double quotes around any "
                    "cell that holds the separator, or give every column a header."
                )
            row = row._replace(cells=[*row.cells, *[""] * width][:width])
        if row.cells != header:
            yield row


def distinct_headers(name: str, headers: Sequence[str]) -> tuple[str, ...]:
    limits.check_count(name, len(headers), limits.COLUMNS, "columns")
    distinct: dict[str, int] = {}
    for at, header in enumerate(headers, 1):
        label = wanted = " ".join(header.replace("\ufeff", "").split()) or f"column {at}"
        while label in distinct:
            distinct[wanted] += 1
            label = f"{wanted} ({distinct[wanted]})"
        distinct[label] = 1
    return tuple(distinct)


def quoted(value: str) -> str:
    """A value, short enough for a message."""
    value = " ".join(value[:200].split())
    return f"'{value}'" if len(value) <= 60 else f"'{value[:57]}...'"


def listed(names: Sequence[str], last_word: str = "and", most: int = 100) -> str:
    """`'a', 'b' and 'c'`, for a message."""
    shown = [f"'{name}'" if len(name) <= 200 else quoted(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f" {last_word} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
