"""The most that is read. Each limit is far above real use; docs/inputs.md states them."""

from anchormark.errors import AnchormarkError

MEGABYTE = 1024**2
STREAMED_TABLE_BYTES = 20_480 * MEGABYTE
"""CSV, TSV, JSON Lines and Parquet, which are read a row at a time."""
WHOLE_TABLE_BYTES = 1024 * MEGABYTE
"""Workbooks, packed or unpacked, and JSON arrays."""
DOCUMENT_BYTES = 200 * MEGABYTE
DOCUMENT_TEXT_BYTES = 20 * MEGABYTE
"""The text or markup inside one document, without its pictures."""
ARCHIVE_BYTES = 4096 * MEGABYTE
ENTRIES = 100_000
PACKING_RATIO = 100
"""How many times its packed size a zip may unpack to, beyond `FREELY_UNPACKED_BYTES`."""
FREELY_UNPACKED_BYTES = 20 * MEGABYTE
PDF_PAGES = 500
ESSAY_CHARACTERS = 500_000
ROW_CHARACTERS = 10_000_000
COLUMNS = 16_384
SHEET_CELLS = 20_000_000


def check_size(what: str, size: int, most: int) -> None:
    if size > most:
        raise AnchormarkError(
            f"{what} is {size / MEGABYTE:,.0f} MB, over the limit of {most // MEGABYTE:,} MB. "
            "Split it, or save it with only the essays."
        )
