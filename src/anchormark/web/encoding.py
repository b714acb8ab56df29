"""Encodes a class a few essays at a time, so that learning from new marks can go on in between."""

import threading
from collections.abc import Callable, Sequence

from anchormark.errors import AnchormarkError
from anchormark.representations.encoder import essay_vectors
from anchormark.representations.encoder_files import prepared_folder
from anchormark.representations.encoder_spec import EncoderSpec

_ESSAYS_PER_STEP = 16


class Encoding:
    def __init__(self, texts: Sequence[str], spec: EncoderSpec, wake: Callable[[], object]) -> None:
        """Fetches the encoder in a thread of its own, as that may take minutes, then wakes."""
        self._texts, self.spec = texts, spec
        self.total, self.done = len(texts), 0
        self.fetching = True
        self.problem = ""
        threading.Thread(target=self._fetch, args=[wake], daemon=True).start()

    @property
    def finished(self) -> bool:
        return not self.fetching and not self.problem and self.done == self.total

    @property
    def under_way(self) -> bool:
        return not self.finished and not self.problem

    def step(self) -> None:
        texts = self._texts[self.done : self.done + _ESSAYS_PER_STEP]
        try:
            essay_vectors(texts, self.spec)
            self.done += len(texts)
        except AnchormarkError as error:
            self.problem = str(error)

    def _fetch(self, wake: Callable[[], object]) -> None:
        try:
            prepared_folder(self.spec)
        except AnchormarkError as error:
            self.problem = str(error)
        finally:
            self.fetching = False
            wake()
