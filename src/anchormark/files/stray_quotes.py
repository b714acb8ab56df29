"""Tells a cell with line breaks from rows that two stray quotation marks have swallowed."""

import re

_LONGEST_ID_OR_MARK = 40


def are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """`lines` were read as one record of a table that is `width` cells wide."""
    rows = [line.rstrip("\r\n").split(separator) for line in lines if not line.isspace()]
    if width < 2 or any(len(row) < width or row[0].startswith(" ") for row in rows[1:]):
        return False
    exact = all(len(row) == width for row in rows)
    if separator == "\t":
        # A row cannot start with an indent, or with the doubled quote of a properly quoted essay.
        return exact and all(row[0].strip() and not row[0].startswith('""') for row in rows[1:])
    # Commas are common in essays, so the cells around each essay must look like ids and marks.
    opened = (at for at, cell in enumerate(rows[0][:width]) if cell.count('"') % 2)
    at = next(opened, None)
    if at is None or len(rows[0]) < width:
        return False
    before = [cell for row in rows[1:] for cell in row[:at]]
    after = [cell for row in rows[:-1] for cell in row[len(row) - (width - 1 - at) :]]
    if any(len(cell) > _LONGEST_ID_OR_MARK or cell.startswith(" ") for cell in before + after):
        return False
    if not all(re.match(r"[^\s\d]", row[at]) for row in rows[1:]):
        return False
    return any(re.search(r"\d", cell) for cell in before + after) or (
        exact and at > 0 and len(rows) > 2
    )
