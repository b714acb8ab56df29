"""What the user says of a table's columns, and the question when that is too little."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from anchormark.errors import AnchormarkError

Role = Literal["id", "text", "mark", "prompt", "override", "marker"]


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. The others are recognised."""

    id: str | None = None
    text: str | None = None
    marks: tuple[str, ...] = ()
    prompt: str | None = None
    sheet: str | None = None
    """Of a workbook that has several."""
    overrides: tuple[str, ...] = ()
    """One for each mark column, in the same order."""
    marker: str | None = None
    labels: tuple[str, ...] = ()
    """Those of a stated scale. They are marks even if they read `EX` or `Absent`."""
    criteria: tuple[str, ...] = ()
    """A rubric's. Unless mark columns are named, those with these names are taken."""
    zeros: Literal["marks", "unmarked"] | None = None
    """What a mark of 0 means, where a quiz gives it to essays that nobody has marked."""
    no_marks: bool = False
    """Take no column as marks."""
    no_header: bool = False
    """The first row of the essays' table is an essay. Its columns are `column 1` and so on."""


class UnclearColumnError(AnchormarkError):
    """A column is missing or has rivals. Carries what a form needs in order to ask."""

    def __init__(
        self,
        message: str,
        role: Role,
        headers: Sequence[str],
        candidates: Sequence[str] = (),
        setting: str = "",
    ) -> None:
        super().__init__(message, setting or role, candidates[0] if len(candidates) == 1 else "")
        self.role = role
        self.headers = tuple(headers)
        self.candidates = tuple(candidates)
