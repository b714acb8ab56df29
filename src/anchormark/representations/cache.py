"""The disk cache of encoded essays: vectors under hashed keys, and never any text."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from anchormark.errors import AnchormarkError

Outcome = TypeVar("Outcome")
MOST_BYTES = 2 * 1024**3
_chosen_folder: ContextVar[Path | None] = ContextVar("cache_folder", default=None)


@contextmanager
def cached_in(folder: Path) -> Iterator[None]:
    """Keep this block's vectors in a folder of their own, so that they can be deleted with it."""
    token = _chosen_folder.set(folder)
    try:
        yield
    finally:
        _chosen_folder.reset(token)


def key_of(recipe: str, text: str) -> bytes:
    return hashlib.sha256(f"{recipe}\0{text}".encode(errors="replace")).digest()


def fetch(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """The entries that are there and intact."""

    def select(database: sqlite3.Connection) -> dict[bytes, bytes]:
        query = "SELECT CAST(value AS BLOB), checksum FROM vectors WHERE key = ?"
        rows = ((key, database.execute(query, (key,)).fetchone()) for key in keys)
        return {key: row[0] for key, row in rows if row and zlib.crc32(key + row[0]) == row[1]}

    return _transact(select) or {}


def store(entries: Mapping[bytes, bytes]) -> None:
    """Add entries, then drop the oldest until the cache is within its bound."""

    def insert(database: sqlite3.Connection) -> None:
        rows = [(key, zlib.crc32(key + value), value) for key, value in entries.items()]
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        while _bytes_used(database) > MOST_BYTES:
            oldest = "SELECT rowid FROM vectors ORDER BY rowid LIMIT 16"
            if not database.execute(f"DELETE FROM vectors WHERE rowid IN ({oldest})").rowcount:
                break

    _transact(insert)


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _transact(work: Callable[[sqlite3.Connection], Outcome]) -> Outcome | None:
    chosen = _chosen_folder.get() or os.environ.get("ANCHORMARK_CACHE")
    folder = Path(chosen).expanduser() if chosen else user_cache_path("anchormark")
    path = folder / "vectors.sqlite"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors "
                "(key BLOB PRIMARY KEY, checksum INTEGER NOT NULL, value BLOB NOT NULL)"
            )
            return work(database)
    except (OSError, sqlite3.OperationalError) as error:
        raise AnchormarkError(
            f"Cannot use the cache in {folder}: {error}. Free some space there, or set "
            "ANCHORMARK_CACHE to a folder that you may write to."
        ) from error
    except sqlite3.DatabaseError:
        # The file itself is damaged, and all that it held can be computed again.
        path.unlink(missing_ok=True)
        return None
