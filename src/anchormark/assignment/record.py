"""An assignment: the steps that people took, and where they leave it."""

import secrets
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import (
    Allocation,
    Claim,
    Dropped,
    EarlierClass,
    EarlierModel,
    GivenOut,
    Observation,
    Preference,
    Removal,
    Setup,
    Shown,
    Step,
    Undo,
    Upload,
)
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.scale import Scale
from anchormark.scoring.choices import chosen_for

Kind = TypeVar("Kind", bound=Observation)
COMMON_ESSAYS = 5
"""Enough to tell a marker's standard by."""
_MOMENT = 1e-4


@dataclass(frozen=True, eq=False)
class Record:
    steps: tuple[Step, ...] = ()
    """Oldest first. Nothing is ever taken out: an undo is a step too."""

    def add(self, *observations: Observation, by: str = "") -> "Record":
        # A clock that was put back must not put this step before earlier ones.
        now = max([time.time(), *(step.time + _MOMENT for step in self.steps[-1:])])
        return Record((*self.steps, Step(secrets.token_hex(8), now, observations, by)))

    def undo(self, step: str) -> "Record":
        if step not in {own.id for own in self.undoable}:
            raise AnchormarkError("That was already undone or changed, perhaps in another tab.")
        return self.add(Undo(step))

    def merged(self, other: "Record") -> "Record":
        """Every step of both. The order of merging, and merging twice, make no difference."""
        steps = {step.id: step for step in (*self.steps, *other.steps)}
        needed = (
            step for step in steps.values() if step.id == step.whole or step.whole not in steps
        )
        return Record(tuple(sorted(needed, key=lambda step: (step.time, step.id))))

    @cached_property
    def live(self) -> list[Step]:
        """The steps that were not undone."""
        undone = {o.step for step in self.steps for o in step.observations if isinstance(o, Undo)}
        return [step for step in self.steps if step.whole not in undone]

    @cached_property
    def undoable(self) -> list[Step]:
        """Nothing can be unseen or called back, and a later change to an essay goes first."""
        latest = {id: own.last_step for id, own in self.essays.items()}
        times = {step.id: step.time for step in self.live}

        def stands(step: Step, observation: Observation) -> bool:
            ids = [getattr(observation, "essay", "")]
            ids += (
                [each.id for each in observation.essays] if isinstance(observation, Upload) else []
            )
            later = any(times.get(latest.get(id, ""), 0) > step.time for id in ids)
            return not (later or isinstance(observation, Shown | GivenOut | Undo))

        wholes = (step for step in self.live if step.id == step.whole)
        return [step for step in wholes if all(stands(step, o) for o in step.observations)]

    @property
    def origin(self) -> str:
        """The same for every copy and share of one assignment."""
        return self.steps[0].whole

    def observed(self, kind: type[Kind]) -> Iterator[Kind]:
        return (o for step in self.live for o in step.observations if isinstance(o, kind))

    @cached_property
    def setup(self) -> Setup:
        return [Setup(), *self.observed(Setup)][-1]

    def scale(self, trait: str, prompt: str = "") -> Scale | None:
        """As stated."""
        return chosen_for(prompt, trait, self.setup.scales)

    @cached_property
    def essays(self) -> dict[str, EssayRecord]:
        """By id, in the order in which they came."""
        essays: dict[str, EssayRecord] = {}
        for step in self.live:
            for observation in step.observations:
                match observation:
                    case Upload():
                        for essay in (submission.essay for submission in observation.essays):
                            essays.setdefault(essay.id, EssayRecord(essay)).replace_with(essay)
                    case Removal(essay=id):
                        essays.pop(id, None)
                    case Shown(essays=ids):
                        for id in essays.keys() & ids:
                            essays[id].shown = True
                    case Allocation(essays=ids, marker=marker) if marker:
                        for id in essays.keys() & ids:
                            essays[id].marker = marker
                    case Claim(essays=ids, marker=marker):
                        for id in essays.keys() & ids:
                            essays[id].claim_for(marker)
                    case _ if own := essays.get(getattr(observation, "essay", "")):
                        own.observe(observation, step.id)
        return essays

    @cached_property
    def collection(self) -> Collection:
        """The essays, with every mark that a person has given them."""
        uploads = [*self.observed(Upload)] or [Upload(())]
        return Collection(
            uploads[0].name,
            tuple(own.essay_with(own.in_order) for own in self.essays.values()),
            self.setup.traits,
            tuple(dict.fromkeys(note for upload in uploads for note in upload.notes)),
            uploads[0].numbered,
        )

    @cached_property
    def marked(self) -> frozenset[str]:
        """The ids of the essays that have a person's mark on any trait."""
        return frozenset(id for id, own in self.essays.items() if own.markings)

    @cached_property
    def markers(self) -> list[str]:
        """Everyone who is named as having marks, or essays to mark."""
        names = {own.marker for own in self.essays.values()}
        names.update(marker for own in self.essays.values() for marker, _ in own.markings)
        names.update(allocation.marker for allocation in self.observed(Allocation))
        return sorted(names - {""})

    @cached_property
    def outsiders(self) -> frozenset[str]:
        """Those who only second-marked an essay or two, as on appeal. They set no standard."""
        marked: defaultdict[str, set[str]] = defaultdict(set)
        markings = [m for own in self.essays.values() for m in own.markings.values()]
        for marking in markings:
            marked[marking.marker].add(marking.essay)
        few = (name for name, ids in marked.items() if len(ids) < COMMON_ESSAYS)
        return frozenset(few) - {marking.marker for marking in markings if not marking.second}

    @cached_property
    def common(self) -> frozenset[str]:
        """The ids of the essays that every marker is to mark."""
        chosen = (id for each in self.observed(Allocation) if not each.marker for id in each.essays)
        return frozenset(self.essays.keys() & chosen)

    @cached_property
    def preferences(self) -> list[Preference]:
        """Ties included, between the essays' present texts."""
        texts: dict[str, str] = {}
        answers: dict[object, tuple[Preference, list[str | None]]] = {}
        for observation in (o for step in self.live for o in step.observations):
            if isinstance(observation, Upload):
                texts |= {each.id: each.essay.text for each in observation.essays}
            elif isinstance(observation, Preference):
                pair = observation.better, observation.worse
                question = frozenset(pair), observation.trait, observation.marker
                judged = observation, [texts.get(id) for id in pair]
                answers[len(answers) if observation.extra else question] = judged
        now = {id: own.submitted.text for id, own in self.essays.items()}
        return [
            p for p, judged in answers.values() if judged == [*map(now.get, (p.better, p.worse))]
        ]

    @cached_property
    def earlier(self) -> dict[str, EarlierClass | EarlierModel]:
        """What is learnt from besides this class, by key."""
        found: dict[str, EarlierClass | EarlierModel] = {}
        for observation in (o for step in self.live for o in step.observations):
            if isinstance(observation, EarlierClass | EarlierModel):
                found[observation.key] = observation
            elif isinstance(observation, Dropped):
                found.pop(observation.key, None)
        return found
