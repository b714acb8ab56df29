"""Reads a table of any supported format."""

from collections.abc import Collection
from pathlib import Path

from anchormark.files import delimited
from anchormark.files.rows import Table, table_of_grid


def read_table(source: object, expected: Collection[str] = ()) -> Table:
    """Read a file or a data frame.

    `expected` holds likely headers, in their `plain` form. They tell the header from a title.
    """
    path = Path(str(source))
    return table_of_grid(path.name, delimited.grid(path, expected), expected)
