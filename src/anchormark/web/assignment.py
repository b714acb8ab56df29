"""One assignment's SQLite file. Each change is on the disk before anyone can see it."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing
from anchormark.scoring.evidence import position_of
from anchormark.web.state import Entry, Setup, State
from anchormark.web.uploads import Source

Record = TypeVar("Record")
DATABASE = "assignment.sqlite"
_SCHEMA = """
CREATE TABLE records (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE entries (number INTEGER PRIMARY KEY, json TEXT NOT NULL, undone INTEGER DEFAULT 0);
"""


class MarkedElsewhereError(AnchormarkError):
    """The essay was given other marks after the page that is saving was shown."""


class Assignment:
    def __init__(self, folder: Path) -> None:
        self.folder, self.key = folder, folder.name
        self._lock = threading.RLock()
        self.last_undone: Entry | None = None
        with self._transaction() as database:
            records = dict(database.execute("SELECT name, json FROM records").fetchall())
            live = database.execute("SELECT number, json FROM entries WHERE NOT undone ORDER BY 1")
            self.state = State(
                _decoded(records["source"], Source),
                _decoded(records["setup"], Setup),
                tuple(replace(_decoded(entry, Entry), number=number) for number, entry in live),
            )
            self.revealed = _decoded(records["revealed"], frozenset[str])

    @classmethod
    def create(cls, folder: Path, source: Source, setup: Setup) -> "Assignment":
        with (
            replacing(folder / DATABASE) as draft,
            closing(sqlite3.connect(draft)) as database,
            database,
        ):
            database.executescript(_SCHEMA)
            _store(database, source=source, setup=setup, revealed=[])
        return cls(folder)

    def configure(self, source: Source, setup: Setup) -> None:
        """Refuses any change that would leave a mark without its essay, trait or scale."""
        with self._lock:
            state = replace(self.state, source=source, setup=setup)
            if state.entries and source is not self.state.source:
                raise AnchormarkError("The columns cannot be changed once marking has begun.")
            if setup.confirmed:
                _check_marks(state)
            with self._transaction() as database:
                _store(database, source=source, setup=setup)
            self.state = state

    def mark(
        self,
        kind: Literal["mark", "review"],
        number: int,
        marks: Mapping[str, str],
        comment: str,
        based_on: int,
    ) -> Entry:
        """`based_on` is the entry that the marker's page showed for the essay, or 0."""
        with self._lock:
            essay = self.state.essay(number)
            earlier = self.state.latest.get(essay.id, Entry(kind, essay.id))
            unchanged = self.state.marks_of(essay) == marks
            if earlier.number != based_on:
                if unchanged and comment == earlier.comment:
                    return earlier
                raise MarkedElsewhereError("The essay was changed in another tab.")
            swayed = earlier.swayed if unchanged else essay.id in self.revealed
            return self.add(Entry(kind, essay.id, "", marks, comment, swayed))

    def add(self, entry: Entry) -> Entry:
        with self._lock:
            with self._transaction() as database:
                added = database.execute("INSERT INTO entries (json) VALUES (?)", [_encoded(entry)])
            entry = replace(entry, number=added.lastrowid or 0)
            self.state = replace(self.state, entries=(*self.state.entries, entry))
            return entry

    def undo(self, number: int) -> Entry:
        with self._lock:
            entries = self.state.entries
            entry = next((entry for entry in entries if entry.number == number), None)
            if entry is None or (entry.marks and self.state.latest[entry.essay] is not entry):
                raise AnchormarkError("That was already undone or changed, perhaps in another tab.")
            with self._transaction() as database:
                database.execute("UPDATE entries SET undone = 1 WHERE number = ?", [number])
            self.state = replace(self.state, entries=tuple(e for e in entries if e is not entry))
            self.last_undone = entry
            return entry

    def reveal(self, ids: Iterable[str]) -> None:
        """Note that the marker is about to see the model's marks for these essays."""
        with self._lock:
            if (revealed := self.revealed.union(ids)) != self.revealed:
                with self._transaction() as database:
                    _store(database, revealed=sorted(revealed))
                self.revealed = revealed

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # Without `mode=rw`, a late write would bring a deleted assignment's file back.
        address = f"{(self.folder / DATABASE).as_uri()}?mode=rw"
        try:
            with closing(sqlite3.connect(address, uri=True)) as database, database:
                database.execute("PRAGMA synchronous = EXTRA")
                yield database
        except (sqlite3.Error, KeyError, ValueError) as error:
            raise AnchormarkError(
                f"Cannot use {self.folder / DATABASE}: {error}. Nothing was changed. Check that "
                "the disk has room, or restore the file from a backup."
            ) from error


def _check_marks(state: State) -> None:
    scales = state.scales
    for essay in state.source.collection.essays:
        for trait in essay.marks:
            position_of(essay, trait, scales[trait])
    for entry in state.entries:
        for trait, mark in entry.marks.items():
            if trait not in scales:
                raise AnchormarkError(f"You have given marks for '{trait}', so it has to stay.")
            if scales[trait].position(mark) is None:
                raise AnchormarkError(
                    f"You gave essay {state.numbers[entry.essay]} the mark {mark}, which is not on "
                    "this scale. Choose a scale that has every mark given so far."
                )


def _store(database: sqlite3.Connection, **records: object) -> None:
    if isinstance(source := records.get("source"), Source):
        essays = tuple(replace(essay, _read={}) for essay in source.collection.essays)
        records["source"] = replace(source, collection=replace(source.collection, essays=essays))
    rows = [(name, _encoded(record)) for name, record in records.items()]
    database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?)", rows)


def _encoded(record: object) -> str:
    # Unlike msgspec's own encoder, `json` takes the lone surrogates that an essay may hold.
    return json.dumps(msgspec.to_builtins(record))


def _decoded(text: str, kind: type[Record]) -> Record:
    return msgspec.convert(json.loads(text), kind)
