"""CSV and TSV. `csv.Sniffer` is not used: on essays it picks letters as separators."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from anchormark.errors import AnchormarkError
from anchormark.files import limits
from anchormark.files.delimited_writing import unguarded
from anchormark.files.rows import CODE_FENCE, ROWS_SEARCHED_FOR_HEADER, Row, expected_count, quoted
from anchormark.files.stray_quotes import are_whole_rows
from anchormark.files.text import read_lines

_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_WHOLLY_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False
    """Whether spaces follow the separator, as in a file typed by hand."""
    escape: str | None = None
    width: int = 0
    """Of the header."""


class Record(NamedTuple):
    cells: list[str]
    lines: list[str]
    """The text that the cells came from."""
    dialect: Dialect


def grid(path: Path, expected: Collection[str], encoding: str) -> Iterator[Row]:
    for number, record in enumerate(read_records(path, expected, encoding), 1):
        line = record.lines[0]
        is_stated = number == 1 and _STATED_SEPARATOR.fullmatch(line)
        if line.strip(" \r\n") and not is_stated and not CODE_FENCE.fullmatch(line):
            yield Row(number, [unguarded(c) if c[:1] == "'" else c for c in record.cells])


def read_records(path: Path, expected: Collection[str], encoding: str) -> Iterator[Record]:
    """Every record of a file, blank ones too, so that their lines add up to the whole file."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    lines = read_lines(path, encoding)
    first = list(islice(lines, ROWS_SEARCHED_FOR_HEADER))
    return _records(path.name, chain(first, lines), _dialect(first, expected))


def with_cells(record: Record, values: Mapping[int, str]) -> str:
    """A record's text with some cells replaced, and every other character as it was."""
    dialect = record.dialect
    separator = re.escape(dialect.separator)
    inside = r'[^"\\]++|""|\\.' if dialect.escape else r'[^"]++|""'
    cell = rf' *+"(?:{inside})*+"|[^{separator}\r\n]*+'
    text = "".join(record.lines)
    body = text.rstrip("\r\n")
    text = body + dialect.separator * (max(values) + 1 - len(record.cells)) + text[len(body) :]
    for at, value in values.items():
        match = re.match(f"(?:(?>{cell}){separator}){{{at}}}({cell})", text, re.DOTALL)
        assert match is not None
        if match[1].startswith('"') or any(sign in value for sign in f'{dialect.separator}"\r\n'):
            value = '"' + value.replace('"', '""') + '"'
        text = text[: match.start(1)] + value + text[match.end(1) :]
    return text


def _dialect(lines: list[str], expected: Collection[str]) -> Dialect:
    """That of the line with the most known headers, or else of the first with any separator."""
    stated = _STATED_SEPARATOR.fullmatch(lines[0]) if lines else None
    best, dialect = (0, False, 0, 0), Dialect("\t", width=1)
    for number in range(bool(stated), len(lines)):
        for separator in stated[1] if stated else "\t,;|":
            # A quoted header may run over several lines, but an unclosed one must not.
            with suppress(csv.Error):
                cells = _cells(lines[number : number + 5], Dialect(separator))
                known = expected_count(cells, expected)
                rank = (known, bool(known) or len(cells) > 1, -number, len(cells))
                if rank > best and (len(cells) > 1 or (known and not number)):
                    padded = separator != "\t" and all(cell[:1] == " " for cell in cells[1:])
                    best, dialect = rank, Dialect(separator, padded, width=len(cells))
    return dialect


def _cells(lines: Iterable[str], dialect: Dialect, strict: bool = False) -> list[str]:
    return next(
        csv.reader(
            lines,
            delimiter=dialect.separator,
            skipinitialspace=dialect.padded,
            escapechar=dialect.escape,
            strict=strict,
        )
    )


def _records(name: str, lines: Iterator[str], dialect: Dialect) -> Iterator[Record]:
    again = deque[str]()
    separator, width = dialect.separator, dialect.width
    other_ways = replace(dialect, padded=True), replace(dialect, escape="\\")

    def next_line() -> str:
        return again.popleft() if again else next(lines, "")

    def read(line: str, way: Dialect) -> Record:
        """With no cells if its quotation marks do not pair up. It uses up no further line."""
        taken = [line]

        def feed() -> Iterator[str]:
            yield line
            for following in iter(next_line, ""):
                taken.append(following)
                yield following

        try:
            return Record(_cells(feed(), way, strict=True), taken, way)
        except csv.Error:
            return Record([], taken, way)
        finally:
            again.extendleft(reversed(taken[1:]))

    def fits(record: Record) -> bool:
        return bool(record.cells) and not any(map(str.strip, record.cells[width:]))

    for number, line in enumerate(iter(next_line, ""), 1):
        bare = line.rstrip("\r\n").split(separator) if '"' not in line else None
        if bare and not dialect.padded:
            yield Record(bare, [line], dialect)
            continue
        record = read(line, dialect)
        if not fits(record):
            record = next(filter(fits, (read(line, way) for way in other_ways)), record)
        swallowed = len(record.lines) > 1 and are_whole_rows(record.lines, separator, width)
        if bare or (record.cells and not swallowed):
            for _ in record.lines[1:]:
                again.popleft()
            yield record
        # In a TSV file a quotation mark may be just part of an essay.
        elif separator == "\t" and (len(record.lines) == 1 or line.count("\t") + 1 >= width):
            yield Record(list(map(_unquoted, line.rstrip("\r\n").split("\t"))), [line], dialect)
        elif record.cells:
            raise AnchormarkError(
                f"{name}, row {number}: a quotation mark opens in the row that starts "
                f"{quoted(line)} and closes in the row that starts {quoted(record.lines[-1])}, "
                "which makes them one essay. Delete both marks. If it is one essay, save as .xlsx."
            )
        else:
            raise AnchormarkError(
                f"{name}, row {number}: the quotation marks do not pair up in the row that starts "
                f'{quoted(line)}. Inside a quoted cell, write each " twice. If the file was cut '
                "off, save it again."
            )


def _unquoted(cell: str) -> str:
    match = _WHOLLY_QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell
