"""Keeps finished pieces of a benchmark on disk, so that a stopped run goes on where it was."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from anchormark.files.atomic import replacing


def remembered(path: Path, compute: Callable[[], object]):
    if not path.exists():
        value = compute()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(value))
    return json.loads(path.read_text())


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}".replace("0.", ".", int(abs(value) < 1))


def table_row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def table_head(cells: Sequence[str]) -> str:
    return table_row(cells) + "\n" + "|---" * len(cells) + "|"
