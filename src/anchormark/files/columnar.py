"""Parquet files and data frames, whose cells come a column at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.extras import require
from anchormark.files import limits, zips
from anchormark.files.rows import Row, Table, cell_text, distinct_headers

_ROWS_PER_BATCH = 1000


def read_parquet(path: Path) -> Table:
    require("parquet", f"Reading {path.name}", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    def batches() -> Iterator[list[list[Any]]]:
        try:
            with pyarrow.parquet.ParquetFile(
                path, buffer_size=limits.MEGABYTE, pre_buffer=False
            ) as file:
                yield [[name] for name in file.schema_arrow.names]
                for batch in file.iter_batches(_ROWS_PER_BATCH, use_threads=False):
                    yield [column.to_pylist() for column in batch.columns]
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise zips.damaged(path.name) from error

    return _table(path.name, batches())


def read_frame(native: Any) -> Table:
    import narwhals

    try:
        frame = narwhals.from_native(native)
    except (TypeError, ValueError) as error:
        raise AnchormarkError(
            f"Cannot read essays from this {type(native).__name__} ({error}). Give a path, or a "
            "pandas, Polars or Arrow data frame whose columns all have different names."
        ) from error
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    index = narwhals.maybe_get_index(frame)
    if index is not None and any(name and name not in frame.columns for name in index.names):
        frame = narwhals.from_native(native.reset_index())
    columns = [
        [None if null else v for v, null in zip(c.to_list(), c.is_null().to_list(), strict=True)]
        for c in frame.iter_columns()
    ]
    return _table("The data frame", [[[name] for name in frame.columns], columns])


def _table(name: str, batches: Iterable[list[list[Any]]]) -> Table:
    """The first batch is the header."""
    values = chain.from_iterable(zip(*columns, strict=True) for columns in batches)
    cells = ([cell_text(value) for value in row] for row in values)
    headers = distinct_headers(name, next(cells, []))
    rows = (Row(number, row) for number, row in enumerate(cells, 1))
    return Table(name, headers, rows)
