"""Keeps an assessment up with a changing record, in the background, so that no page waits."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from anchormark.assignment.assessing import assess, reassess
from anchormark.assignment.assessment import Assessment
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.progress import Progress, reporting_to
from anchormark.representations.cache import cached_in

_SECONDS_TO_WAIT_FOR_A_DOWNLOAD = 2


class _StoppedError(Exception):
    pass


class _Worker:
    """Assesses the latest record, again and again, until it has caught up."""

    def __init__(self, follower: "Follower", stand_in: bool) -> None:
        self._follower, self._stand_in = follower, stand_in
        self.assessment: Assessment | None = None
        self.failure: tuple[Record, AnchormarkError] | None = None
        self.progress: Progress | None = None
        self.working = False

    def start_if(self, wanted: Callable[[], bool]) -> None:
        if not self.working and wanted():
            self.working = True
            threading.Thread(target=self._work, args=[wanted], daemon=True).start()

    def behind(self, record: Record) -> bool:
        return not (self.assessment and self.assessment.record is record)

    def _work(self, wanted: Callable[[], bool]) -> None:
        follower = self._follower
        while True:
            with follower.changed:
                self.working, self.progress = wanted(), None
                follower.wake()
                follower.changed.notify_all()
                if not self.working:
                    return
            record = follower.record()
            try:
                with cached_in(follower.cache), reporting_to(self._report):
                    self.assessment, self.failure = self._assess(record), None
            except _StoppedError:
                pass
            except AnchormarkError as error:
                self.failure = record, error
            except Exception:  # A thread has no caller, and pages would wait for ever.
                logging.exception("Learning failed")
                message = "Something went wrong while learning. The terminal has the details."
                self.failure = record, AnchormarkError(message)

    def _assess(self, record: Record) -> Assessment:
        assessment = self.assessment and reassess(self.assessment, record)
        assessment = assessment or assess(record, so_far=True, stand_in=self._stand_in)
        assessment.results  # noqa: B018 (Worked out here, and not while a page waits.)
        return assessment

    def _report(self, progress: Progress) -> None:
        with self._follower.changed:
            if self._follower.stopped:
                raise _StoppedError
            self.progress = progress
            self._follower.changed.notify_all()


class Follower:
    """Until the encoder has been fetched and has read the essays, the quick model stands in."""

    def __init__(self, record: Callable[[], Record], cache: Path) -> None:
        self.record, self.cache = record, cache
        self.changed = threading.Condition()
        self.stopped = False
        self._full, self._quick = _Worker(self, False), _Worker(self, True)

    @property
    def assessment(self) -> Assessment | None:
        """The latest under the present set-up. It may be a step or two behind the record."""
        return self._usable(self._full) or self._usable(self._quick)

    @property
    def busy(self) -> bool:
        return self._full_wanted() or self._quick_wanted()

    @property
    def progress(self) -> Progress | None:
        """Of the download or the reading for which the quick model is standing in."""
        return self._full.progress if self._needs_stand_in() else None

    @property
    def failure(self) -> AnchormarkError | None:
        """Why there is no assessment, or only a stand-in. `final` tries again."""
        record, error = self._full.failure or (None, None)
        now = self.record()
        # A download is not tried again for every mark, but any other fault may have been mended.
        lasts = record and record.setup == now.setup and self._usable(self._quick)
        return error if record is now or (lasts and self._needs_stand_in()) else None

    def wake(self) -> None:
        """Start on anything that is left to do."""
        with self.changed:
            self._quick.start_if(self._quick_wanted)
            self._full.start_if(self._full_wanted)

    def final(self) -> Assessment:
        """Wait for the assessment that takes in every step. It is never a stand-in."""
        with self.changed:
            self._full.failure = None
            self.wake()
            self._wait_unless_downloading()
            assessment = self._full.assessment
            if self._full.working:
                raise AnchormarkError(
                    "The encoder is still downloading, and the model's marks will change once it "
                    "has read the essays. Try again when it has finished."
                )
            if failure := self.failure:
                raise failure
            if self.stopped or assessment is None:
                raise AnchormarkError("This assignment has just been closed. Try again.")
            return assessment

    def stop(self) -> None:
        """Once this returns, only a download may still be under way."""
        with self.changed:
            self.stopped = True
            self._wait_unless_downloading()
            self.changed.wait_for(lambda: not self._quick.working)

    def _wait_unless_downloading(self) -> None:
        full = self._full

        def downloading() -> bool:
            return full.progress is not None and full.progress.total is None

        while full.working:
            self.changed.wait_for(lambda: not full.working or downloading())
            if not self.changed.wait_for(
                lambda: not downloading(), _SECONDS_TO_WAIT_FOR_A_DOWNLOAD
            ):
                return

    def _usable(self, worker: _Worker) -> Assessment | None:
        assessment = worker.assessment
        return assessment if assessment and assessment.record.setup == self.record().setup else None

    def _needs_stand_in(self) -> bool:
        return self.record().setup.preset != "fast" and not self._usable(self._full)

    def _full_wanted(self) -> bool:
        return not self.stopped and self._full.behind(self.record()) and not self.failure

    def _quick_wanted(self) -> bool:
        record, failure = self.record(), self._quick.failure
        failed = failure is not None and failure[0] is record
        wanted = self._needs_stand_in() and self._quick.behind(record)
        return wanted and not (self.stopped or failed)
