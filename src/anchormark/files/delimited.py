"""CSV and TSV. `csv.Sniffer` is not used: on essays it picks letters as separators."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from anchormark.errors import AnchormarkError
from anchormark.files import limits
from anchormark.files.rows import (
    CODE_FENCE,
    ROWS_SEARCHED_FOR_HEADER,
    Row,
    header_place,
    is_filled,
    quoted,
)
from anchormark.files.text import read_lines

_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_WHOLLY_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_SAMPLE_CHARACTERS = 300_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False
    """Whether spaces follow the separator, as in a file typed by hand."""
    escape: str | None = None
    width: int = 0


class Record(NamedTuple):
    cells: list[str]
    lines: list[str]
    """The text that the cells came from."""
    broken: bool = False


def grid(path: Path, expected: Collection[str]) -> Iterator[Row]:
    _, found = read_records(path, expected)
    for number, record in enumerate(found, 1):
        line = record.lines[0]
        is_stated = number == 1 and _STATED_SEPARATOR.fullmatch(line)
        if line.strip(" \r\n") and not is_stated and not CODE_FENCE.fullmatch(line):
            yield Row(number, record.cells)


def read_records(path: Path, expected: Collection[str]) -> tuple[Dialect, Iterator[Record]]:
    """Every record of a file, blank ones too, so that their lines add up to the whole file."""
    lines = read_lines(path)
    sample, size = [], 0
    while size < _SAMPLE_CHARACTERS and (line := next(lines, "")):
        sample.append(line)
        size += len(line)
    dialect = _best_dialect(sample, expected, path.suffix)
    return dialect, _unbroken(path.name, _records(chain(sample, lines), dialect))


def _unbroken(name: str, records: Iterator[Record]) -> Iterator[Record]:
    for number, record in enumerate(records, 1):
        if record.broken:
            raise AnchormarkError(
                f"{name}, row {number}: the quotation marks do not pair up in the row that starts "
                f'{quoted(record.lines[0])}. Inside a quoted cell, write each " twice. If the file '
                "was cut off, save it again."
            )
        yield record


def with_cell(record: Record, dialect: Dialect, at: int, value: str) -> str:
    """A record's text with one cell replaced, and every other character as it was."""
    separator = re.escape(dialect.separator)
    inside = r'[^"\\]++|""|\\.' if dialect.escape else r'[^"]++|""'
    cell = rf' *+"(?:{inside})*+"|[^{separator}\r\n]*+'
    text = "".join(record.lines)
    body = text.rstrip("\r\n")
    text = body + dialect.separator * (at + 1 - len(record.cells)) + text[len(body) :]
    match = re.match(f"(?:(?>{cell}){separator}){{{at}}}({cell})", text, re.DOTALL)
    assert match is not None
    if match[1].startswith('"') or any(sign in value for sign in (dialect.separator, '"')):
        value = '"' + value.replace('"', '""') + '"'
    return text[: match.start(1)] + value + text[match.end(1) :]


def _best_dialect(sample: list[str], expected: Collection[str], suffix: str) -> Dialect:
    """The dialect under which the first rows best fit their header."""
    stated = _STATED_SEPARATOR.fullmatch(sample[0]) if sample else None
    separators = stated[1] if stated else ",;\t|" if suffix.lower() == ".csv" else "\t,;|"
    dialects = [
        Dialect(separator, padded, escape)
        for separator in separators
        for padded, escape in ((False, None), (True, None), (False, "\\"))
    ]
    fits = [_fit(sample[bool(stated) :], dialect, expected) for dialect in dialects]
    return max(fits, key=lambda fit: fit[0])[1]


def _fit(sample: list[str], dialect: Dialect, expected: Collection[str]) -> tuple[float, Dialect]:
    filled = (record for record in _records(sample, dialect) if is_filled(record.cells))
    first = list(islice(filled, 5 * ROWS_SEARCHED_FOR_HEADER))
    if not first:
        return 0, dialect
    place = header_place([record.cells for record in first[:ROWS_SEARCHED_FOR_HEADER]], expected)
    width = len(first[place].cells)
    sizes = [sum(map(len, record.lines)) for record in first]
    fits = [_row_fit(record, dialect, width) for record in first]
    fit = sum(size * fit for size, fit in zip(sizes[place:], fits[place:], strict=True)) / sum(
        sizes
    )
    if width == 1:
        fit /= 100 if any(sign in first[place].cells[0] for sign in ",;\t|") else 2
    return fit, Dialect(dialect.separator, dialect.padded, dialect.escape, width)


def _row_fit(record: Record, dialect: Dialect, width: int) -> float:
    if record.broken or len(record.cells) < min(2, width) or is_filled(record.cells[width:]):
        return 0
    missed_quote = dialect.separator != "\t" and any(c.startswith(' "') for c in record.cells)
    return 1 if len(record.cells) == width and not missed_quote else 0.9


def _records(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    """Split lines into cells. In a TSV file a quotation mark may be just part of an essay."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    unread, again = iter(lines), deque[str]()

    def feed(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    while line := again.popleft() if again else next(unread, ""):
        taken = [line]
        if '"' not in line and not (dialect.padded or dialect.escape):
            yield Record(line.rstrip("\r\n").split(dialect.separator), taken)
            continue
        reader = csv.reader(
            feed(taken),
            delimiter=dialect.separator,
            skipinitialspace=dialect.padded,
            escapechar=dialect.escape,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is not None and not (len(taken) > 1 and _are_whole_rows(taken, dialect)):
            yield Record(cells, taken)
            continue
        again.extendleft(reversed(taken[1:]))
        bare = [_unquoted(cell) for cell in line.rstrip("\r\n").split(dialect.separator)]
        whole = len(taken) == 1 or len(bare) >= dialect.width
        yield Record(bare, [line], broken=dialect.separator != "\t" or not whole)


def _are_whole_rows(lines: list[str], dialect: Dialect) -> bool:
    """Whether one essay's opening quote and a later one's inch sign have swallowed rows."""
    rows = [line for line in lines if not line.isspace()]
    tabs = (dialect.width or lines[0].count("\t") + 1) - 1
    return (
        dialect.separator == "\t"
        and tabs > 0
        and all(row.count("\t") == tabs and not row[0].isspace() for row in rows)
        # A row cannot start with the doubled quote of a properly quoted essay.
        and not any(row.startswith('""') for row in rows[1:])
    )


def _unquoted(cell: str) -> str:
    match = _WHOLLY_QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell
