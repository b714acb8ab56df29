"""Marking scales. Methods see only positions: 0 for the worst mark, 1 for the next, and so on."""

import math
import re
import unicodedata
from dataclasses import dataclass

from anchormark.errors import AnchormarkError

Mark = int | float | str
MOST_LEVELS = 100_001
_NUMBER = r"[+-]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
_WRITTEN_MARK = re.compile(rf"({_NUMBER})\s*(?:(%)|(?:/|out of)\s*({_NUMBER}))?")


def tidy_mark(mark: object) -> str:
    """A mark as text, without the differences that typing and spreadsheets introduce."""
    # NumPy's, pandas's and Python's missing values share no type, only these spellings.
    if not isinstance(mark, str) and str(mark) in ("None", "nan", "<NA>"):
        return ""
    if mark == "":
        return ""
    text = re.sub(r"(?<=\d)\s*½", ".5", str(mark)).replace("½", ".5")
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).strip().removeprefix("'")


def read_number(text: str) -> tuple[float, float | None] | None:
    """The value in `7`, `7,5`, `4/6` or `80%`, and what it is out of, if it says."""
    match = _WRITTEN_MARK.fullmatch(text)
    if not match:
        return None
    value, percent, out_of = (part and part.replace(",", ".") for part in match.groups())
    return float(value), 100.0 if percent else float(out_of) if out_of else None


def plain(value: float) -> int | float:
    value = round(value, 9)
    return int(value) if value == int(value) else value


def as_mark(text: str, labels: tuple[str, ...] = ()) -> Mark:
    """A number where it reads as one, unless the scale has labels."""
    number = None if labels else read_number(text)
    return plain(number[0]) if number else text


@dataclass(frozen=True)
class Scale:
    """Evenly spaced marks from `worst` to `best`. Labels take the values 1, 2, 3 and so on."""

    worst: float
    best: float
    step: float = 1
    labels: tuple[str, ...] = ()
    inferred: bool = False
    """True if the ends are only the lowest and highest marks seen so far."""

    @classmethod
    def of_labels(cls, labels: tuple[str, ...], inferred: bool = False) -> "Scale":
        return cls(1, len(labels), 1, labels, inferred)

    @classmethod
    def parse(cls, text: str) -> "Scale":
        """Read `0:10`, `1:5:0.5`, `6:1` (1 is best) or `A1,A2,B1`, always worst first."""
        advice = (
            f"Cannot use the scale '{text}'. Give WORST:BEST or WORST:BEST:STEP, such as 0:10 or "
            "1:5:0.5, with a step that divides the range, or different labels from worst to "
            "best, such as D,C,B,A."
        )
        if ":" not in text:
            labels = tuple(tidy_mark(label) for label in text.split(","))
            if not all(labels) or len({label.casefold() for label in labels}) < max(2, len(labels)):
                raise AnchormarkError(advice)
            return cls._of_list(labels)
        numbers = [read_number(tidy_mark(part)) for part in text.split(":")]
        values = [number[0] for number in numbers if number]
        if len(values) != len(numbers) or len(values) > 3:
            raise AnchormarkError(advice)
        worst, best, step = [*values, 1.0][:3]
        steps = abs(best - worst) / step if step > 0 else 0
        if not 1 <= round(steps) < MOST_LEVELS or abs(steps - round(steps)) > 1e-6:
            raise AnchormarkError(advice)
        return cls(worst, best, step)

    @classmethod
    def _of_list(cls, labels: tuple[str, ...]) -> "Scale":
        # 0,1,2,3 is a range, so its estimates must not count from 1 as labels' do.
        values = [number[0] for label in labels if (number := read_number(label))]
        if len(values) == len(labels) and values[0] != values[1]:
            scale = cls(values[0], values[-1], abs(values[1] - values[0]))
            if all(math.isclose(scale.value(at), value) for at, value in enumerate(values)):
                return scale
        return cls.of_labels(labels)

    @property
    def levels(self) -> int:
        return round(abs(self.best - self.worst) / self.step) + 1

    @property
    def _stride(self) -> float:
        return math.copysign(self.step, self.best - self.worst)

    def value(self, position: float) -> float:
        return self.worst + position * self._stride

    def position_of_value(self, value: float) -> float:
        return (value - self.worst) / self._stride

    def nearest(self, position: float) -> int:
        return min(max(math.floor(position + 0.5), 0), self.levels - 1)

    def mark(self, position: float) -> Mark:
        """The mark on the scale that is nearest to a position."""
        level = self.nearest(position)
        return self.labels[level] if self.labels else plain(self.value(level))

    def position(self, mark: object, between_steps: bool = False) -> float | None:
        """Where a mark lies, or None if it is not on the scale."""
        text = tidy_mark(mark)
        number = read_number(text)
        if self.labels:
            for level, label in enumerate(self.labels):
                if label.casefold() == text.casefold() or (number and number == read_number(label)):
                    return level
            return None
        if not number:
            return None
        value, out_of = number
        if out_of not in (None, max(self.worst, self.best)):
            return None
        position = self.position_of_value(value)
        if abs(position - round(position)) < 1e-6:
            position = round(position)
        elif not between_steps:
            return None
        return position if 0 <= position <= self.levels - 1 else None

    def __str__(self) -> str:
        """The form that `parse` and `--scale` read."""
        if self.labels:
            return ",".join(self.labels)
        ends = f"{plain(self.worst)}:{plain(self.best)}"
        return ends if self.step == 1 else f"{ends}:{plain(self.step)}"
