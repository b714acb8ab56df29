"""Which columns could hold the essays' marks, and what about them calls for a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anchormark.essays import header_names as names
from anchormark.essays.no_mark import read_mark
from anchormark.essays.scale import read_number, tidy_mark
from anchormark.files.rows import Row, plain

_LETTER_GRADE = re.compile(r"[A-FU][12]?[+*-]?", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d\d")
MISSING_NUMBERS = frozenset(["NA", "NaN", "nan", "NULL"])
_BLACKBOARD_COLUMN = re.compile(r".*\] ?\|\d+")
_OTHER_QUESTION = re.compile(r"(?i)response \d+|\d+: .+|.*\?|(?:\S+ ){5,}\S+")
_SCHOOL_YEARS = frozenset(map(str, range(1, 14)))
_FEWEST_TO_JUDGE = 5


def is_exponent(cell: str) -> bool:
    return bool(_EXPONENT.fullmatch(cell))


def are_numbers(cells: Sequence[str]) -> bool:
    values = [cell for cell in cells if cell not in MISSING_NUMBERS and read_mark(cell)[0]]
    return 2 * sum(bool(read_number(v)) or is_exponent(v) for v in values) > len(values)


def _are_marks(cells: Sequence[str]) -> bool:
    marks = [tidy_mark(cell[:50]) for cell in cells if read_mark(cell)[0]]
    return are_numbers(cells) or 2 * sum(
        bool(read_number(mark) or _LETTER_GRADE.fullmatch(mark)) for mark in marks
    ) > len(marks)


@dataclass(frozen=True)
class MarkCandidates:
    headers: Sequence[str]
    titles: Sequence[str]
    """The headers in their plain form."""
    values: Sequence[Sequence[str]]
    """Each column's filled cells in the sample."""
    sample: Sequence[Row]
    free: Sequence[int]
    """The columns that have no other part and hold no prose."""
    text: int | None

    def find(self, needed: bool) -> list[int]:
        """Without `needed`, only a column that is called a mark counts."""
        if own := self._beside_the_question() or self._where(_BLACKBOARD_COLUMN):
            return own
        possible = self._possible()
        called = [at for at in self.free if self.titles[at] in names.MARK]
        called += [at for at in possible if self.titles[at] == "note"]
        if called and not any(self.titles[at] in ("mark", "marks") for at in called):
            doubted = any(map(self._may_be_the_year, called))
            called += [
                at
                for at in possible
                if at not in called and (doubted or self.titles[at] in names.ALSO_MARK)
            ]
        words = names.MARK_WORDS if needed else names.MARK
        worded = [
            at for at in possible if not words.isdisjoint(re.findall(r"[^\d ]+", self.titles[at]))
        ]
        return called or worded or (possible if needed else [])

    def doubt(self, at: int) -> str:
        """Why the only candidate may still not be the essays' marks."""
        if self._may_be_the_year(at) and (
            len(set(self.values[at])) == 1 or not names.BACKGROUND.isdisjoint(self.titles)
        ):
            return "may be the school year"
        questions = [
            other
            for other, header in enumerate(self.headers)
            if other not in (at, self.text)
            and _OTHER_QUESTION.fullmatch(header)
            and names.ABOUT_THE_STUDENT.isdisjoint(self.titles[other].split())
        ]
        if self._is_quiz() and questions and at not in self._beside_the_question():
            return "seems to be the total of several questions"
        return ""

    def has_ungraded_zeros(self, at: int) -> bool:
        """Quizzes give 0 to an essay until it is marked, and so leave no blank."""
        numbers = [
            (read_number(tidy_mark(row.cells[at])) or (None,))[0]
            for row in self.sample
            if self.text is None or row.cells[self.text].strip()
        ]
        if None in numbers or 0 not in numbers:
            return False
        others = [number for number in numbers if number]
        far_below = bool(others) and min(others) >= max(2, max(others) / 3)
        return self._is_quiz() or (far_below and numbers.count(0) >= max(3, len(numbers) / 4))

    def _possible(self) -> list[int]:
        return [
            at
            for at in self.free
            if names.NOT_MARK_WORDS.isdisjoint(self.titles[at].split())
            and self.titles[at] != "grade level"
            and _are_marks(self.values[at])
        ]

    def _where(self, header: re.Pattern[str]) -> list[int]:
        return [at for at in self.free if header.fullmatch(self.headers[at])]

    def _beside_the_question(self) -> list[int]:
        """Canvas heads a question's points with their maximum; forms repeat the question."""
        if self.text is None:
            return []
        own = {f"{self.titles[self.text]} score", f"points {self.titles[self.text]}"}
        return [
            at
            for at in self.free
            if self.titles[at] in own
            or (
                at == self.text + 1 and "n correct" in self.titles and self.titles[at][:1].isdigit()
            )
        ]

    def _is_quiz(self) -> bool:
        """From Canvas, Moodle, Google Forms or Microsoft Forms."""
        out_of = any("/" in cell for at in self._possible() for cell in self.values[at][:1])
        return not {"n correct", "time taken", "completion time"}.isdisjoint(self.titles) or (
            out_of and plain(self.headers[0]) in names.TIMESTAMP
        )

    def _may_be_the_year(self, at: int) -> bool:
        values = self.values[at]
        return (
            self.titles[at] == "grade"
            and len(values) == len(self.sample) >= _FEWEST_TO_JUDGE
            and _SCHOOL_YEARS.issuperset(values)
        )
