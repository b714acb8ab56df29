"""A mark scheme: the points that a good answer makes, and what an essay did with each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from anchormark.errors import AnchormarkError
from anchormark.essays.segmenting import sentences, words
from anchormark.essays.text import Span

MOST_POINTS, MOST_WORDS = 60, 80
_BULLET = re.compile(r"^\s*(?:[-–—*•◦▪·]|\(?(?:\d{1,2}|[a-z])[.)])\s+")
_MARKS = re.compile(r"[(\[]\s*\d+\s*(?:marks?|points?|pts?)?\s*[)\]]\s*\.?$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"""[.!?。]["'”’)]?$""")


@dataclass(frozen=True, slots=True)
class PointFound:
    point: str
    status: Literal["made", "missed", "unsure"]
    span: Span | None = None
    """The sentence that makes it or may do, as offsets into the essay as it was handed in."""
    contradicted: bool = False
    """Whether that sentence seems to say the opposite. The status is then `unsure`."""


def points_in(scheme: str | Iterable[str], name: str = "The mark scheme") -> tuple[str, ...]:
    """From a list of points, from text with one on each line, or from a model answer."""
    given = _points_of_text(scheme) if isinstance(scheme, str) else map(str, scheme)
    points = tuple(dict.fromkeys(" ".join(each.split()) for each in given if words(each)))
    if not 0 < len(points) <= MOST_POINTS:
        raise AnchormarkError(
            f"{name} has {len(points):,} points. Give from 1 to {MOST_POINTS}, one on each line, "
            "or a model answer with that many sentences.",
            "points",
        )
    if len(words(longest := max(points, key=len))) > MOST_WORDS:
        raise AnchormarkError(
            f"{name} has a point of over {MOST_WORDS} words: '{longest[:40]}…'. Split it.", "points"
        )
    return points


def _points_of_text(text: str) -> list[str]:
    """A line that ends with a colon is a heading. Lines that wrap in mid-sentence are joined."""
    lines = [line.strip() for line in text.splitlines() if not line.rstrip().endswith(":")]
    is_prose = not any(map(_BULLET.match, lines)) and any(len(sentences(n)) > 1 for n in lines)
    if is_prose and _SENTENCE_END.search(text.rstrip()):
        return sentences(" ".join(lines))
    return [_MARKS.sub("", _BULLET.sub("", line)) for line in lines]
