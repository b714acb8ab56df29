"""Finds a student's name in their essay, so that it can be kept off the page."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from anchormark.essays.collection import Essay
from anchormark.essays.header_names import person_in
from anchormark.essays.text import Span
from anchormark.files.rows import plain

_WORD = re.compile(r"[^\W\d_][^\W_]+")
_WITHIN_A_NAME = re.compile(r"[ \t,.'’-]{1,3}(?:\w[.'’ ]{1,2})?")
_ENDING = 160
"""The characters in which a signature is sought."""
_CLOSING = re.compile(
    r"(?i:\b(?:sincere?ly|faithfully|truly|regards|respectfully|wishes|your friend|grüßen?"
    r"|cordialement|atentamente|saludos)(?: yours)?[,.:!]?|\b(?:yours|love|from|thanks|thank you),"
    r"|\n(?:from|by):?)\s+((?:[A-ZÀ-Þ][\w'’.-]*(?: +|(?=\n)|$)){1,4}?)(?=\s*$|\n)"
)
_INTRODUCTION = re.compile(r"(?i)\b(?:name is|name's|I am|I['’]m|I,) $")
_SET_APART = re.compile(r"(?:^|[\n.!?,–—~-]|\b(?i:by|from))[ \t]*$")
_LINE_END = re.compile(r"(?:[ ,.]|\b\w\b|\d\w*)*(?:\n|$)")


def name_spans(essay: Essay) -> list[Span]:
    """The name wherever it stands in full, and any part of it that signs or introduces."""
    text = essay.original
    spans = list(_own_names(essay))
    if signed := _CLOSING.search(text, max(len(text) - _ENDING, 0)):
        spans.append(Span(signed.start(1), signed.start(1) + len(signed[1].rstrip())))
    return spans


def _own_names(essay: Essay) -> Iterator[Span]:
    text, person = essay.original, plain(person_in(essay.cells)).split()
    parts = {
        *person,
        *(part for name in (essay.id, *essay.aliases) for part in plain(name).split()),
    }
    words = [(plain(found[0]).replace(" ", ""), found) for found in _WORD.finditer(text)]
    # Canvas runs the names together, as in `doejane`.
    for (first, one), (last, other) in pairwise(words):
        if {first + last, last + first} & parts and (one[0] + other[0]) != first + last:
            yield Span(one.start(), other.end())
    for own, run in groupby(words, lambda word: set(plain(word[1][0]).split()) <= parts):
        for span, several in _joined([found for _, found in run] if own else [], text):
            in_full = several and (len(person) > 1 or text[span.start].isupper())
            if in_full or _stands_as_a_name(text, span):
                yield span


def _joined(words: list[re.Match[str]], text: str) -> list[tuple[Span, bool]]:
    """The stretches that the words make up, each with whether it has more than one."""
    joined: list[tuple[Span, bool]] = []
    for word in words:
        if joined and _WITHIN_A_NAME.fullmatch(text, joined[-1][0].end, word.start()):
            joined[-1] = Span(joined[-1][0].start, word.end()), True
        else:
            joined.append((Span(*word.span()), False))
    return joined


def _stands_as_a_name(text: str, span: Span) -> bool:
    before = text[max(span.start - 12, 0) : span.start]
    if _INTRODUCTION.search(before):
        return text[span.start].isupper()
    at_an_end = span.start < _ENDING or span.end > len(text) - _ENDING
    return at_an_end and bool(_SET_APART.search(before) and _LINE_END.match(text, span.end))
