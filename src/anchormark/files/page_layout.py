"""Rebuilds paragraphs from lines on pages, without the page headers, footers and numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|seite|página|p\.)? ?\d{1,3}(?: ?(?:/|of) ?\d{1,3})?\W*")
_LINE_END_HYPHEN = re.compile(r"\b(\w*)\ufffe\s*(\w*)")
_MARGIN_POINTS = 55
_EDGE_SHARE = 0.14
_MOST_FURNITURE_LINES = 3
_MOST_FURNITURE_WORDS = 12


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    bottom: float
    top: float
    """In points, up from the foot of the page."""
    tagged_as_furniture: bool


@dataclass(frozen=True)
class Page:
    height: float
    lines: list[Line]


def body_text(pages: list[Page]) -> str:
    steps = sorted(
        above.bottom - below.bottom
        for page in pages
        for above, below in pairwise(page.lines)
        if above.bottom - below.bottom > 2
    )
    pitch = steps[len(steps) // 3] if steps else 0
    repeats = Counter(key for page in pages for key in set(map(_place_and_words, page.lines)))
    lines = []
    for page in pages:
        furniture = _furniture(page, pitch, repeats)
        lines += [line for line in page.lines if line not in furniture]
    if not lines:
        return ""
    right = max(line.right for line in lines)
    text = lines[0].text + "".join(
        ("\n\n" if _starts_paragraph(above, below, pitch, right) else "\n") + below.text
        for above, below in pairwise(lines)
    )
    return _LINE_END_HYPHEN.sub(_rejoined, text) if "\ufffe" in text else text


def _place_and_words(line: Line) -> tuple[int, str]:
    return round(line.bottom), re.sub(r"\d+", "0", line.text)


def _furniture(page: Page, pitch: float, repeats: Counter[tuple[int, str]]) -> set[Line]:
    tagged = {line for line in page.lines if line.tagged_as_furniture}
    if 0 < len(tagged) < len(page.lines):
        return tagged
    from_top = sorted(((page.height - x.top, x) for x in page.lines), key=lambda pair: pair[0])
    from_foot = sorted(((x.bottom, x) for x in page.lines), key=lambda pair: pair[0])
    found = set()
    for inwards in (from_top, from_foot):
        for count, ((depth, line), (next_depth, _)) in enumerate(pairwise(inwards), 1):
            if (
                count > _MOST_FURNITURE_LINES
                or depth > _EDGE_SHARE * page.height
                or len(line.text.split()) > _MOST_FURNITURE_WORDS
            ):
                break
            gap = next_depth - depth
            repeated = repeats[_place_and_words(line)] > 1 and " " in line.text
            in_margin = depth < _MARGIN_POINTS and gap > 2.2 * pitch
            stranded = inwards is from_foot and gap > 4 * pitch
            numbering = _PAGE_NUMBER.fullmatch(line.text) and (
                gap > 1.2 * pitch or " " in line.text
            )
            if repeated or numbering or ((in_margin or stranded) and line.text[-1] not in '.,!?"”'):
                found |= {line for _, line in inwards[:count]}
    return found


def _starts_paragraph(above: Line, below: Line, pitch: float, right: float) -> bool:
    if above.bottom - below.bottom > 1.25 * pitch:
        return True
    size = below.top - below.bottom
    ends_sentence = above.text.rstrip("\"'”’)").endswith((".", "!", "?", ":", "。"))
    next_word_fitted = right - above.right > size * (1 + len(below.text.split()[0]) / 2)
    return ends_sentence and (next_word_fitted or below.left - above.left > size)


def _rejoined(parts: re.Match[str]) -> str:
    """`inter-national` was split by the typesetter; `well-known` was written so."""
    from wordfreq import zipf_frequency

    whole = parts[1] + parts[2]
    return whole if zipf_frequency(whole, "en", "small") else f"{parts[1]}-{parts[2]}"
