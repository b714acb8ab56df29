"""Keeps one assignment's model up with its marks, in a thread, so that no page waits for it."""

import logging
import threading
from collections.abc import Callable, Sequence

from anchormark.errors import AnchormarkError
from anchormark.representations.cache import cached_in
from anchormark.representations.encoder_spec import EncoderSpec, encoder_for
from anchormark.web.assignment import Assignment
from anchormark.web.encoding import Encoding
from anchormark.web.outcome import Outcome, as_related, outcome_of

VECTORS = "vectors"


class Learner:
    """Serves one setup. Until every essay is encoded, it learns with the fast preset."""

    def __init__(self, assignment: Assignment, related: Sequence[Assignment]) -> None:
        self._assignment, self._related = assignment, related
        self._changed = threading.Condition()
        self._working = self._stopped = False
        self.outcome: Outcome | None = None
        """The latest, which may be a mark or two behind."""
        self.encoding: Encoding | None = None
        self.failure = ""

    @property
    def busy(self) -> bool:
        return not self.failure and (
            self._behind or bool(self.encoding and self.encoding.under_way)
        )

    def wake(self) -> None:
        """Start on anything that is left to do."""
        with self._changed:
            if not self._working and self._next_step():
                self._working = True
                threading.Thread(target=self._work, daemon=True).start()

    def final_outcome(self) -> Outcome:
        """Wait for the outcome that takes in every mark."""
        with self._changed:
            self.wake()
            # An encoder that is already on the disk takes a moment to find; a download, minutes.
            self._changed.wait_for(lambda: not self.busy, timeout=2)
            self._changed.wait_for(lambda: not self._working)
            if self.failure or self.outcome is None or self._stopped:
                raise AnchormarkError(self.failure or "The settings have just changed. Try again.")
            if self.encoding and self.encoding.under_way:
                raise AnchormarkError(
                    "The encoder is still downloading, and the model's marks will change once it "
                    "has read the essays. Try again when it has finished."
                )
            return self.outcome

    def stop(self) -> None:
        """Once this returns, nothing more is written to the assignment's folder."""
        with self._changed:
            self._stopped = True
            self._changed.wait_for(lambda: not self._working)

    @property
    def _preset(self) -> str:
        return "standard" if self.encoding and self.encoding.finished else "fast"

    @property
    def _behind(self) -> bool:
        outcome, state = self.outcome, self._assignment.state
        return outcome is None or outcome.state is not state or outcome.preset != self._preset

    def _next_step(self) -> Callable[[], None] | None:
        if self._stopped or self.failure:
            return None
        if self._behind:
            return self._learn
        encoding = self.encoding
        return encoding.step if encoding and encoding.under_way and not encoding.fetching else None

    def _work(self) -> None:
        while True:
            with self._changed:
                if not (step := self._next_step()):
                    self._working = False
                    self._changed.notify_all()
                    return
            try:
                with cached_in(self._assignment.folder / VECTORS):
                    step()
            except AnchormarkError as error:
                self.failure = str(error)
            except Exception:  # A thread has no caller, and pages would wait for ever.
                logging.exception("Learning failed")
                self.failure = "Something went wrong while learning. The terminal has the details."

    def _learn(self) -> None:
        state = self._assignment.state

        def encoder(outcome: Outcome) -> EncoderSpec:
            return encoder_for(outcome.scorer.screens[""].language, state.most_marks)

        if self.outcome and self.encoding and self.encoding.spec != encoder(self.outcome):
            self.encoding = None  # Many marks call for a deeper reading.
        related = [as_related(a.state) for a in self._related if a.state.setup.confirmed]
        outcome = outcome_of(state, related, self._preset)
        if state.setup.preset == "standard" and self.encoding is None:
            texts = [found.text for found in outcome.scorer.screen(state.collection.essays, "")]
            texts += [essay.cleaned for other in related for essay in other.essays]
            with self._changed:
                self.encoding = Encoding(list(filter(None, texts)), encoder(outcome), self.wake)
        self.outcome = outcome
