"""Reads a rubric that was typed, pasted, or kept in a spreadsheet or a Word table."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from os import PathLike
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.header_names import plain_names
from anchormark.essays.rubric import Criterion, Rubric
from anchormark.essays.rubric_grades import GRADES_HEADING, grades_of
from anchormark.essays.rubric_levels import NUMBER, are_levels, levels_of, number
from anchormark.files import limits
from anchormark.files.office import word_rows
from anchormark.files.rows import CODE_FENCE, plain, quoted
from anchormark.files.tables import DELIMITED, WORKBOOKS, read_table
from anchormark.files.text import decode, unreadable

MOST_CHARACTERS = 100_000
_MOST_ROWS = 1000
_Grid = list[list[str]]
_WEIGHT = re.compile(rf"[x×*]?\s*({NUMBER})\s*[x×]?\s*(%)?", re.IGNORECASE)
_WEIGHT_IN_A_NAME = re.compile(
    rf" ?(?:\(|(?<= ))(?:(?:[x×]|weight:?) ?({NUMBER} ?%?)|({NUMBER} ?[%x×]))\)?$", re.IGNORECASE
)
_WEIGHT_HEADINGS = plain_names("weight,weights,weighting,multiplier,gewicht,gewichtung,peso,váha")
# A note on the criterion, a space for the marker's pen, or a sum of the rest.
_NO_DESCRIPTORS = plain_names("description,score,mark,marks,points,pts,total,comments,comment")
_NO_NAME = plain_names("descriptor,descriptors,description")
_LEVEL_LINE = re.compile(
    r"(?:[-*•] )?(?:([^:=,;\t]{1,40}?) ?[:=]|(\d+(?:[-–]\d+)?)(?:[.)]| [-–—])?) (.+)"
)
_EXAMPLE = (
    "Give a table with the levels along the top and a criterion in each row, or type each "
    "criterion's name with a line for each level below it, such as '3: Ideas are clear'."
)


def read_rubric(path: str | PathLike[str]) -> Rubric:
    return parse_rubric(rubric_text(Path(path)), Path(path).name)


def rubric_text(path: Path) -> str:
    """A file's rubric as it would be pasted, so that it can be shown and edited."""
    suffix = path.suffix.lower()
    if suffix not in (".docx", ".md", *WORKBOOKS, *DELIMITED):
        raise AnchormarkError(
            f"Cannot read a rubric from {path.name}. Save it as .xlsx, .ods, .csv, .docx or .txt."
        )
    try:
        limits.check_size(path.name, path.stat().st_size, limits.DOCUMENT_TEXT_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error
    if suffix == ".docx":
        grid = word_rows(path.name, data)
    elif suffix in WORKBOOKS:
        table = read_table(path)
        grid = [[re.sub(r"^column \d+$", "", header) for header in table.headers]]
        grid += [list(row.cells) for row in islice(table.rows, _MOST_ROWS + 1)]
    else:
        return decode(path.name, data)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(grid)
    return text.getvalue()


def parse_rubric(text: str, name: str = "The rubric") -> Rubric:
    """A table with tabs, bars or commas between its cells, or each criterion above its levels."""
    if len(text) > MOST_CHARACTERS or text.count("\n") > _MOST_ROWS:
        raise AnchormarkError(
            f"{name} is over {MOST_CHARACTERS:,} characters or {_MOST_ROWS:,} lines, which is the "
            "limit. Give the rubric alone."
        )
    grid = _cells(text.removeprefix("\ufeff"))
    end = _start_of_grades(grid)
    try:
        rubric = Rubric(_weighed(list(_criteria(grid[:end])))).checked()
        return replace(rubric, grades=grades_of(grid[end:], rubric.most), text=text)
    except AnchormarkError as error:
        raise AnchormarkError(f"{name}: {error}") from None


def _cells(text: str) -> _Grid:
    lines = [line for line in text.splitlines() if line.strip() and not CODE_FENCE.fullmatch(line)]
    if sum("|" in line for line in lines) > len(lines) / 2:
        ruled = (line.strip().replace("**", "") for line in lines if line.strip("|-: "))
        return _tidied([line.removeprefix("|").removesuffix("|").split("|") for line in ruled])
    listed = sum(bool(_LEVEL_LINE.fullmatch(line.strip())) for line in lines)
    separators = "\t" if "\t" in text else "" if listed > max(1, len(lines) / 3) else ",;"
    grids = (
        _tidied(list(csv.reader(io.StringIO("\n".join(lines)), delimiter=separator)))
        for separator in separators
    )
    # Descriptors may hold either sign, but the headings hold only the one that divides them.
    return max(grids, key=_cells_under_headings, default=_tidied([[line] for line in lines]))


def _cells_under_headings(grid: _Grid) -> int:
    """0 unless the table is as wide as its headings."""
    table = _table(grid)
    return sum(map(bool, chain(*table))) if table and table[0][-1] else 0


def _tidied(grid: _Grid) -> _Grid:
    """Without empty rows and columns. A cell keeps its line breaks."""
    cells = [
        [
            "\n".join(filter(None, (" ".join(line.split()) for line in cell.split("\n"))))
            for cell in row
        ]
        for row in grid
    ]
    limits.check_count("The rubric", max(map(len, cells), default=0), _MOST_ROWS, "columns")
    return _turned([column for column in _turned(list(filter(any, cells))) if any(column)])


def _turned(grid: _Grid) -> _Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue="")]


def _table(grid: _Grid) -> _Grid:
    """From the row of headings on. Empty if there is none, as when levels are listed."""
    start = next((at for at, row in enumerate(grid) if len(set(row) - {""}) > 1), len(grid))
    table = grid[start : _start_of_grades(grid)]
    if len(table) < 2 or (table[0][0].isdecimal() and not any(table[0][2:])):
        return []
    if len(table) > 2 and table[1][0] in ("", table[0][0]):
        # The levels' names are in one row and their marks in the next.
        pairs = zip(*table[:2], strict=True)
        table[:2] = [[" ".join(dict.fromkeys(pair)).strip() for pair in pairs]]
    return table


def _start_of_grades(grid: _Grid) -> int:
    starts = (at for at, row in enumerate(grid) if at > 1 and GRADES_HEADING.match(row[0]))
    return next(starts, len(grid))


def _across(table: _Grid) -> list[str]:
    return [heading for heading in table[0][1:] if _is_level(heading)]


def _is_level(heading: str) -> bool:
    return bool(heading) and plain(heading) not in _WEIGHT_HEADINGS | _NO_DESCRIPTORS


def _criteria(grid: _Grid) -> Iterator[Criterion]:
    table = _table(grid)
    if not table:
        yield from _listed([" ".join(" ".join(row).split()) for row in grid])
        return
    if [*map(plain, table[0][1:])] in (["level", name] for name in _NO_NAME):
        yield from _one_level_a_row(table[1:])
        return
    if not are_levels(_across(table)) and are_levels(_across(_turned(table))):
        table = _turned(table)
    headings = [" ".join(cell.split()) for cell in table[0][1:]]
    for title, *row in table[1:]:
        # A section's title spans the table, and a row for the total has no words.
        worded = any(character.isalpha() for cell in row for character in cell)
        if not set(row) - {"", title} or (plain(title) in _NO_DESCRIPTORS and not worded):
            continue
        cells = [pair for pair in zip(headings, row, strict=True) if pair[1].strip("-–—")]
        weight = next((cell for name, cell in cells if plain(name) in _WEIGHT_HEADINGS), "")
        yield _criterion(title, [cell for cell in cells if _is_level(cell[0])], weight)


def _one_level_a_row(rows: _Grid) -> Iterator[Criterion]:
    levels: dict[str, list[tuple[str, str]]] = {}
    name = ""
    for title, level, descriptor in rows:
        levels.setdefault(name := title or name, []).append((level, descriptor))
    return (_criterion(title, cells, "") for title, cells in levels.items())


def _listed(lines: Sequence[str]) -> Iterator[Criterion]:
    groups: list[tuple[str, list[tuple[str, str]]]] = []
    for line in lines:
        if level := _LEVEL_LINE.fullmatch(line):
            groups = groups or [("mark", [])]
            groups[-1][1].append((level[1] or level[2], level[3]))
        else:
            groups.append((line.strip("#*: "), []))
    while groups and not groups[0][1]:  # A title.
        del groups[0]
    return (_criterion(name, cells, "") for name, cells in groups)


def _criterion(title: str, cells: Sequence[tuple[str, str]], weight: str) -> Criterion:
    lines = title.split("\n")
    stated = [found for line in lines if (found := _WEIGHT_IN_A_NAME.search(line))]
    name = _WEIGHT_IN_A_NAME.sub("", lines[0])
    name = "mark" if plain(name) in _NO_NAME else name
    if not name:
        raise AnchormarkError(f"A criterion has no name. {_EXAMPLE}")
    weight = weight or (stated[0][1] or stated[0][2] if stated else "1")
    found = _WEIGHT.fullmatch(weight)
    if not found or not number(found[1]):
        raise AnchormarkError(
            f"The weight of {quoted(name)} is {quoted(weight)}. Give a number, such as 2 or 40%."
        )
    return Criterion(name, *levels_of(name, cells), number(found[1]) / (100 if found[2] else 1))


def _weighed(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """Weights that add up to 100% are shares of the total, whatever each criterion is out of."""
    if not criteria:
        raise AnchormarkError(f"No criterion was found. {_EXAMPLE}")
    names = [plain(each.name) for each in criteria]
    if twice := [each.name for each in criteria if names.count(plain(each.name)) > 1]:
        raise AnchormarkError(f"Two criteria are called {quoted(twice[0])}. Rename one.")
    if not math.isclose(sum(each.weight for each in criteria), 1):
        return tuple(criteria)
    tops = [each.points(each.scale.levels - 1) / each.weight for each in criteria]
    return tuple(
        replace(each, weight=round(each.weight * max(tops) / top, 12))
        for each, top in zip(criteria, tops, strict=True)
    )
