"""JSON Lines, and a JSON array of objects. An object may leave out any key."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.files import limits
from anchormark.files.rows import CODE_FENCE, Row, Table, cell_text, distinct_headers, quoted
from anchormark.files.text import decode, read_lines

Objects = Iterator[tuple[int, dict[str, Any]]]


class _RepeatedKeyError(ValueError):
    pass


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if record.setdefault(key.strip(), value) is not value:
            raise _RepeatedKeyError(f"the key {quoted(key)} is given twice")
    return record


# Not strict, so that a tab typed straight into an essay is read as one.
_DECODER = json.JSONDecoder(object_pairs_hook=_unrepeated, strict=False)


def read_json(path: Path) -> Table:
    first = next((line.strip() for line in read_lines(path) if line.strip()), "")
    if not first.startswith("["):
        return _table(path.name, lambda: _lines(path))
    limits.check_size(path.name, path.stat().st_size, limits.WHOLE_TABLE_BYTES)
    array = _parsed(path.name, decode(path.name, path.read_bytes()))
    return _table(path.name, lambda: _objects(path.name, enumerate(array, 1)))


def _lines(path: Path) -> Objects:
    values = (
        (number, _parsed(f"{path.name}, row {number}", line))
        for number, line in enumerate(read_lines(path), 1)
        if not (line.isspace() or CODE_FENCE.fullmatch(line))
    )
    return _objects(path.name, values)


def _parsed(where: str, text: str) -> Any:
    try:
        return _DECODER.decode(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise AnchormarkError(
            f"{where} is not valid JSON ({error}): {quoted(text)}. Write one object on each line, "
            'such as {"id": "1", "text": "...", "mark": 4}.'
        ) from error


def _objects(name: str, values: Iterator[tuple[int, Any]]) -> Objects:
    for number, value in values:
        if not isinstance(value, dict):
            raise AnchormarkError(
                f"{name}, row {number} is {quoted(cell_text(value))}, not an object. Write each "
                'row like {"id": "1", "text": "...", "mark": 4}.'
            )
        yield number, value


def _table(name: str, objects: Callable[[], Objects]) -> Table:
    """Reads twice, because the first marked essay may be the last row."""
    keys: dict[str, None] = {}
    for _, record in objects():
        keys.update(dict.fromkeys(record))
        limits.check_count(name, len(keys), limits.COLUMNS, "columns")
    if not keys:
        raise AnchormarkError(f"{name} is empty. It needs one object per essay.")
    rows = (
        Row(number, [cell_text(record.get(key)) for key in keys])
        for number, record in objects()
        if record
    )
    return Table(name, distinct_headers(name, list(keys)), rows)
