"""What an assignment comes to at one moment: every essay's result, and what has been given out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from anchormark.assignment.changes import WOULD_CHANGE, Change, change_of, given_out, standing
from anchormark.assignment.moderation import Moderation, moderate
from anchormark.assignment.observations import GivenOut, HeldBack, Shown
from anchormark.assignment.record import Record
from anchormark.assignment.totals import totals_of, with_total_flags
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.essays.scale import Mark
from anchormark.essays.scheme import PointFound
from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard
from anchormark.review.class_review import unlike_prompts
from anchormark.scoring.own_marks import UNLEARNT, with_own_mark
from anchormark.scoring.scorer import Scorer

Results = Mapping[str, Sequence[Result]]
Batch = tuple[Collection, Results]
"""Some essays, or all, with their results by trait."""
_REPLACED = Flag("replaced", "Its text was replaced after you gave this mark, so check the mark")


@dataclass(frozen=True, eq=False)
class Assessment:
    record: Record = field(repr=False)
    scorer: Scorer
    obstacles: tuple[AnchormarkError, ...] = ()
    """Why some marks could not yet be learnt from."""
    stand_in: bool = False
    """Made without the encoder that the set-up asks for, so its marks cannot be given out."""
    anchors: Mapping[str, Essay] = field(default_factory=dict, repr=False)
    """Earlier classes' essays, by the ids that explanations give them."""

    @property
    def collection(self) -> Collection:
        return self.record.collection

    @cached_property
    def results(self) -> Results:
        """For each trait, a result for each of the collection's essays."""
        changes = {(change.essay, change.trait): change for change in self.changes}
        results: dict[str, list[Result]] = {trait: [] for trait in self.proposed}
        for id, trait, result in self._each(self.proposed):
            own = self.record.essays[id]
            if trait in own.moderated and result.source not in ("override", "absent"):
                result = _as_moderated(own.moderated[trait], result)
            elif result.source in ("model", "held"):
                result = standing(own, trait, result, changes.get((id, trait)))
            elif any(marking.trait == trait for marking in own.outdated & {*own.markings.values()}):
                flags = (*result.flags, _REPLACED)
                result = replace(result, flags=flags, review=max(result.review, 1.0))
            results[trait].append(result)
        return with_total_flags(results, totals_of(self.record, results, self.scorer.standards))

    @cached_property
    def totals(self) -> Sequence[Result] | None:
        """For each essay, if there is a rubric that adds its criteria up."""
        return totals_of(self.record, self.results, self.scorer.standards)

    @cached_property
    def moderation(self) -> Moderation | None:
        """If markers are named: how they differ, and every mark on one standard."""
        if not self.record.markers:
            return None
        with_holds = {
            trait: [
                kept if kept.source == "held" else now
                for now, kept in zip(own, self.results[trait], strict=True)
            ]
            for trait, own in self.proposed.items()
        }
        return moderate(self.record, self.scorer, with_holds)

    @cached_property
    def unlike(self) -> set[str]:
        """The model's prompts on which its agreement says nothing of this class."""
        return unlike_prompts(self.collection.essays, self.proposed, self.scorer.prompt_of)

    def is_unlike(self, prompt: str = "") -> bool:
        return self._known(prompt) in self.unlike

    def with_moderation_applied(self) -> "Assessment":
        if not self.moderation:
            raise AnchormarkError("Moderation needs to know who gave each mark.", "marker")
        return self.of(self.record.add(*self.moderation.applied(self.record, self.results)))

    @cached_property
    def proposed(self) -> Results:
        """The results as they would be had nothing been given out."""
        collection, traits = self.collection, self.record.setup.traits
        learnt = self.scorer.review(collection)
        if learnt.keys() - traits:  # A saved model has its own.
            return learnt
        return {
            trait: learnt.get(trait)
            or [
                with_own_mark(UNLEARNT, essay, trait, self.record.scale(trait, essay.prompt))
                for essay in collection.essays
            ]
            for trait in traits
        }

    @cached_property
    def changes(self) -> list[Change]:
        """Without those that a person has declined."""
        each = () if self.stand_in else self._each(self.proposed)
        found = (change_of(self.record.essays[id], trait, now) for id, trait, now in each)
        return list(filter(None, found))

    def with_changes_accepted(self) -> "Assessment":
        """All but those that would leave an essay with no mark."""
        accepted = (each.accepted() for each in self.changes if each.proposed.mark is not None)
        return self.of(self.record.add(*accepted))

    def of(self, record: Record) -> "Assessment":
        """For a later record that has nothing new to learn from."""
        later = replace(self, record=record)
        if record.collection == self.collection and "proposed" in vars(self):
            vars(later)["proposed"] = self.proposed
        return later

    def giving_out(self) -> list[GivenOut | HeldBack | Shown]:
        """What to add to the record whenever these results leave it."""
        if self.stand_in:
            raise AnchormarkError(
                "These marks are from the quick model, which stands in until the encoder has read "
                "the essays, so they cannot be given out yet.",
                "preset",
                "fast",
            )
        last = {(o.essay, o.trait): (o.mark, o.source) for o in self.record.observed(GivenOut)}
        given = [
            given_out(id, trait, result)
            for id, trait, result in self._each(self.results)
            if result.mark is not None and last.get((id, trait)) != (result.mark, result.source)
        ]
        held = [
            HeldBack(id, trait)
            for id, trait, result in self._each(self.results)
            if result.held_itself and trait not in self.record.essays[id].held_back
        ]
        return [*given, *held, self.shown()]

    def shown(self) -> Shown:
        """What to add to the record when a person sees these results, but takes none away."""
        telling = (
            id
            for id, _, result in self._each(self.results)
            if result.source == "model"
            or any(flag.code in ("slip", WOULD_CHANGE) for flag in result.flags)
        )
        return Shown(tuple(dict.fromkeys(telling)))

    def standards(self, prompt: str = "") -> dict[str, Standard | None]:
        """By trait, and None for one that has too few marks."""
        known = self._known(prompt)
        learnt = {s.trait: s for s in self.scorer.standards if s.prompt == known and s.scale}
        return {trait: learnt.get(trait) for trait in self.results}

    @property
    def gives_marks(self) -> bool:
        return any(standard.scale and not standard.doubt for standard in self.scorer.standards)

    def results_of(self, id: str) -> dict[str, Result]:
        return {trait: own[self._rows[id]] for trait, own in self.results.items()}

    def total_of(self, id: str) -> Result | None:
        return self.totals[self._rows[id]] if self.totals else None

    def essay(self, id: str) -> Essay | None:
        """Of this class or an earlier one. A model file's anchors have no text, so give None."""
        return self.collection.essays[self._rows[id]] if id in self._rows else self.anchors.get(id)

    def points_of(self, id: str) -> tuple[PointFound, ...]:
        """What the essay did with each point of the mark scheme, if there is one."""
        essay = self.collection.essays[self._rows[id]]
        return self.scorer.points_found([essay], prompt=self.scorer.prompt_of(essay))[0]

    def explain(self, id: str) -> dict[str, Explanation]:
        """By trait. A held essay gets no reasons, only the marked essays around its estimate."""
        essay, results = self.collection.essays[self._rows[id]], self.results_of(id)
        standards = self.standards(essay.prompt)
        placed = {trait: [_placed(results[trait], own)] for trait, own in standards.items()}
        explained = self.scorer.explain_all(replace(self.collection, essays=(essay,)), placed)
        return {
            trait: Explanation(results[trait], found.above, found.below)
            if results[trait].source == "held"
            else found
            for trait, (found,) in explained.items()
        }

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.record.essays)}

    def _known(self, prompt: str) -> str:
        return prompt if prompt in self.scorer.screens else next(iter(self.scorer.screens))

    def _each(self, results: Results) -> Iterator[tuple[str, str, Result]]:
        for trait, own in results.items():
            for id, result in zip(self.record.essays, own, strict=True):
                yield id, trait, result


def _as_moderated(mark: Mark, now: Result) -> Result:
    flags = tuple(replace(flag, holds=False) for flag in now.flags if not flag.shared)
    return replace(now, mark=mark, source="moderated", flags=flags)


def _placed(result: Result, standard: Standard | None) -> Result:
    if result.source != "held" or result.estimate is None or not (standard and standard.scale):
        return result
    scale = standard.scale
    return replace(result, mark=scale.mark(scale.position_of_value(result.estimate)))
