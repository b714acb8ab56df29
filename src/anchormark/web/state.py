"""An assignment at one moment: what was read, how it is set up, and all that the marker did."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from anchormark.essays.collection import Collection, Essay
from anchormark.essays.scale import Scale, tidy_mark
from anchormark.scoring.evidence import position_of
from anchormark.web.uploads import Source

PLAIN_TRAIT = "mark"


@dataclass(frozen=True)
class Setup:
    title: str
    scale: str = ""
    traits: Mapping[str, str] = field(default_factory=dict)
    """Each rubric trait's own scale, or "" for the main one."""
    prompt_text: str = ""
    related: tuple[str, ...] = ()
    """The keys of earlier assignments to learn from."""
    preset: str = "standard"
    confirmed: bool = False


@dataclass(frozen=True)
class Entry:
    """One thing that the marker did. A `judgement` prefers `essay` to `other`."""

    kind: Literal["mark", "review", "skip", "judgement", "tie"]
    essay: str
    other: str = ""
    marks: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    swayed: bool = False
    """Whether the model's mark had been shown before these marks were given."""
    number: int = 0


@dataclass(frozen=True)
class State:
    source: Source
    setup: Setup
    entries: tuple[Entry, ...] = ()
    """Oldest first, without those that were undone."""

    @cached_property
    def scales(self) -> dict[str, Scale]:
        own = self.setup.traits
        traits = (*(self.source.collection.mark_columns or [PLAIN_TRAIT]), *own)
        return {trait: Scale.parse(own.get(trait) or self.setup.scale) for trait in traits}

    @cached_property
    def latest(self) -> dict[str, Entry]:
        """The entry that gives each essay its marks, for essays marked in the app."""
        return {entry.essay: entry for entry in self.entries if entry.marks}

    @cached_property
    def collection(self) -> Collection:
        """The essays with the marks that a person has given, in the file or in the app."""
        read = self.source.collection
        essays = tuple(
            replace(essay, marks=self.latest[essay.id].marks) if essay.id in self.latest else essay
            for essay in read.essays
        )
        return replace(read, essays=essays, mark_columns=tuple(self.scales))

    @cached_property
    def marked(self) -> frozenset[str]:
        """The ids of the essays that have a person's mark on any trait."""
        in_file = (e.id for e in self.source.collection.essays if any(e.marks.values()))
        return frozenset([*in_file, *self.latest])

    @cached_property
    def most_marks(self) -> int:
        """On any one trait, among the essays that can be learnt from."""
        essays = [essay for essay in self.collection.essays if essay.cleaned and not essay.problem]
        return max(sum(bool(tidy_mark(e.marks.get(t))) for e in essays) for t in self.scales)

    @cached_property
    def rows(self) -> list[int]:
        """The row of essay 1, essay 2 and so on: shuffled, as a class list's order gives names."""
        ids = [essay.id.encode(errors="replace") for essay in self.source.collection.essays]
        return sorted(range(len(ids)), key=lambda row: hashlib.sha256(ids[row]).digest())

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number that stands for each id while names are hidden."""
        essays = self.source.collection.essays
        return {essays[row].id: number for number, row in enumerate(self.rows, 1)}

    def essay(self, number: int) -> Essay:
        return self.collection.essays[self.rows[number - 1]]

    def marks_of(self, essay: Essay) -> dict[str, str]:
        """A person's marks as the scale writes them, so that `4/6` is `4`."""
        return {
            trait: str(scale.mark(position_of(essay, trait, scale)))
            for trait, scale in self.scales.items()
            if tidy_mark(essay.marks.get(trait))
        }

    def pairs(self, *kinds: str) -> list[tuple[str, str]]:
        return [(entry.essay, entry.other) for entry in self.entries if entry.kind in kinds]

    def last(self, *kinds: str) -> Entry | None:
        """The latest entry of these kinds that can still be undone."""
        own = (entry for entry in reversed(self.entries) if entry.kind in kinds)
        return next((e for e in own if not e.marks or self.latest[e.essay] is e), None)

    @property
    def skipped(self) -> set[str]:
        return {entry.essay for entry in self.entries if entry.kind == "skip"} - self.marked
