"""The folder of assignments. Each has a folder of its own, with its files, marks and vectors."""

import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from anchormark.assignment import sharing
from anchormark.assignment.from_files import traits_of, uploaded
from anchormark.assignment.observations import Setup
from anchormark.assignment.record import Record
from anchormark.assignment.stored import DATABASE, StoredAssignment
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.files.atomic import replacing
from anchormark.storage.journal import FORMAT_VERSION
from anchormark.web.drafts import Drafts
from anchormark.web.replacing import keep_versions
from anchormark.web.uploads import SentFile, Source, keep, keep_upload, read_upload, source_of

_KEY_BYTES = 8
_KEYS = "[0-9a-f]" * 2 * _KEY_BYTES


class _Format(msgspec.Struct):
    format_version: int


class Workspace:
    def __init__(self, folder: Path) -> None:
        # A subfolder, so that the user's own folder keeps its permissions and its other files.
        self.folder = folder.expanduser().resolve() / "anchormark-assignments"
        self.launcher = self.folder / "open.html"
        self.damaged: list[str] = []
        self._assignments: dict[str, StoredAssignment] = {}
        self._drafts: dict[str, Drafts] = {}
        self._lock = threading.RLock()
        self._in_use = FileLock(self.folder / "in-use.lock", timeout=0, thread_local=False)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            self._in_use.acquire()
            self._check_format()
        except Timeout as error:
            raise AnchormarkError(
                f"Anchormark is already running on this workspace. Open {self.launcher} in your "
                "browser, or stop the other one first."
            ) from error
        except OSError as error:
            raise AnchormarkError(
                f"Cannot use {folder} as the workspace: {error.strerror}. Choose a folder that you "
                "may write to.",
                "workspace",
            ) from error
        for own in self.folder.glob(_KEYS):
            self._open(own)

    def _check_format(self) -> None:
        path = self.folder / "format.json"
        try:
            version = msgspec.json.decode(path.read_bytes(), type=_Format).format_version
        except FileNotFoundError:
            version = 0
        except msgspec.MsgspecError as error:
            raise AnchormarkError(f"{path} is damaged. Restore it from a backup.") from error
        if version > FORMAT_VERSION:
            raise AnchormarkError(
                f"{self.folder} was saved by a newer Anchormark (format {version}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade Anchormark to open it."
            )
        if version < FORMAT_VERSION:
            with replacing(path) as draft:
                draft.write_bytes(msgspec.json.encode(_Format(FORMAT_VERSION)))

    def _open(self, folder: Path) -> None:
        if not (folder / DATABASE).exists():
            # The database is made last and deleted first, so an upload or a deletion was cut off.
            shutil.rmtree(folder, ignore_errors=True)
            return
        try:
            self._assignments[folder.name] = StoredAssignment(folder)
        except AnchormarkError as error:
            self.damaged.append(str(error))

    def assignments(self) -> list[tuple[StoredAssignment, float]]:
        """Each with the time of its last change, the latest first."""
        with self._lock:
            dated = [(a, a.record.steps[-1].time) for a in self._assignments.values()]
        return sorted(dated, key=lambda pair: -pair[1])

    def find(self, key: str) -> StoredAssignment | None:
        return self._assignments.get(key)

    def drafts(self, assignment: StoredAssignment) -> Drafts:
        if assignment.key not in self._drafts:
            self._drafts.setdefault(assignment.key, Drafts(assignment))
        return self._drafts[assignment.key]

    def create(self, files: Sequence[SentFile], setup: Setup) -> StoredAssignment:
        """Keep and read new files. Refuse them unless choosing columns could mend the trouble."""
        with self.new_folder() as folder:
            keep_upload(files, folder)
            source, collection = read_upload(folder, Source())
            if source.problem and not (source.headers or source.sheets):
                raise AnchormarkError(source.problem)
            # An upload that gave no essays has been given up for this one.
            for other, _ in self.assignments():
                if source_of(other).problem:
                    self.delete(other)
            return self.start(folder, source, collection, setup)

    def take_in(self, files: Sequence[SentFile]) -> tuple[StoredAssignment, str]:
        """Open copies or shares of one assignment, and say whose share it was, if it was one.

        If the assignment is here already, they join it.
        """
        with self.new_folder() as folder:
            paths = keep(files, folder / "shares")
            record, marker = sharing.opened(paths[0])
            for path in paths[1:]:
                record = sharing.merged(record, sharing.opened(path)[0], path.name)
            shutil.rmtree(folder / "shares")
            for here, _ in self.assignments():
                if here.record.origin == record.origin:
                    folder.rmdir()
                    with here.lock:
                        here.extend(here.record.merged(record))
                    return here, marker
            return self.put(folder, record, marker=marker), marker

    @contextmanager
    def new_folder(self) -> Iterator[Path]:
        """It is removed if the block fails."""
        folder = self.folder / secrets.token_hex(_KEY_BYTES)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    def start(
        self, folder: Path, source: Source, collection: Collection, setup: Setup
    ) -> StoredAssignment:
        """A record of just these essays, still to be set up, in place of any in the folder."""
        setup = msgspec.structs.replace(setup, traits=traits_of(collection), confirmed=False)
        assignment = self.put(folder, Record().add(setup).add(*uploaded(collection)), source=source)
        keep_versions(assignment, collection.essays)
        return assignment

    def put(self, folder: Path, record: Record, **notes: object) -> StoredAssignment:
        with self._lock:
            self._stop(folder.name)
            self._assignments[folder.name] = StoredAssignment.create(folder, record, **notes)
            return self._assignments[folder.name]

    def delete(self, assignment: StoredAssignment) -> None:
        with self._lock:
            self._stop(assignment.key)
            try:
                (assignment.folder / DATABASE).unlink(missing_ok=True)
                self._assignments.pop(assignment.key, None)
                shutil.rmtree(assignment.folder)
            except OSError as error:
                raise AnchormarkError(
                    f"Cannot delete {error.filename}: {error.strerror}. Close it in other "
                    "programs, then start Anchormark again."
                ) from error

    def close(self) -> None:
        with self._lock:
            for key in self._assignments:
                self._stop(key)
        self.launcher.unlink(missing_ok=True)
        self._in_use.release()

    def _stop(self, key: str) -> None:
        self._drafts.pop(key, None)
        if assignment := self._assignments.get(key):
            assignment.follower.stop()
