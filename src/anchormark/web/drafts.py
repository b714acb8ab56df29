"""What has been typed for an essay but not saved. A reload, a skip or a restart keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from anchormark.assignment.stored import StoredAssignment

_NOTE = "drafts"


@dataclass(frozen=True)
class Draft:
    marks: Mapping[str, str]
    """As typed, on the scale or not."""
    comment: str


class Drafts:
    """By essay id. `keep` is instant, so that typing never waits for the disk."""

    def __init__(self, assignment: StoredAssignment) -> None:
        self._assignment = assignment
        self._drafts = self._written = msgspec.convert(
            assignment.notes.get(_NOTE, {}), dict[str, Draft]
        )

    def of(self, id: str) -> Draft | None:
        return self._drafts.get(id)

    @property
    def ids(self) -> list[str]:
        return list(self._drafts)

    def keep(self, id: str, draft: Draft | None) -> None:
        others = {other: kept for other, kept in self._drafts.items() if other != id}
        self._drafts = others | {id: draft} if draft else others

    def write(self) -> None:
        with self._assignment.lock:
            if (drafts := self._drafts) != self._written:
                self._assignment.note(_NOTE, drafts)
                self._written = drafts
