"""The most that is read. Each limit is far above real use; docs/inputs.md states them."""

from anchormark.errors import AnchormarkError

MEGABYTE = 1024**2
STREAMED_TABLE_BYTES = 20_480 * MEGABYTE
"""CSV, TSV, JSON Lines and Parquet, which are read a row at a time."""
WHOLE_TABLE_BYTES = 1024 * MEGABYTE
"""Workbooks, packed or unpacked, and JSON arrays."""
ROW_CHARACTERS = 10_000_000
COLUMNS = 16_384
ESSAY_CHARACTERS = 500_000
CELLS_PER_VALUE = 20
"""How thinly a sheet's values may be spread, once they span over `FREELY_SPANNED_CELLS`."""
FREELY_SPANNED_CELLS = 7_000_000

DOCUMENT_BYTES = 200 * MEGABYTE
DOCUMENT_TEXT_BYTES = 20 * MEGABYTE
"""The text or markup inside one document, without its pictures."""
XML_TAGS = 500_000
HTML_TAGS = 50_000
PDF_PAGES = 500

ARCHIVE_BYTES = 4096 * MEGABYTE
ENTRIES = 50_000
PACKING_RATIO = 100
"""How many times its own size a zip may unpack to, once past `FREELY_UNPACKED_BYTES`."""
FREELY_UNPACKED_BYTES = 100 * MEGABYTE


def check_count(what: str, count: int, most: int, things: str) -> None:
    if count > most:
        raise AnchormarkError(
            f"{what} has more than {most:,} {things}, which is the limit. Split it, or save it "
            "with only the essays."
        )


def check_size(what: str, size: int, most: int) -> None:
    if size > most:
        raise AnchormarkError(
            f"{what} is {size / MEGABYTE:,.0f} MB, over the limit of {most // MEGABYTE:,} MB. "
            "Split it, or save it with only the essays."
        )
