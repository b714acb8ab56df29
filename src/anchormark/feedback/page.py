"""One student's page, as data. All its words are the teacher's, the student's or fixed ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from anchormark.essays.rubric import Criterion, Level
from anchormark.essays.scale import Mark, Scale, plain
from anchormark.essays.text import Span
from anchormark.feedback.margins import Note, Paragraph
from anchormark.feedback.points import Point

MOST_STEPS = 3
Origin = Literal["given", "moderated", "accepted", "partly", "unchecked"]


@dataclass(frozen=True)
class Score:
    mark: Mark
    out_of: Mark | None = None

    @classmethod
    def on(cls, mark: Mark, scale: Scale | None) -> "Score":
        """`Out of` is said only where the top is known, and more is better."""
        if not scale or scale.inferred or scale.labels or scale.best < scale.worst:
            return cls(mark)
        return cls(mark, plain(scale.best))


@dataclass(frozen=True)
class Reached:
    """How an essay stands on one trait. Without a rubric there are no levels."""

    trait: str
    score: Score
    level: Level | None = None
    next_level: Level | None = None
    comment: str = ""
    room: float = 0
    """The share of the trait's marks that is still to be won."""
    weight: float = 1

    @classmethod
    def on(
        cls, criterion: Criterion, mark: Mark, comments: Mapping[tuple[str, str], str]
    ) -> "Reached":
        score, at = Score.on(mark, criterion.scale), criterion.level_of(mark)
        if at is None:
            return cls(criterion.name, score)
        level, *higher = criterion.levels[at:]
        comment = comments.get((criterion.name, level.name), "")
        room = len(higher) / (len(criterion.levels) - 1)
        return cls(
            criterion.name, score, level, next(iter(higher), None), comment, room, criterion.weight
        )


@dataclass(frozen=True)
class NextStep:
    words: Literal["step_level", "step_point", "step_comments", "step_underlines"]
    about: str = ""
    aim: str = ""


@dataclass(frozen=True)
class Page:
    id: str
    name: str
    title: str
    language: str
    """Of the fixed words."""
    essay_language: str
    score: Score | None
    """None if there are several traits, and no rubric to add them up."""
    grade: str
    origin: Origin
    comment: str
    traits: tuple[Reached, ...]
    made: tuple[Point, ...]
    to_add: tuple[Point, ...]
    paragraphs: tuple[Paragraph, ...]
    notes: tuple[Note, ...]
    underlines: tuple[Span, ...]

    @property
    def steps(self) -> Sequence[NextStep]:
        """A missed point, then the weakest criteria, then what is marked on the essay itself."""
        weakest = sorted(self.traits, key=lambda each: (-each.room, -each.weight))
        named = len(self.traits) > 1
        steps = [NextStep("step_point", aim=point.text) for point in self.to_add[:1]]
        steps += [
            NextStep("step_level", each.trait * named, each.next_level.descriptor)
            for each in weakest
            if each.next_level
        ]
        steps += [NextStep("step_comments")] * bool(self.notes)
        steps += [NextStep("step_underlines")] * bool(self.underlines)
        return steps[:MOST_STEPS]
