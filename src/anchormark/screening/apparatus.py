"""Finds what comes with an essay but is not its prose: a title page, quotations, an excuse."""

import re
from itertools import accumulate, islice, takewhile

from anchormark.essays.name_block import GREETING, is_letterhead, kind_of_line
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text

LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_LINES_ON_A_PAGE, _LONGEST_COVER_LINE, _LONGEST_TITLE, _TITLE_LINES = 30, 200, 15, 3
_WEIGHTS = {"person": 1, "date": 1, "field": 1, "title": 0, "plain": -1, "prose": -2}
"""For the kinds of line that prove nothing by themselves."""
_COVER_WORDING = re.compile(
    r"(?i)^(?:\w+ ){0,3}(?:submitted|presented|prepared) (?:to|by|for|in)\b|^word count"
    r"|^[\d,]+ words$|^running head|(?-i:^[A-Z]{2,5}[ -]?\d{3,4}\b)"
    r"|\bpartial fulfil|^I .{0,9}(?:declare|confirm|certify).*\bown\b"
)
_INSTITUTION = re.compile(r"(?i)\b(?:universi|coll[eè]ge|academy|department|faculty|school$)")
_FIELD = re.compile(r"[A-Z]\w+(?: \w+){0,2}(?:: .*[^.!,]| 20\d\d)")
_QUOTATION = re.compile(
    r""""(?<![\w".,!?]")(?=[\w@.[])[^"]{90,}+(?<=\S)"(?!\w)"""
    r"|'(?<= ')(?=\w)(?:[^']|(?<=\w)'(?=\w)){90,}+(?<=\S)'(?:(?<=[.,!?]')|(?=[.,]| \())"
)
_BLOCK_QUOTATION = re.compile(r"(?s).*[.!?] \([^()]{0,60}\d\)")
_SPEECH = re.compile(r"(?i)\b(?:i|me|my|we|you|your)\b")
_EXCUSE = re.compile(
    r"(?i)\b(?:sorry|apolog\w+)\b.{0,120}\bI\b[^.]{0,15}(?:not|n'?t|unable|forgot)\b[^.]{0,30}"
    r"\b(?:writ\w+|finish\w*|complete\w*|do|done) (?:my|th(?:e|is)) (?:essay|assignment)\b"
)
_OPENING, _LONGEST_SPEECH = 400, 60
_LONG_QUOTATION, _MOST_QUOTED = 40, 0.6
"""The style guides set a quotation of 40 words apart from the text."""


def has_layout(text: Text) -> bool:
    """Lines and capitals say nothing of a text that is all capitals, or has a word to a line."""
    return not text.isupper() and 0 < len(LINE.findall(text.original)) - 1 < text.count(" ") / 1.5


def title_page(text: Text) -> list[Span]:
    """The opening lines, if they give a name, a course or the like, and the title among them."""
    found = islice(LINE.finditer(text.original), _LINES_ON_A_PAGE)
    spans = list(takewhile(lambda line: len(line[0]) <= _LONGEST_COVER_LINE, found))
    lines = [" ".join(line[0].split()) for line in spans]
    kinds = [_on_a_cover(line) for line in lines]
    for at, kind in enumerate(kinds):
        if kind == "plain" and _is_placed_as_a_title(at, lines, kinds):
            kinds[at] = "title"
    # The page ends where lines that belong on one have most outweighed lines that do not.
    sums = list(accumulate((_WEIGHTS.get(kind, 1) for kind in kinds), initial=0))
    end = sums.index(max(sums))
    named = not {*kinds[:end]} <= {*_WEIGHTS} or (end == 2 and "person" in kinds[:2])
    if not (text.left_out or (named and end > 1)) or is_letterhead(lines, kinds[:end]):
        return []
    last = min(end + _TITLE_LINES, len(lines))
    while end < last and kinds[end - 1] != "plain" and _is_title(spans[end], kinds[end]):
        end += 1
    return [Span(spans[0].start(), spans[end - 1].end())] if end else []


def _is_placed_as_a_title(at: int, lines: list[str], kinds: list[str]) -> bool:
    """It stands over a name, or both before and after a cover's details, as no refrain does."""
    runs_on = any(line[0].islower() for line in lines[at + 2 : at + 3])
    signed = kinds[at + 1 : at + 2] in (["name"], ["person"]) and not runs_on
    first, *_, last = [row for row, line in enumerate(lines) if line == lines[at]] * 2
    return signed or sum(_WEIGHTS.get(kind, 1) for kind in kinds[first + 1 : last]) > 0


def _on_a_cover(line: str) -> str:
    found = words(line)
    capitalised = not (line[0].islower() or any(len(word) > 3 and word.islower() for word in found))
    capitalised &= len(found) <= _LONGEST_TITLE // (1 + line.isupper()) and line[-1] != "."
    if _COVER_WORDING.search(line) or (capitalised and _INSTITUTION.search(line)):
        return "detail"
    kind = "prose" if GREETING.match(line) else kind_of_line(line)
    if kind == "title" and _FIELD.fullmatch(line):
        return "field"
    return "plain" if kind == "title" and not capitalised else kind


def _is_title(line: re.Match[str], kind: str) -> bool:
    """A wrapped sentence runs on into a line of about its own length."""
    following = len([*line.string[line.end() : line.end() + 400].splitlines(), "", ""][1].strip())
    runs_on = 0 < following < 1.3 * len(line[0]) or line.end() == len(line.string.rstrip())
    ends_like_prose = line[0][-1] in ".,!:" or (runs_on and kind == "plain")
    return len(line[0].split()) <= _LONGEST_TITLE and not (
        ends_like_prose or GREETING.match(line[0])
    )


def quotations(text: Text) -> tuple[list[Span], list[Span]]:
    """Those that are long or fill the essay; and, apart, those that may be a story's speech."""
    found = [text.locate(*quote.span()) for quote in _QUOTATION.finditer(text) if quote[0] != text]
    if ":" in text and ". (" in text:
        found += [
            block
            for before, block in zip(text.paragraphs, text.paragraphs[1:], strict=False)
            if text.original[before.end - 1] == ":"
            and _BLOCK_QUOTATION.fullmatch(text.original, *block)
        ]
    passages = [text.original[start:end] for start, end in found]
    most = max(_LONG_QUOTATION, _MOST_QUOTED * text.count(" "))
    fill = len(words(" ".join(passages))) >= most
    long = sum(size for size in map(len, map(words, passages)) if size >= _LONG_QUOTATION)
    quoted: list[Span] = []
    spoken: list[Span] = []
    for span, passage in zip(found, passages, strict=True):
        if fill or len(words(passage)) >= _LONG_QUOTATION:
            certain = text.language == "en" and not _SPEECH.search(passage)
            (quoted if certain else spoken).append(span)
    # One speech, or one quotation from a memoir, is usual in honest work.
    return quoted, spoken if fill or long > _LONGEST_SPEECH else []


def is_excuse(text: Text) -> bool:
    """Whether it opens by apologising for not having written the essay."""
    return bool(_EXCUSE.search(text, 0, _OPENING))
