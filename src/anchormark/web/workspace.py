"""The folder of assignments. Each has a folder of its own, with its files, marks and vectors."""

import secrets
import shutil
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing
from anchormark.web.assignment import DATABASE, Assignment
from anchormark.web.learner import VECTORS, Learner
from anchormark.web.state import Setup
from anchormark.web.uploads import Source, Upload, receive

FORMAT_VERSION = 1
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
        self._assignments: dict[str, Assignment] = {}
        self._learners: dict[str, Learner] = {}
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
                "may write to, with --workspace."
            ) from error
        for own in self.folder.glob(_KEYS):
            self._open(own)

    def _check_format(self) -> None:
        path = self.folder / "format.json"
        if not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(msgspec.json.encode(_Format(FORMAT_VERSION)))
        try:
            version = msgspec.json.decode(path.read_bytes(), type=_Format).format_version
        except msgspec.MsgspecError as error:
            raise AnchormarkError(f"{path} is damaged. Restore it from a backup.") from error
        if version > FORMAT_VERSION:
            raise AnchormarkError(
                f"{self.folder} was saved by a newer Anchormark (format {version}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade Anchormark to open it."
            )

    def _open(self, folder: Path) -> None:
        if not (folder / DATABASE).exists():
            # The database is made last and deleted first, so an upload or a deletion was cut off.
            shutil.rmtree(folder, ignore_errors=True)
            return
        try:
            self._assignments[folder.name] = Assignment(folder)
        except AnchormarkError as error:
            self.damaged.append(str(error))

    def assignments(self) -> list[tuple[Assignment, float]]:
        """Each with the time of its last change, the latest first."""
        with self._lock:
            dated = [(a, (a.folder / DATABASE).stat().st_mtime) for a in self._assignments.values()]
        return sorted(dated, key=lambda pair: -pair[1])

    def find(self, key: str) -> Assignment | None:
        return self._assignments.get(key)

    def create(self, uploads: Sequence[Upload], setup: Setup) -> Assignment:
        folder = self.folder / secrets.token_hex(_KEY_BYTES)
        folder.mkdir(mode=0o700)
        try:
            assignment = Assignment.create(folder, receive(uploads, folder), setup)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        with self._lock:
            self._assignments[assignment.key] = assignment
        return assignment

    def learner(self, assignment: Assignment) -> Learner:
        with self._lock:
            if assignment.key not in self._learners:
                if assignment.key not in self._assignments:
                    raise AnchormarkError("This assignment has been deleted.")
                related = filter(None, map(self.find, assignment.state.setup.related))
                self._learners[assignment.key] = Learner(assignment, list(related))
            return self._learners[assignment.key]

    def configure(self, assignment: Assignment, source: Source, setup: Setup) -> None:
        with self._lock:
            self._stop(assignment.key)
            if set(assignment.state.setup.related) - set(setup.related):
                # The related essays' vectors are in with this assignment's own.
                shutil.rmtree(assignment.folder / VECTORS, ignore_errors=True)
            assignment.configure(source, setup)

    def delete(self, assignment: Assignment) -> None:
        with self._lock:
            for other in self._assignments.values():
                setup = other.state.setup
                if assignment.key in setup.related:
                    rest = tuple(key for key in setup.related if key != assignment.key)
                    self.configure(other, other.state.source, replace(setup, related=rest))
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
            for key in list(self._learners):
                self._stop(key)
        self.launcher.unlink(missing_ok=True)
        self._in_use.release()

    def _stop(self, key: str) -> None:
        if learner := self._learners.pop(key, None):
            learner.stop()
