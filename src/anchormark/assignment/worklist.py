"""What a person should do next: mark, compare or review.

Learning takes a moment, so each function also takes the record as it is `now`, which may be a step
or two ahead of the assessment.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.observations import Allocation
from anchormark.assignment.record import Record
from anchormark.essays.flag import Flag
from anchormark.essays.shuffling import shuffle_key
from anchormark.marks.advice import advice, marks_to_aim_at
from anchormark.marks.result import Result, own_flags
from anchormark.review.pairing import next_pair
from anchormark.review.sampling import design_of, spread_sample

MOST_SUGGESTED = 1000
_CLOSE_CALL = 0.35
# This holds an essay because no marks are near it, so it is just what should be suggested.
_WANTING_MARKS = "beyond-marks"
_OUTLAST_A_MARK = ("welfare", "near-copy", "slip", "replaced")
"""Other flags are about the model's mark, and a person's mark answers them."""


@dataclass(frozen=True)
class Item:
    """An essay that is waiting for review."""

    id: str
    flags: tuple[Flag, ...]
    skipped: bool
    review: float

    @property
    def needs_person(self) -> bool:
        return bool(self.flags) or self.skipped

    @property
    def doubtful(self) -> bool:
        return self.needs_person or self.review >= _CLOSE_CALL


def has_a_place(result: Result) -> bool:
    """In the class's order. An essay that is held for a fault of its own has none."""
    faults = (f for f in result.flags if f.holds and not f.shared and f.code != _WANTING_MARKS)
    return result.estimate is not None and result.source != "absent" and not any(faults)


def next_step(assessment: Assessment, class_size: int, prompt: str = "") -> str:
    """Whether to mark more."""
    if assessment.is_unlike(prompt):
        return (
            "What the model learnt does not suit this class. Leave out any earlier class or model "
            f"from another prompt, and mark about {marks_to_aim_at(class_size)} of these essays."
        )
    return advice(assessment.standards(prompt).values(), class_size)


def to_mark(
    assessment: Assessment, now: Record, count: int = 1, prompt: str = "", marker: str = ""
) -> list[str]:
    """The next ids, for the trait with the fewest marks, from the marker's own if they have any."""
    essays = now.essays.items()
    marked = ({id for id, own in essays if trait in own.marks} for trait in now.setup.traits)
    passed_over = {id for id, own in essays if own.skipped or own.absent or own.overrides}
    ranked = _ranked(assessment, now, prompt)
    theirs = [id for id in ranked if marker and now.essays[id].marker == marker]
    fewest = min(marked, key=len)
    ids, essays_of = theirs or [*ranked], {own.id: own for own in assessment.collection.essays}
    if not ids:
        return []
    language = assessment.scorer.screens[assessment.scorer.prompt_of(essays_of[ids[0]])].language
    design = design_of([essays_of[id].read_as(language) for id in ids], [ranked[id] for id in ids])
    return spread_sample(ids, count, fewest, passed_over, design)


def to_mark_in_common(now: Record, marker: str) -> list[str]:
    """The essays for everyone that a named marker has yet to mark."""
    done = (id for id in now.common if any(marker == name for name, _ in now.essays[id].markings))
    return sorted(now.common.difference(done), key=shuffle_key) if marker else []


def shared_out(assessment: Assessment, markers: Sequence[str]) -> list[Allocation]:
    """The essays that are nobody's, dealt out by estimate, so that the shares are alike."""
    essays = assessment.record.essays
    shares: dict[str, list[str]] = {marker: [] for marker in markers}
    turns = cycle([*markers, *markers[::-1]])
    for id in (id for id in best_first(assessment) if not essays[id].marker):
        first = next((name for name, _ in essays[id].markings if name in shares), None)
        shares[first or next(turns)].append(id)
    return [Allocation(tuple(ids), marker) for marker, ids in shares.items()]


def to_compare(assessment: Assessment, now: Record, trait: str = "") -> tuple[str, str] | None:
    shown = [(p.better, p.worse) for p in now.preferences if p.trait in ("", trait)]
    return next_pair([*_ranked(assessment, now, trait=trait)], shown)


def to_review(assessment: Assessment, now: Record) -> list[Item]:
    """The most pressing first."""
    items = []
    for id in assessment.record.essays.keys() & now.essays.keys():
        own, results = now.essays[id], assessment.results_of(id).values()
        flags = own_flags(results)
        done = own.absent or {*own.marks, *own.overrides, *own.moderated}.issuperset(
            now.setup.traits
        )
        if done:
            flags = tuple(flag for flag in flags if flag.code in _OUTLAST_A_MARK)
        flags = tuple(flag for flag in flags if flag.holds or flag.code not in own.checked_flags)
        by_model = not done and any(result.source == "model" for result in results)
        # While a trait is not yet learnt, all its essays are held: that says nothing of one.
        review = max(r.review * (r.source == "model" or bool(flags)) for r in results)
        if flags or by_model or own.skipped:
            holds = any(flag.holds for flag in flags)
            items.append(Item(id, flags, own.skipped, review + holds / 2))
    return sorted(
        items, key=lambda item: (not item.needs_person, -item.review, shuffle_key(item.id))
    )


def best_first(assessment: Assessment) -> list[str]:
    """Ids by their first trait's mark, then by estimate. Those with no place come last."""
    trait, standard = next(iter(assessment.standards().items()))
    scale = standard and standard.scale

    def standing(id: str) -> tuple[float, float]:
        result = assessment.results_of(id)[trait]
        if result.estimate is None or not has_a_place(result):
            return -math.inf, 0
        if not scale:
            return result.estimate, 0
        estimate, mark = scale.position_of_value(result.estimate), scale.position(result.mark)
        return scale.nearest(estimate) if mark is None else mark, estimate

    return sorted(assessment.record.essays, key=standing, reverse=True)


def _ranked(
    assessment: Assessment, now: Record, prompt: str = "", trait: str = ""
) -> dict[str, float]:
    """Estimates by id, in their order. A hash breaks ties, so that the file's order has no say."""
    learnt = assessment.scorer.traits
    results = assessment.proposed[trait if trait in learnt else learnt[0]]
    placed = [
        (result.estimate or 0.0, shuffle_key(essay.id), essay.id)
        for essay, result in zip(assessment.collection.essays, results, strict=True)
        if essay.prompt == prompt and essay.id in now.essays and has_a_place(result)
    ]
    return {id: estimate for estimate, _, id in sorted(placed)}
