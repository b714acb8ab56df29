"""Where one essay stands, after all that people have done to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from msgspec import structs

from anchormark.assignment.observations import (
    Absence,
    Checked,
    Comment,
    Declined,
    GivenOut,
    HeldBack,
    Marking,
    Moderated,
    Observation,
    Override,
    Ruling,
    Sight,
    Skip,
)
from anchormark.essays.collection import Essay, Rating
from anchormark.essays.scale import Mark, read_number, tidy_mark


@dataclass(slots=True)
class EssayRecord:
    submitted: Essay
    markings: dict[tuple[str, str], Marking] = field(default_factory=dict)
    """By marker and trait, the latest last."""
    outdated: set[Marking] = field(default_factory=set)
    """Markings of a text that has since been replaced. They stand, but teach nothing."""
    overrides: dict[str, str] = field(default_factory=dict)
    given_out: dict[str, GivenOut] = field(default_factory=dict)
    """The model's marks that have left the assignment, by trait."""
    held_back: set[str] = field(default_factory=set)
    """The traits on which it was held when the marks left the assignment."""
    moderated: dict[str, Mark] = field(default_factory=dict)
    declined: dict[str, Mark | None] = field(default_factory=dict)
    marker: str = ""
    """Whose it is to mark."""
    comment: str = ""
    absent: bool = False
    skipped: bool = False
    checked_flags: frozenset[str] = frozenset()
    """The codes of the flags that a person has seen on it."""
    shown: bool = False
    passages_count: bool | None = None
    last_step: str = ""
    """The id of the last step that changed its marks or comment, to tell if a form is stale."""

    @property
    def in_order(self) -> list[Marking]:
        """The last on each trait is the student's mark: the latest that is no second opinion."""
        markings = list(self.markings.values())
        return [*(m for m in markings[::-1] if m.second), *(m for m in markings if not m.second)]

    @property
    def marks(self) -> dict[str, str]:
        """The student's, from a person, by trait."""
        return {marking.trait: marking.mark for marking in self.in_order}

    @property
    def lessons(self) -> list[Marking]:
        """The markings to learn from. An accepted mark would only teach the model its own view."""
        return [
            marking
            for marking in self.in_order
            if marking.sight != "accepted"
            and marking not in self.outdated
            and not same_mark(marking.mark, self.overrides.get(marking.trait, ""))
        ]

    def essay_with(self, markings: list[Marking]) -> Essay:
        named = any(marking.marker for marking in markings)
        return replace(
            self.submitted,
            marks={marking.trait: marking.mark for marking in markings},
            overrides=self.overrides,
            absent=self.absent,
            corrections=frozenset(m.trait for m in markings if m.sight != "blind"),
            marker=self.marker,
            ratings=tuple(Rating(m.marker, m.trait, m.mark) for m in markings[::-1] if named),
            passages_count=self.passages_count,
        )

    def markings_for(
        self, typed: Mapping[str, str], offered: Mapping[str, Mark | None], marker: str = ""
    ) -> list[Marking]:
        """What a person's form observes. `offered` are the model's marks that it began with."""
        markings = []
        for trait, mark in typed.items():
            standing = next((m for m in self.in_order[::-1] if m.trait == trait), None)
            if standing and standing not in self.outdated and same_mark(standing.mark, mark):
                continue
            sight: Sight = "seen" if self.shown or self.given_out else "blind"
            if same_mark(mark, tidy_mark(offered.get(trait))):
                sight = "accepted"
            markings.append(
                Marking(self.submitted.id, trait, mark, sight, marker, offered=offered.get(trait))
            )
        return markings

    def claim_for(self, marker: str) -> None:
        named = {m: structs.replace(m, marker=m.marker or marker) for m in self.markings.values()}
        self.markings = {(m.marker, m.trait): m for m in named.values()}
        self.outdated = {named.get(marking, marking) for marking in self.outdated}

    def replace_with(self, essay: Essay) -> None:
        if essay.text != self.submitted.text:
            self.outdated.update(self.markings.values())
            self.absent = self.skipped = self.shown = False
            self.passages_count, self.declined, self.checked_flags = None, {}, frozenset()
            self.held_back = set()
        self.submitted, self.marker = essay, essay.marker or self.marker

    def observe(self, observation: Observation, step: str) -> None:
        if isinstance(observation, Marking | Override | Absence | Comment):
            self.last_step = step
        match observation:
            case Marking(trait=trait, marker=marker):
                self.markings.pop((marker, trait), None)
                self.outdated.discard(observation)
                if not observation.second:
                    self.moderated.pop(trait, None)
                if observation.mark:
                    self.markings[marker, trait] = observation
                    self.absent = self.skipped = False
                    self.outdated.update([observation] * observation.outdated)
            case Override(trait=trait, mark=""):
                self.overrides.pop(trait, None)
            case Override(trait=trait, mark=mark):
                self.overrides[trait], self.absent, self.skipped = mark, False, False
            case Absence(absent=absent):
                self.absent = absent
                if absent:
                    self.markings, self.overrides, self.skipped = {}, {}, False
            case Moderated(trait=trait, mark=mark):
                self.moderated[trait] = mark
            case Comment(text=text):
                self.comment = text
            case Skip():
                self.skipped = not self.markings
            case Checked(flags=flags):
                self.checked_flags, self.skipped = self.checked_flags.union(flags), False
            case Ruling(counts=counts):
                self.passages_count, self.held_back = counts, set()
            case GivenOut(trait=trait, source="model"):
                self.given_out[trait] = observation
                self.declined.pop(trait, None)
                self.held_back.discard(trait)
            case HeldBack(trait=trait):
                self.held_back.add(trait)
            case Declined(trait=trait, proposed=proposed):
                self.declined[trait] = proposed


def same_mark(first: str, second: str) -> bool:
    one, other = (read_number(tidy_mark(mark)) for mark in (first, second))
    if one and other:
        return one[0] == other[0]
    return bool(first) and first.casefold() == second.casefold()
