"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from anchormark.errors import AnchormarkError
from anchormark.files import limits, zips
from anchormark.files.rows import (
    ROWS_SEARCHED_FOR_HEADER,
    Row,
    Table,
    UnclearSheetError,
    cell_text,
    expected_count,
    is_filled,
    quoted,
    table_of_grid,
)
from anchormark.files.sheet_extent import Extent

_UNCALCULATED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def read_workbook(path: Path, expected: Collection[str], sheet: str | None) -> Table:
    notes = _checked_package(path)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            name = sheet or _likeliest_sheet(path.name, workbook, expected)
            if name not in workbook.sheet_names:
                raise UnclearSheetError(
                    path.name, f"has no sheet {quoted(name)}", workbook.sheet_names
                )
            chosen = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if len(workbook.sheet_names) > 1:
                notes.append(f"{path.name} has several sheets; {quoted(name)} was read.")
    except PasswordError as error:
        raise zips.locked(path.name) from error
    except CalamineError as error:
        raise AnchormarkError(
            f"Cannot read {path.name} as a workbook ({error}). Save it again as .xlsx or .csv."
        ) from error
    table = table_of_grid(path.name, _grid(chosen), expected)
    return replace(table, notes=(*notes, *table.notes))


def sheet_names(path: Path) -> list[str]:
    """Of a workbook that `read_workbook` has opened."""
    with CalamineWorkbook.from_path(path) as workbook:
        return workbook.sheet_names


def _checked_package(path: Path) -> list[str]:
    """Unpack once within the limits, as calamine has none. Returns notes for the summary."""
    notes = []
    with path.open("rb") as file:
        if file.read(4) == zips.OLD_OFFICE_SIGNATURE:
            return []
        archive = zips.open_zip(path.name, file, limits.WHOLE_TABLE_BYTES)
        for entry in archive.infolist():
            extent = Extent(path.name)
            for block in zips.unpacked_blocks(path.name, archive, entry):
                extent.feed(block)
                if b"<!ENTITY" in block:
                    raise zips.declares_entities(path.name)
                if _UNCALCULATED_FORMULA.search(block):
                    notes = [
                        f"{path.name} has formulas with no saved result, which were read as "
                        "blank. Open and save it in a spreadsheet program to calculate them."
                    ]
            extent.check()
    return notes


def _likeliest_sheet(name: str, workbook: CalamineWorkbook, expected: Collection[str]) -> str:
    visible = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ] or workbook.sheet_names
    if not visible:
        raise zips.damaged(name)
    if len(visible) == 1:
        return visible[0]
    promise = {}
    for title in visible:
        grid = _grid(workbook.get_sheet_by_name(title, load_merged_cells=False))
        rows = list(islice((r.cells for r in grid if is_filled(r.cells)), ROWS_SEARCHED_FOR_HEADER))
        known = max((expected_count(row, expected) for row in rows), default=0)
        promise[title] = (len(rows) > 1, known >= 2)
    best = [title for title in visible if promise[title] == max(promise.values())]
    if len(best) > 1 and promise[best[0]][0]:
        raise UnclearSheetError(name, "has several sheets that could be the one to read", best)
    return best[0]


def _grid(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        rows: Any = sheet.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows, 1):
            yield Row(number, [c.value if type(c) is CellError else cell_text(c) for c in cells])
