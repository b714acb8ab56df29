"""An essay's own paragraphs, cut wherever an underline or a comment starts or ends."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from anchormark.essays.text import Span, Text


@dataclass(frozen=True)
class Note:
    """A comment in the margin."""

    number: int
    span: Span
    text: str


@dataclass(frozen=True)
class Piece:
    start: int
    """In the original, where `text` stands unchanged."""
    text: str
    underline: Span | None
    commented: bool
    notes: tuple[int, ...]
    """The numbers of the comments that end here."""


@dataclass(frozen=True)
class Paragraph:
    pieces: tuple[Piece, ...]
    notes: tuple[Note, ...]


def paragraphs_of(
    text: Text, notes: Sequence[Note] = (), underlines: Sequence[Span] = ()
) -> tuple[Paragraph, ...]:
    """A comment stands beside the paragraph in which its passage ends."""
    spans = text.paragraphs
    starts = [span.start for span in spans]
    beside: list[list[Note]] = [[] for _ in spans]
    for note in notes if spans else ():
        beside[max(bisect_left(starts, note.span.end) - 1, 0)].append(note)
    edges = sorted({edge for span in (*underlines, *(n.span for n in notes)) for edge in span})
    paragraphs = []
    for (first, last), own in zip(spans, beside, strict=True):
        inner = edges[bisect_left(edges, first + 1) : bisect_left(edges, last)]
        pieces = (
            Piece(
                start,
                text.original[start:end],
                next((span for span in underlines if span.start <= start < span.end), None),
                any(note.span.start <= start < note.span.end for note in notes),
                tuple(note.number for note in own if min(note.span.end, last) == end),
            )
            for start, end in pairwise([first, *inner, last])
        )
        paragraphs.append(Paragraph(tuple(pieces), tuple(own)))
    return tuple(paragraphs)
