"""What the model makes of an assignment at one moment, and what it leaves for a person."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from anchormark.assignment.suggestions import Candidates, has_a_place, learn_so_far, marked_ids
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result, own_flags
from anchormark.marks.standard import Standard
from anchormark.methods.protocol import Settings
from anchormark.review.class_review import REVIEW_OF
from anchormark.review.pairing import next_pair
from anchormark.scoring.choices import Choices
from anchormark.scoring.evidence import position_of
from anchormark.scoring.learning import learn
from anchormark.scoring.scorer import Scorer
from anchormark.web.state import PLAIN_TRAIT, State

_DOUBTFUL = 0.35
"""The chance of another mark from which an essay is listed as a close call."""


@dataclass(frozen=True)
class Item:
    """An essay that is waiting for review."""

    number: int
    flags: tuple[Flag, ...]
    skipped: bool
    review: float

    @property
    def needs_person(self) -> bool:
        return bool(self.flags) or self.skipped

    @property
    def doubtful(self) -> bool:
        return self.needs_person or self.review >= _DOUBTFUL


@dataclass(frozen=True)
class Outcome:
    state: State
    preset: str
    scorer: Scorer
    results: Mapping[str, Sequence[Result]]
    """For every trait, including any that has too few marks to be learnt."""
    candidates: Candidates
    obstacle: str = ""
    """Why the marks could not be learnt from, if that is so."""

    @cached_property
    def standards(self) -> dict[str, Standard | None]:
        """None for a trait that has too few marks."""
        learnt = {own.trait: own for own in self.scorer.standards if own.scale}
        return {trait: learnt.get(trait) for trait in self.state.scales}

    @property
    def gives_marks(self) -> bool:
        return any(standard and not standard.doubt for standard in self.standards.values())

    def next_to_mark(self, now: State) -> int | None:
        """An essay's number. Here and below, `now` may be newer than this outcome."""
        marked = marked_ids(now.collection.essays, list(now.scales))
        ids = self.candidates.to_mark(1, marked, now.skipped)
        return now.numbers[ids[0]] if ids else None

    def next_to_compare(self, now: State) -> list[int]:
        pair = next_pair(self.candidates.ids, now.pairs("judgement", "tie"))
        return sorted(now.numbers[id] for id in pair or ())

    def best_first(self) -> list[int]:
        """The rows by their first trait's mark, then by estimate; those with no place come last."""
        trait, scale = next(iter(self.state.scales.items()))
        on_scale = bool(self.standards[trait])

        def standing(row: int) -> tuple[float, float]:
            result = self.results[trait][row]
            if result.estimate is None or not has_a_place(result):
                return -math.inf, 0
            if not on_scale:
                return result.estimate, 0
            estimate, mark = scale.position_of_value(result.estimate), scale.position(result.mark)
            return scale.nearest(estimate) if mark is None else mark, estimate

        return sorted(self.state.rows, key=standing, reverse=True)

    def explain(self, number: int) -> list[Explanation]:
        """For each trait. A held essay gets no reasons, only the essays around its estimate."""
        row, collection = self.state.rows[number - 1], self.state.collection
        alone = replace(collection, essays=(collection.essays[row],))
        results = {trait: own[row] for trait, own in self.results.items()}
        placed = {trait: [self._placed(trait, result)] for trait, result in results.items()}
        return [
            Explanation(result, found.above, found.below) if result.source == "held" else found
            for result, (found,) in zip(
                results.values(), self.scorer.explain_all(alone, placed).values(), strict=True
            )
        ]

    def _placed(self, trait: str, result: Result) -> Result:
        if result.source != "held" or result.estimate is None:
            return result
        scale = self.state.scales[trait]
        return replace(result, mark=scale.mark(scale.position_of_value(result.estimate)))

    def shown_marks(self) -> list[str]:
        """The ids of the essays whose results tell the marker the model's mark."""
        return [
            essay.id
            for own in self.results.values()
            for essay, result in zip(self.state.collection.essays, own, strict=True)
            if result.source == "model" or any(flag.code == "slip" for flag in result.flags)
        ]

    @cached_property
    def _items(self) -> list[tuple[str, Item]]:
        state, items = self.state, []
        for number, row in enumerate(state.rows, 1):
            id, own = state.essay(number).id, [results[row] for results in self.results.values()]
            flags = own_flags(own)
            # While a trait is not yet learnt, all its essays are held: that says nothing of one.
            review = max(r.review * (r.source == "model" or bool(flags)) for r in own)
            review += any(flag.holds for flag in flags) / 2
            if flags or any(result.source == "model" for result in own):
                items.append((id, Item(number, flags, False, review)))
        return items

    def queue(self, now: State) -> list[Item]:
        """The essays left to review, the most pressing first."""
        settled = {id for id, entry in now.latest.items() if entry.kind == "review"}
        done = {e.id for e in now.collection.essays if all(map(e.marks.get, now.scales))}
        items = {
            id: item
            for id, item in self._items
            if id not in settled and (id not in done or _outlasts_a_mark(item.flags))
        }
        for id in now.skipped:
            item = items.get(id, Item(now.numbers[id], (), True, 0))
            items[id] = replace(item, skipped=True)
        return sorted(items.values(), key=lambda i: (not i.needs_person, -i.review, i.number))


def _outlasts_a_mark(flags: Sequence[Flag]) -> bool:
    """Most flags are about the model's mark, and a person's mark answers them."""
    return any(flag.code in REVIEW_OF for flag in flags)


def outcome_of(state: State, related: Sequence[Collection], preset: str) -> Outcome:
    collection, obstacle = state.collection, ""
    choices = Choices(
        settings=Settings(preset),
        scales=state.scales,
        prompt_texts={"": state.setup.prompt_text},
        judgements=state.pairs("judgement"),
        swayed=frozenset(id for id, entry in state.latest.items() if entry.swayed),
    )
    try:
        scorer = learn_so_far(collection, replace(choices, related=related))
    except AnchormarkError as error:
        # Marking and reviewing must go on, as they may be the remedy.
        unmarked = tuple(replace(essay, marks={}) for essay in collection.essays)
        scorer, obstacle = learn(replace(collection, essays=unmarked), choices), str(error)
    learnt = scorer.review(collection)
    if state.marked:
        learnt = {trait: list(map(_marks_set_aside, own)) for trait, own in learnt.items()}
    results = {
        trait: learnt.get(trait) or [_unlearnt(state, e, trait) for e in collection.essays]
        for trait in state.scales
    }
    candidates = Candidates.among(collection.essays, next(iter(learnt.values())), scorer)
    return Outcome(state, preset, scorer, results, candidates, obstacle)


def _marks_set_aside(result: Result) -> Result:
    """The scorer was shown none of the marks, but it would be untrue to say that there are none."""
    message = "The marks could not yet be learnt from, so the estimate only gives an order"
    flags = (replace(f, message=message) if f.code == "order-only" else f for f in result.flags)
    return replace(result, flags=tuple(flags))


def _unlearnt(state: State, essay: Essay, trait: str) -> Result:
    scale = state.scales[trait]
    if (position := scale.position(essay.marks.get(trait))) is not None:
        return Result(scale.mark(position), None, None, None, "marker")
    flag = Flag("unlearnt", "Too few essays are marked for this", holds=True, shared=True)
    return Result(None, None, None, None, "held", (flag,))


def as_related(state: State) -> Collection:
    """The marked essays, with their first trait's marks as steps, so that any scale will do."""
    trait, scale = next(iter(state.scales.items()))
    essays = tuple(
        replace(essay, marks={PLAIN_TRAIT: str(position_of(essay, trait, scale))})
        for essay in state.collection.essays
        if trait in state.marks_of(essay)
    )
    return Collection(state.setup.title, essays, (PLAIN_TRAIT,))
