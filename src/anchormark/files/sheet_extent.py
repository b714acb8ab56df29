"""Refuses a sheet whose few values lie far apart, as calamine would lay out every cell between."""

import re
from functools import lru_cache

from anchormark.errors import AnchormarkError
from anchormark.files import limits

_TAG = re.compile(
    rb"<(?:[\w.-]+:)?(c|row|table|table-row|(?:covered-)?table-cell)(?=[\s/>])"
    rb"""((?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>"""
)
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,20})""")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated\s*=\s*["']\+?(\d{1,20})""")


class Extent:
    """Follows the rows and cells of an .xlsx sheet, or of all the sheets in an .ods file."""

    def __init__(self, name: str) -> None:
        self._name, self._unread = name, b""
        self._values = self._in_earlier_sheets = self._height = self._width = 0
        self._row = self._column = 0

    def feed(self, block: bytes) -> None:
        xml, end = self._unread + block, 0
        for tag in _TAG.finditer(xml):
            self._move(tag[1], tag[2])
            end = tag.end()
        last = xml.rfind(b"<", end)
        self._unread = xml[last:] if last >= 0 and len(xml) - last < limits.MEGABYTE else b""

    def check(self) -> None:
        cells = self._in_earlier_sheets + self._height * self._width
        if cells > max(limits.FREELY_SPANNED_CELLS, limits.CELLS_PER_VALUE * self._values):
            raise AnchormarkError(
                f"{self._name} spreads {self._values:,} values over {cells:,} cells, which is past "
                "the limit. Delete any stray cell far below or to the right of the table, or save "
                "the table as .csv."
            )

    def _move(self, tag: bytes, attributes: bytes) -> None:
        if tag == b"table":
            self._in_earlier_sheets += self._height * self._width
            self._height = self._width = self._row = 0
            return
        is_row = tag.endswith(b"row")
        if reference := _REFERENCE.search(attributes):
            self._row, self._column = int(reference[2]), _column_number(reference[1])
        else:
            step = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
            self._row += step * is_row
            self._column = 0 if is_row else self._column + step
        if not is_row and (not attributes.endswith(b"/") or b"value" in attributes):
            self._values += 1
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)


@lru_cache
def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**at for at, code in enumerate(letters.upper()[::-1]))
