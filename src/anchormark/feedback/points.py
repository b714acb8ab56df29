"""What a student is told about each point of the mark scheme."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Span


@dataclass(frozen=True)
class Point:
    text: str
    status: Literal["made", "missed", "unsure"]
    span: Span | None = None
    quote: str = ""
    """The student's own sentence, which stands at `span` in the original."""
    comment: str = ""
    ruled: bool = False
    """The teacher said so."""

    @classmethod
    def of(
        cls,
        found: PointFound,
        original: str,
        share: float | None,
        made: bool | None,
        comments: Mapping[str, str],
    ) -> "Point":
        """`share` is how far up its scale the essay's mark is, and `made` the teacher's ruling.

        The model's finding is unsure where the mark speaks against it.
        """
        status = found.status
        if made is not None:
            status = "made" if made else "missed"
        elif (status, share) in (("made", 0), ("missed", 1)):
            status = "unsure"
        quote = original[slice(*found.span)] if found.span else ""
        comment = comments.get(found.point, "") if status == "missed" else ""
        return cls(found.point, status, found.span, quote, comment, made is not None)
