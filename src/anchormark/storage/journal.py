"""An assignment's SQLite file, format 2. Each change is on the disk before anyone can see it.

`steps` holds the record, a step to a row, and only ever grows. `notes` holds whatever else an
interface wants to keep, by name. Both are JSON.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing

FORMAT_VERSION = 2
_SCHEMA = f"""
CREATE TABLE steps (id TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
"""
Rows = Iterable[tuple[str, Any]]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self, steps: Rows, notes: Mapping[str, Any]) -> None:
        """Write the whole file, in place of any that is there."""
        with replacing(self.path) as draft, closing(sqlite3.connect(draft)) as database, database:
            database.executescript(_SCHEMA)
            _write(database, steps, notes)

    def version(self) -> int:
        """Format 1 did not record it here."""
        with self.transaction() as database:
            return int(database.execute("PRAGMA user_version").fetchone()[0]) or 1

    def read(self) -> tuple[list[Any], dict[str, Any]]:
        """The steps, in no particular order, and the notes."""
        with self.transaction() as database:
            steps = [json.loads(step) for (step,) in database.execute("SELECT json FROM steps")]
            notes = database.execute("SELECT name, json FROM notes")
            return steps, {name: json.loads(note) for name, note in notes}

    def write(self, steps: Rows, notes: Mapping[str, Any]) -> None:
        with self.transaction() as database:
            _write(database, steps, notes)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        # Without `mode=rw`, a late write would bring a deleted assignment's file back.
        address = f"{self.path.as_uri()}?mode=rw"
        with self.refusing_damage(), closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            with database:
                yield database

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except AnchormarkError:
            raise
        except (sqlite3.Error, KeyError, ValueError) as error:
            raise AnchormarkError(
                f"Cannot use {self.path}: {error}. Nothing was changed. Check that the disk has "
                "room, or restore the file from a backup."
            ) from error


def _write(database: sqlite3.Connection, steps: Rows, notes: Mapping[str, Any]) -> None:
    # Unlike msgspec's own encoder, `json` takes the lone surrogates that an essay may hold.
    for table, rows in (("steps", steps), ("notes", notes.items())):
        encoded = ((key, json.dumps(value)) for key, value in rows)
        database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", encoded)
