"""An assignment in a folder of its own, where every step is kept as soon as it is taken."""

import shutil
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.checks import check
from anchormark.assignment.follower import Follower
from anchormark.assignment.observations import Observation, Shown, Step
from anchormark.assignment.record import Record
from anchormark.assignment.upgrading import upgraded
from anchormark.errors import AnchormarkError
from anchormark.storage import workspace_1
from anchormark.storage.journal import FORMAT_VERSION, Journal, Rows

DATABASE = "assignment.sqlite"
_VECTORS = "vectors"


class StoredAssignment:
    def __init__(self, folder: Path) -> None:
        """Open it, and bring it up to date if an earlier release saved it."""
        self.folder, self.key = folder, folder.name
        self.lock = threading.RLock()
        """Hold it to look at the record and add to it as one act."""
        self._journal = Journal(folder / DATABASE)
        self.record, self.notes = _read(folder)
        if self._journal.version() < FORMAT_VERSION:
            shutil.copy2(folder / DATABASE, folder / "format-1.sqlite")
            self._journal.create(_rows(self.record.steps), self.notes)
        self.follower = Follower(lambda: self.record, folder / _VECTORS)

    @classmethod
    def create(cls, folder: Path, record: Record, **notes: object) -> "StoredAssignment":
        Journal(folder / DATABASE).create(_rows(record.steps), msgspec.to_builtins(notes))
        return cls(folder)

    @property
    def marker(self) -> str:
        """Who is using this copy, if they have said."""
        return str(self.notes.get("marker", ""))

    def add(self, *observations: Observation, by: str = "") -> Step:
        with self.lock:
            self.extend(self.record.add(*observations, by=by or self.marker))
            return self.record.steps[-1]

    def undo(self, id: str) -> Step:
        """Gives the step that was undone."""
        with self.lock:
            self.extend(self.record.undo(id))
            return next(step for step in self.record.steps if step.id == id)

    def extend(self, record: Record) -> None:
        """Take a record that has all of this one's steps, if it leaves everything in order."""
        with self.lock:
            check(record, self.record)
            known = {step.id for step in self.record.steps}
            self._journal.write(_rows(step for step in record.steps if step.id not in known), {})
            self.record = record

    def show(self, ids: Iterable[str]) -> None:
        """Note that the marker is about to see the model's marks for these essays."""
        with self.lock:
            essays = self.record.essays
            if unseen := tuple(id for id in ids if id in essays and not essays[id].shown):
                self.add(Shown(unseen))

    def act_on(self, decide: Callable[[Assessment], Sequence[Observation]]) -> Assessment:
        """Add what `decide` makes of the final assessment, with no other step in between."""
        while True:
            assessment = self.follower.final()
            with self.lock:
                if assessment.record is self.record:  # Else a step was taken meanwhile.
                    if observations := decide(assessment):
                        self.add(*observations)
                    return assessment

    def give_out(self) -> Assessment:
        """The results to take away. From now on they move only when a person moves them."""

        def anything_new(assessment: Assessment) -> Sequence[Observation]:
            *given, shown = assessment.giving_out()
            return [*given, shown] if given else []

        return self.act_on(anything_new)

    def note(self, name: str, value: object) -> None:
        """Keep something of an interface's own, as JSON, apart from the record."""
        with self.lock:
            note = {name: msgspec.to_builtins(value)}
            self._journal.write((), note)
            self.notes = {**self.notes, **note}


def _read(folder: Path, with_earlier: bool = True) -> tuple[Record, Mapping[str, Any]]:
    journal = Journal(folder / DATABASE)
    version = journal.version()
    if version > FORMAT_VERSION:
        raise AnchormarkError(
            f"{folder} was saved by a newer Anchormark (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade Anchormark to open it."
        )
    with journal.refusing_damage():
        if version == FORMAT_VERSION:
            steps, notes = journal.read()
            return Record().merged(Record(msgspec.convert(steps, tuple[Step, ...]))), notes
        old = workspace_1.read_assignment(journal)
        keys = [key for key in old.setup.related if (folder.parent / key / DATABASE).exists()]
        others = {key: _read(folder.parent / key, False)[0] for key in keys if with_earlier}
        return upgraded(old, folder.name, others, journal.path.stat().st_mtime), {
            "source": old.source
        }


def _rows(steps: Iterable[Step]) -> Rows:
    return ((step.id, msgspec.to_builtins(step)) for step in steps)
