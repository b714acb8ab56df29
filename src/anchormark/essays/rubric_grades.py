"""Reads the grade boundaries that stand below a rubric."""

import re
from collections.abc import Sequence
from itertools import pairwise

from anchormark.errors import AnchormarkError
from anchormark.essays.rubric import Grade, as_total
from anchormark.essays.rubric_levels import NUMBER, number
from anchormark.files.rows import plain, quoted

GRADES_HEADING = re.compile(r"(?:grades|(?:grade )?boundaries) ?(?::|$)|grade$", re.IGNORECASE)
_GRADE = re.compile(
    rf"(.{{1,40}}?)[ :=≥>(]+(?:from )?({NUMBER}) ?(%)?(?: ?[-–] ?({NUMBER}))? ?(%)?\+?\)?"
)


def grades_of(grid: Sequence[Sequence[str]], most: float) -> tuple[Grade, ...]:
    """From `Grades: A 18, B 15`, a row for each grade, or a row of grades above their totals."""
    if not grid:
        return ()
    first, *rest = [[cell for cell in row if cell] for row in grid]
    first = list(filter(None, [GRADES_HEADING.sub("", first[0], count=1).strip(), *first[1:]]))
    if not first and rest and plain(rest[0][0]) == "grade":
        first, rest = rest[0][1:], rest[1:]
    if len(rest) == 1 and len(rest[0]) >= len(first) > 1:
        items = [" ".join(pair) for pair in zip(first, rest[0][-len(first) :], strict=True)]
    else:
        items = [cell for cell in first if re.search(r"\d", cell)] + [" ".join(r) for r in rest]
    parts = (part.strip() for item in items for part in re.split(r";|,(?!\d)|\n", item))
    grades = sorted((_grade(part, most) for part in parts if part), key=lambda grade: grade.least)
    for lower, upper in pairwise(grades):
        if lower.least == upper.least:
            raise AnchormarkError(
                f"The grades {quoted(lower.name)} and {quoted(upper.name)} start at the same total."
            )
    return tuple(grades)


def _grade(text: str, most: float) -> Grade:
    found = _GRADE.fullmatch(text)
    if not found:
        raise AnchormarkError(
            f"Cannot read the grade boundary {quoted(text)}. Give each grade and its lowest total, "
            "as in 'Grades: A 18, B 15, C 0', or a percentage."
        )
    least = min(number(end) for end in (found[2], found[4]) if end)
    least = as_total(least * most / 100) if found[3] or found[5] else least
    if least > most:
        raise AnchormarkError(
            f"Grade {quoted(found[1])} starts at {least:g}, but the highest total is {most}. Lower "
            "it, or add % if it is a percentage."
        )
    return Grade(found[1], least)
