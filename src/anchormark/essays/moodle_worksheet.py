"""Finds the columns of a Moodle grading worksheet, in any language and any order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from anchormark.essays import header_names as names
from anchormark.essays.no_mark import read_mark
from anchormark.essays.scale import read_number
from anchormark.files.rows import Row, plain

_IDENTIFIER = re.compile(r"([^\d@]{2,}?) ?\d+")
_YES = names.plain_names(
    "yes,ja,oui,sí,sim,tak,ano,áno,da,igen,kyllä,evet,ya,có,да,так,ναι,是,はい,예,네,ใช่,نعم,כן,بله"
)
_NO = names.plain_names(
    "no,nein,non,não,nee,nie,nej,nei,ne,nu,nem,ei,hayır,tidak,không,нет,ні,не,όχι,否,いいえ,아니오,"
    "아니요,ไม่,ไม่ใช่,لا,לא,خیر"
)
_MAXIMUM = re.compile(r"maks|max|massim|bestwertung|макс|最高|^(?:scale|skala|bareme|escala)$")
_FEEDBACK = re.compile("feedback|retroa|comment|koment|kommentar|comentar|отзыв|反馈|评语")


@dataclass(frozen=True)
class Worksheet:
    """The places of its columns."""

    identifier: int
    grade: int
    maximum: int
    """Or the scale, with one label on each line."""
    changeable: int | None
    feedback: int | None
    no: frozenset[str] = frozenset()
    """How it says that a grade cannot be changed."""

    def is_locked(self, row: Row) -> bool:
        return self.changeable is not None and row.cells[self.changeable] in self.no


def identifier_column(headers: Sequence[str], rows: Sequence[Row]) -> int | None:
    """Its cells are all one word, such as `Participant`, and a number."""
    for at, header in enumerate(headers):
        found = [_IDENTIFIER.fullmatch(row.cells[at].strip()) for row in rows]
        words = {match and plain(match[1]) for match in found}
        is_named = plain(header) in names.IDS_BY_PREFERENCE[0] | names.IDS_BY_PREFERENCE[1]
        if len(words) == 1 and all(found) and (at == 0 or is_named):
            return at
    return None


def worksheet(headers: Sequence[str], rows: Sequence[Row], identifier: int) -> Worksheet | None:
    titles = [plain(header) for header in headers]
    columns = [Counter(row.cells[at] for row in rows) for at in range(len(headers))]
    tops = [at for at, cells in enumerate(columns) if len(cells) == 1 and _is_top(min(cells))]
    answers = [
        at for at, cells in enumerate(columns) if {plain(cell) for cell in cells} <= _YES | _NO
    ]
    named = [at for at in tops if _MAXIMUM.search(titles[at])]

    def answer_after(top: int) -> int | None:
        """Marking workflow puts a column between. A date, or a dash for none, comes next."""
        near = range(top + 1, min(top + 3, len(headers)))
        dated = (at for at in near if at + 1 < len(headers) and _are_dates(columns[at + 1]))
        unknown = (at for at in dated if len(columns[at]) <= 2 and not _are_dates(columns[at]))
        return next((at for at in near if at in answers), next(unknown, None))

    tops = named or [at for at in tops if at > 1 and answer_after(at) is not None]
    if not tops:
        return None
    top = tops[-1]
    grades = [at for at, title in enumerate(titles) if title in names.MARK | {"note"}]
    grades = [at for at in grades if at != top and _are_grades(columns[at], min(columns[top]))]
    grade = grades[0] if grades and top - 1 not in grades else top - 1
    if grade < 0 or grade == identifier or not _are_grades(columns[grade], min(columns[top])):
        return None
    # `Grade` is also in `Grade can be changed`.
    of_grade = (at for at in answers if titles[grade] in titles[at])
    changeable = next(of_grade, answer_after(top))
    if changeable is None and titles[top] not in ("maximum grade", "scale"):
        return None
    feedback = (
        at
        for at, title in enumerate(titles)
        if _FEEDBACK.search(title) and not re.search(r"\d|submission|remise|abgabe", title)
    )
    no = frozenset() if changeable is None else _no(columns[changeable])
    return Worksheet(identifier, grade, top, changeable, next(feedback, None), no)


def _is_top(cell: str) -> bool:
    number = read_number(cell.strip())
    return number[0] > 0 if number else bool(re.search(r"\S\s*\n\s*\S", cell))


def _are_grades(cells: Counter[str], top: str) -> bool:
    marks = (read_mark(cell.strip())[0] for cell in cells)
    return "\n" in top or all(read_number(mark) for mark in marks if mark)


def _are_dates(cells: Counter[str]) -> bool:
    return all(cell.strip() == "-" or re.search(r"\d[:.]\d\d", cell) for cell in cells)


def _no(answers: Counter[str]) -> frozenset[str]:
    if any(plain(answer) in _YES | _NO for answer in answers):
        return frozenset(answer for answer in answers if plain(answer) not in _YES)
    # In a language that is not listed, locked grades are the exception.
    return frozenset(answer for answer, _ in answers.most_common()[1:])
