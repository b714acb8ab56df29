"""Cuts an essay into the pieces that a page shows, each at its offset in the original."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from anchormark.essays.collection import Essay
from anchormark.essays.text import Span
from anchormark.web.anonymity import name_spans

_PARAGRAPH = re.compile(r"\S(?:.*\S)?(?:[^\S\n]*\n[^\S\n]*\S(?:.*\S)?)*")


@dataclass(frozen=True)
class Piece:
    start: int
    text: str
    kinds: tuple[str, ...]
    """The highlights that cover it, which are also its classes on the page."""


def paragraphs(
    essay: Essay, highlights: Mapping[str, Sequence[Span]] | None = None
) -> list[list[Piece]]:
    """Without the heading, unless a cry for help is in it, and with the student's name hidden."""
    spans = {**(highlights or {}), "name": name_spans(essay), "heading": essay.heading}
    edges = {edge for own in spans.values() for span in own for edge in span}
    shown = []
    for found in _PARAGRAPH.finditer(essay.original):
        cuts = sorted({*found.span(), *(e for e in edges if found.start() < e < found.end())})
        pieces: list[Piece] = []
        for start, end in pairwise(cuts):
            kinds = tuple(k for k, own in spans.items() if any(a <= start < b for a, b in own))
            text = "[name hidden]" if "name" in kinds else essay.original[start:end]
            repeated = "name" in kinds and pieces and "name" in pieces[-1].kinds
            left_out = "heading" in kinds and "urgent" not in kinds
            if not (left_out or repeated) and (pieces or text.strip()):
                pieces.append(Piece(start, text, kinds))
        if pieces:
            shown.append(pieces)
    return shown


def passage(essay: Essay, span: Span) -> str:
    """Its words as the page shows them."""
    own = (
        [p.text for p in each if "own" in p.kinds] for each in paragraphs(essay, {"own": [span]})
    )
    return " ".join("".join(pieces) for pieces in own if pieces)
