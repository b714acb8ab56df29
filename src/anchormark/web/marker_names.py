"""A marker's name as it was typed."""

from anchormark.assignment.record import Record
from anchormark.files.rows import plain

_LONGEST_NAME = 80


def known_name(typed: str, record: Record) -> str:
    """As the record spells it, so that `ali` and `Ali` are one marker."""
    name = " ".join(typed.split())[:_LONGEST_NAME]
    return next((known for known in record.markers if plain(known) == plain(name)), name)
