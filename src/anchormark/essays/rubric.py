"""A rubric as plain data: criteria against levels, their weights, and grade boundaries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Mark, Scale, plain, read_number
from anchormark.files import rows


@dataclass(frozen=True)
class Level:
    name: str
    """Its heading as the teacher wrote it, such as `Good (3)` or `7-8`."""
    descriptor: str
    marks: tuple[str, ...]
    """One mark or a band of them, worst first."""


@dataclass(frozen=True)
class Criterion:
    name: str
    """The trait that it sets up."""
    scale: Scale
    levels: tuple[Level, ...]
    """Worst first."""
    weight: float = 1

    def level_of(self, mark: object) -> int | None:
        """The place of the highest level that a mark reaches. None if it is off the scale."""
        position = self.scale.position(mark, between_steps=True)
        if position is None:
            return None
        starts = (self.scale.position(level.marks[0]) or 0 for level in self.levels)
        return sum(start <= position for start in starts) - 1

    def marks_in(self, level: int) -> list[Mark]:
        """Every mark on the scale that reaches the level at this place, and no higher one."""
        marks = map(self.scale.mark, range(self.scale.levels))
        return [mark for mark in marks if self.level_of(mark) == level]

    def on(self, scale: Scale | None) -> "Criterion":
        """On a scale that was stated beside the rubric: a finer one, or the other way up."""
        if scale is None or scale == self.scale:
            return self
        places = {mark: scale.position(mark) for level in self.levels for mark in level.marks}
        found = {mark: place for mark, place in places.items() if place is not None}
        if len(found) < len(places) or (min(found.values()), max(found.values())) != (
            0,
            scale.levels - 1,
        ):
            raise AnchormarkError(
                f"The rubric marks {rows.quoted(self.name)} on the scale {self.scale}, and the "
                f"scale {scale} has other marks. A rubric needs no scale beside it."
            )
        levels = (
            replace(each, marks=tuple(sorted(each.marks, key=found.__getitem__)))
            for each in self.levels
        )
        ordered = sorted(levels, key=lambda level: found[level.marks[0]])
        return replace(self, scale=scale, levels=tuple(ordered))

    def points(self, position: float) -> float:
        """What a position adds to the total. Levels with no numbers count 1, 2, 3 and so on."""
        numbers = [number[0] for label in self.scale.labels if (number := read_number(label))]
        if not numbers:
            return self.weight * self.scale.value(position)
        below = min(max(int(position), 0), len(numbers) - 2)
        rise = numbers[below + 1] - numbers[below]
        return self.weight * (numbers[below] + (position - below) * rise)


@dataclass(frozen=True)
class Grade:
    name: str
    least: float
    """The lowest total that earns it."""


@dataclass(frozen=True)
class Rubric:
    criteria: tuple[Criterion, ...]
    grades: tuple[Grade, ...] = ()
    """Worst first."""
    text: str = field(default="", compare=False)
    """What it was read from, to be edited."""

    @property
    def scales(self) -> dict[str, Scale]:
        """The traits that it sets up, in its own order."""
        return {criterion.name: criterion.scale for criterion in self.criteria}

    @property
    def most(self) -> int | float:
        """The highest total."""
        return as_total(sum(each.points(each.scale.levels - 1) for each in self.criteria))

    @property
    def step(self) -> float:
        """Totals differ by whole numbers of this."""
        rises = [
            Fraction(each.points(at + 1) - each.points(at)).limit_denominator(10_000)
            for each in self.criteria
            for at in range(each.scale.levels - 1 if each.scale.labels else 1)
        ]
        common = math.lcm(*(rise.denominator for rise in rises))
        return max(math.gcd(*(int(rise * common) for rise in rises)) / common, 0.01)

    @property
    def final_scale(self) -> Scale:
        """Of the one mark that a gradebook takes."""
        return Scale(0, self.most, self.step) if self.has_total else self.criteria[0].scale

    @property
    def has_total(self) -> bool:
        return len(self.criteria) > 1 or bool(self.grades) or self.criteria[0].weight != 1

    def checked(self) -> "Rubric":
        falling = [each.name for each in self.criteria if each.points(1) < each.points(0)]
        if falling and self.has_total:
            raise AnchormarkError(
                f"On {rows.listed(falling)} the lowest mark is the best, so it cannot be added to "
                "a total. Number the rubric's levels upwards."
            )
        return self

    def criterion(self, trait: str) -> Criterion | None:
        return next((each for each in self.criteria if each.name == trait), None)

    def grade(self, total: Mark | None) -> str:
        """Blank if there is no total, or there are no boundaries."""
        if total is None or not self.grades:
            return ""
        reached = [grade.name for grade in self.grades if float(total) >= grade.least]
        return reached[-1] if reached else f"< {self.grades[0].name}"

    def named_as(self, columns: Sequence[str]) -> "Rubric":
        """With each criterion spelt as the column that holds its marks, if there is one."""
        spelt = {rows.plain(column): column for column in columns}
        names = [spelt.get(rows.plain(each.name), each.name) for each in self.criteria]
        if len(names) == len(columns) == 1:
            names = list(columns)
        if strays := [column for column in columns if column not in names]:
            raise AnchormarkError(
                f"The rubric has no criterion for the marks in {rows.listed(strays)}. Its criteria "
                f"are {rows.listed(names)}. Give each column of marks its criterion's name."
            )
        criteria = (replace(c, name=name) for c, name in zip(self.criteria, names, strict=True))
        return replace(self, criteria=tuple(criteria))


def as_total(value: float) -> int | float:
    """Totals are shown, and graded, to two decimal places."""
    return plain(round(value + 1e-9, 2))
