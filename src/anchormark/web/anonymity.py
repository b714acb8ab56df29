"""Keeps a student's name off the page while their essay is being marked."""

import re

from anchormark.essays.collection import Essay
from anchormark.essays.header_names import person_in
from anchormark.files.rows import plain

_HIDDEN = "[name hidden]"
_LINES_IN_A_SIGNATURE = 3


def paragraphs_without_name(essay: Essay) -> list[str]:
    """Hides the full name anywhere, and any part of it or of the id that stands as a signature."""
    text, person = essay.text.strip(), person_in(essay.cells)
    if len(parts := person.split()) > 1:
        text = re.sub(r"(?i)\b" + r"\s+".join(map(re.escape, parts)) + r"\b", _HIDDEN, text)
    names = {word for name in (person, essay.id, *essay.aliases) for word in plain(name).split()}
    lines = text.split("\n")
    for at in range(max(len(lines) - _LINES_IN_A_SIGNATURE, 1), len(lines)):
        words = plain(lines[at]).split()
        if words and (names.issuperset(words) or "".join(words[-1:] + words[:-1]) in names):
            lines[at] = _HIDDEN
    return re.split(r"\n\s*\n", "\n".join(lines)) if text else []
