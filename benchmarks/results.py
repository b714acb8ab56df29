"""Keeps finished pieces of a benchmark on disk, so that a stopped run goes on where it was.

Each piece is filed under a digest of the package and the benchmarks, so any change starts afresh.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import anchormark
from anchormark.files.atomic import replacing


def digest_of(*folders: Path) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]


SUFFIX = f".{digest_of(Path(anchormark.__file__).parent, Path(__file__).parent)}.json"


def remembered(path: Path, compute: Callable[[], object]):
    path = path.with_suffix(SUFFIX)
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
