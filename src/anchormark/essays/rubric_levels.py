"""What the headings of a rubric's levels mean: their marks, their order and so their scale."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from anchormark.errors import AnchormarkError
from anchormark.essays.rubric import Level
from anchormark.essays.scale import Scale, plain, tidy_mark
from anchormark.files import rows

NUMBER = r"\d{1,4}(?:[.,]\d{1,4})?"
_BAND = rf"(?:(?<![\w.,])|(?<=^L))({NUMBER})(?:\s*%?\s*(?:[-–—]|to)\s*({NUMBER}))?"
_UNIT = r"\s*(?:marks?|points?|pts?)\b\.?"
# In `Level 2 (5-8 marks)` the marks are the numbers with a unit, or else the ones in brackets.
_MARKS_IN_A_HEADING = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (_BAND + _UNIT, rf"\(\s*{_BAND}\s*%?\s*\)", rf"{_BAND}(?!\w)(?!.*\d)")
]
_MARKS_IN_A_CELL = re.compile(
    rf"^\(?{_BAND}{_UNIT}(?:\s*[):–\n-]+\s*|\s+(?=(?-i:[A-Z])))|\s*\(\s*{_BAND}(?:{_UNIT})?\s*\)\.?$",
    re.IGNORECASE,
)
_ORDERS = (
    "u|f|e|d|c|b|a",
    "a1|a2|b1|b2|c1|c2",
    "poor|weak|inadequate|unsatisfactory|insufficient|fail|not yet|beginning|novice|emerging|below"
    "|limited|needs improvement|needs work|working towards|approaching|developing|basic|fair|pass"
    "|adequate|satisfactory|working at|expected|meets|meeting|secure|competent|proficient|good"
    "|merit|very good|strong|accomplished|advanced|above|exceeds|exceeding|greater depth|excellent"
    "|distinction|exemplary|outstanding",
    "ungenugend|mangelhaft|ausreichend|befriedigend|gut|sehr gut",
    "bronze|silver|gold",
)
_MOST_MARKS = 1001
_Band = tuple[float, float]


def number(text: str) -> float:
    return float(text.replace(",", "."))


def are_levels(headings: Sequence[str]) -> bool:
    return len(headings) > 1 and (all(map(_band, headings)) or _rises(headings) is not None)


def levels_of(criterion: str, cells: Sequence[tuple[str, str]]) -> tuple[Scale, tuple[Level, ...]]:
    """From each level's heading and descriptor, in whichever order the teacher has them."""
    if len(cells) < 2:
        raise AnchormarkError(
            f"{rows.quoted(criterion)} needs a descriptor for at least two levels."
        )
    headings, descriptors = (list(part) for part in zip(*cells, strict=True))
    bands = [_band(heading) for heading in headings]
    stated = [match for text in descriptors if (match := _MARKS_IN_A_CELL.search(text))]
    if len(stated) == len(cells):
        bands = [_ends(match) for match in stated]
        descriptors = [_MARKS_IN_A_CELL.sub("", text, count=1) for text in descriptors]
    if all(bands):
        numbered = zip(filter(None, bands), headings, descriptors, strict=True)
        return _numbered(criterion, sorted(numbered))
    rises = _rises(headings)
    if rises is None:
        raise AnchormarkError(
            f"It is not clear which of {rows.listed(headings, most=8)} is the best level of "
            f"{rows.quoted(criterion)}. Put each level's mark in its heading, as in 'Secure (3)'."
        )
    levels = [Level(name, text, (tidy_mark(name.replace(",", "")),)) for name, text in cells]
    levels = levels if rises else levels[::-1]
    return Scale.of_labels(tuple(level.marks[0] for level in levels)), tuple(levels)


def _numbered(
    criterion: str, cells: Sequence[tuple[_Band, str, str]]
) -> tuple[Scale, tuple[Level, ...]]:
    for (lower, name, _), (upper, other, _) in pairwise(cells):
        if upper[0] <= lower[1]:
            raise AnchormarkError(
                f"The levels {rows.quoted(name)} and {rows.quoted(other)} of "
                f"{rows.quoted(criterion)} share a mark. Give each level marks of its own."
            )
    step = 1 if all(end.is_integer() for band, _, _ in cells for end in band) else 0.5
    levels = tuple(Level(name, text, _marks(low, high, step)) for (low, high), name, text in cells)
    if _rises([re.sub(r"[\d\W]+", " ", level.name) for level in levels]) is False:
        # As in `Excellent (1)`.
        levels = tuple(replace(level, marks=level.marks[::-1]) for level in levels[::-1])
    marks = [mark for level in levels for mark in level.marks]
    if len(marks) > _MOST_MARKS:
        raise AnchormarkError(
            f"{rows.quoted(criterion)} has over {_MOST_MARKS:,} marks. Use fewer."
        )
    return Scale.parse(",".join(marks)), levels


def _marks(low: float, high: float, step: float) -> tuple[str, ...]:
    return tuple(str(plain(low + at * step)) for at in range(int((high - low) / step) + 1))


def _band(heading: str) -> _Band | None:
    found = (pattern.search(heading[:200]) for pattern in _MARKS_IN_A_HEADING)
    return next((_ends(match) for match in found if match), None)


def _ends(match: re.Match[str]) -> _Band:
    ends = [number(end) for end in match.groups() if end]
    return min(ends), max(ends)


def _rises(headings: Sequence[str]) -> bool | None:
    """Whether named levels run from worst to best. None unless the known names all agree."""
    names = [re.sub(r" (expectations?|standards?)$", "", rows.plain(name)) for name in headings]
    if len({heading.casefold() for heading in headings}) < len(headings):
        return None
    for order in (order.split("|") for order in _ORDERS):
        known = [order.index(name) for name in names if name in order]
        if len(set(known)) > max(1, len(names) / 2) and known in (
            sorted(known),
            sorted(known)[::-1],
        ):
            return known[0] < known[-1]
    return None
