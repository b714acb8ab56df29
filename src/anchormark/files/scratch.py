"""What a long job must remember of earlier rows, kept on disk so that memory stays flat."""

import sqlite3
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from anchormark.errors import AnchormarkError


class Scratch:
    """SQLite's temporary database: it reaches the disk only past 2 MB, and leaves no file."""

    def __init__(self, *tables: str) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("PRAGMA journal_mode = OFF")
        for table in tables:
            self._database.execute(f"CREATE TABLE {table}")

    def select(self, query: str, value: object) -> list[Any]:
        try:
            return self._database.execute(query, [value]).fetchall()
        except sqlite3.OperationalError as error:
            raise _no_room(error) from error

    def insert(self, into: str, rows: Iterable[Sequence[object]]) -> int:
        """Add the rows whose keys are new, and count them."""
        try:
            return self._database.executemany(f"INSERT OR IGNORE INTO {into}", rows).rowcount
        except sqlite3.OperationalError as error:
            raise _no_room(error) from error


def _no_room(error: sqlite3.Error) -> AnchormarkError:
    return AnchormarkError(
        f"Cannot write a temporary file ({error}). A large job needs about 1 kB an essay: free "
        "some space, or set TMPDIR (TMP on Windows) to a folder that has room."
    )


def as_blob(text: str) -> bytes:
    """SQLite's text cannot hold the lone surrogates that JSON and file names can."""
    return text.encode(errors="surrogatepass")


class FirstPlaces:
    """Where each name first stood."""

    def __init__(self) -> None:
        self._scratch = Scratch("places (name BLOB PRIMARY KEY, place INTEGER) WITHOUT ROWID")

    def repeated(self, names: Sequence[str], places: Sequence[int]) -> tuple[int, int] | None:
        """Add names. If one is not new, give its index here, and the place where it first stood."""
        rows = list(zip(map(as_blob, names), places, strict=True))
        if self._scratch.insert("places VALUES (?, ?)", rows) < len(rows):
            for index, (name, place) in enumerate(rows):
                [(first,)] = self._scratch.select("SELECT place FROM places WHERE name = ?", name)
                if first != place:
                    return index, first
        return None
