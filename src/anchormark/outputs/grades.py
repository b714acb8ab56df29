"""How a mark on the marker's scale becomes a grade in a gradebook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Mark, Scale, read_number, tidy_mark
from anchormark.files.rows import listed, quoted


@dataclass(frozen=True)
class Grading:
    """What one column of a gradebook accepts."""

    where: str
    maximum: float | None
    labels: tuple[str, ...] = ()
    decimal_sign: str = "."
    decimals: int = 2

    def points(self, value: float) -> str:
        """To two decimal places, which is what both systems show."""
        rounded = Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
        return f"{rounded.normalize():f}".replace(".", self.decimal_sign)

    def same(self, there: str, ours: str) -> bool:
        """The gradebook may show fewer decimals than it holds."""
        shown, number = read_number(there), read_number(ours)
        if not (shown and number) or self.label(there):
            return there.casefold() == ours.casefold()
        return abs(shown[0] - number[0]) <= 0.5 * 10.0**-self.decimals + 1e-9

    def label(self, grade: str) -> str | None:
        return next((own for own in self.labels if own.casefold() == grade.casefold()), None)


@dataclass(frozen=True)
class Conversion:
    scale: Scale
    grading: Grading
    grades: Mapping[Mark, str] | None
    """None where a grade is the mark's share of the maximum."""

    @classmethod
    def between(cls, scale: Scale, grading: Grading, mapping: Mapping[str, str]) -> "Conversion":
        marks = [scale.mark(level) for level in range(scale.levels)]
        if mapping:
            return cls(scale, grading, _mapped(scale, marks, grading, mapping))
        same = {mark: label for mark in marks if (label := grading.label(str(mark)))}
        if len(same) == len(marks):
            return cls(scale, grading, same)
        if grading.maximum and not scale.labels and 0 <= scale.worst < scale.best:
            return cls(scale, grading, None)
        takes = f"points out of {grading.maximum:g}" if grading.maximum else listed(grading.labels)
        raise AnchormarkError(
            f"{grading.where} takes {takes or 'no points'}, and marks on the scale {scale} do not "
            "convert to that by themselves. Give every mark's grade.",
            setting="grade_map",
            value=f"{marks[-1]}={_best(grading)},{marks[-2]}=...",
        )

    def grade(self, mark: Mark) -> str:
        if self.grades is None:
            return self.grading.points(float(mark) / self.scale.best * (self.grading.maximum or 0))
        if mark not in self.grades:
            raise AnchormarkError(
                f"The mark {mark} is not a step of the scale {self.scale}, so it has no grade. "
                "Give a scale that has it.",
                setting="scale",
            )
        return self.grades[mark]

    def described(self, marks: Iterable[Mark]) -> tuple[str, ...]:
        if self.grades is None and self.scale.best == self.grading.maximum:
            return (f"Each mark is the same grade, out of {self.scale.best:g}",)
        return tuple(map(self._describe, marks))

    def _describe(self, mark: Mark) -> str:
        grade = self.grade(mark)
        top = f" out of {self.scale.best:g}" if self.grades is None else ""
        in_points = self.grading.maximum and not self.grading.label(grade)
        return f"{mark}{top} is {grade}" + (
            f" out of {self.grading.maximum:g}" if in_points else ""
        )


def parse_grade_map(text: str) -> dict[str, str]:
    """Read `A=95,B=85`, or `A=9,5;B=8,5` where a comma is the decimal sign."""
    pairs = [part.partition("=") for part in text.split(";" if ";" in text else ",")]
    mapping = {mark.strip(): grade.strip() for mark, _, grade in pairs}
    if len(mapping) < len(pairs) or not all(mapping) or not all(mapping.values()):
        raise AnchormarkError(
            f"Cannot use the grade map {quoted(text)}. Give each mark once, with its grade, such "
            "as A=95,B=85,C=75."
        )
    return mapping


def _best(grading: Grading) -> str:
    return f"{grading.maximum:g}" if grading.maximum else ("...", *grading.labels)[-1]


def _mapped(
    scale: Scale, marks: list[Mark], grading: Grading, mapping: Mapping[str, str]
) -> dict[Mark, str]:
    grades: dict[Mark, str] = {}
    for mark, grade in mapping.items():
        position = scale.position(mark)
        if position is None or scale.mark(position) in grades:
            raise AnchormarkError(
                f"The grade map's {quoted(mark)} is repeated, or is not on the scale {scale}. Give "
                "each mark on the scale once."
            )
        grades[scale.mark(position)] = _accepted(grading, grade)
    if missing := [str(mark) for mark in marks if mark not in grades]:
        raise AnchormarkError(f"The grade map leaves out {listed(missing)}. Give each its grade.")
    return grades


def _accepted(grading: Grading, grade: str) -> str:
    if label := grading.label(grade):
        return label
    number = read_number(tidy_mark(grade))
    if grading.maximum and number and number[1] in (None, 100, grading.maximum):
        value = number[0] * (grading.maximum / number[1] if number[1] else 1)
        if 0 <= value <= grading.maximum:
            return grading.points(value)
    takes = f"0 to {grading.maximum:g}" if grading.maximum else listed(grading.labels, "or")
    raise AnchormarkError(
        f"{grading.where} takes {takes or 'no points'}, so the grade map cannot give "
        f"{quoted(grade)}. Change that grade."
    )
