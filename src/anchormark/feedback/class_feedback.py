"""Who gets a page, and what is on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from anchormark.assignment.assessment import Assessment
from anchormark.essays.collection import Essay
from anchormark.essays.header_names import label, name_of
from anchormark.essays.scale import Scale
from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Span, Text
from anchormark.feedback.margins import paragraphs_of
from anchormark.feedback.page import Origin, Page, Reached, Score
from anchormark.feedback.points import Point
from anchormark.feedback.remarks import Remarks
from anchormark.feedback.underlines import (
    suspects_in,
    underlines_among,
    vocabulary_of,
    worth_checking,
)
from anchormark.feedback.words import languages
from anchormark.marks.result import own_flags
from anchormark.representations.suspect_words import Suspect

ABSENT = "for an absent student"
HELD = "while the essay is held"
UNSEEN = "until a person has seen the welfare flag"


@dataclass(frozen=True, eq=False)
class ClassFeedback:
    assessment: Assessment
    _suspects: dict[str, list[Suspect]] = field(default_factory=dict, repr=False)
    _found: dict[str, Sequence[PointFound]] = field(default_factory=dict, repr=False)

    @cached_property
    def essays(self) -> dict[str, Essay]:
        return {essay.id: essay for essay in self.assessment.collection.essays}

    @cached_property
    def remarks(self) -> Remarks:
        return Remarks.of(self.assessment.record)

    @cached_property
    def pages(self) -> dict[str, Page]:
        """By id, for every essay that is not withheld."""
        ids = [id for id in self.essays if id not in self.withheld_ids]
        self.suspects(ids)
        return {id: self._page(id) for id in ids}

    @cached_property
    def withheld_ids(self) -> set[str]:
        return set(filter(self.withheld, self.essays))

    def points(self, id: str) -> list[Point]:
        original = self.essays[id].original
        if id not in self._found:
            self._found[id] = self.assessment.points_of(id)
        ruled, comments = self.remarks.essays[id].points, self.remarks.points
        return [
            Point.of(each, original, self._share(id), ruled.get(each.point), comments)
            for each in self._found[id]
        ]

    def page(self, id: str) -> Page | None:
        return None if self.withheld(id) else self._page(id)

    def withheld(self, id: str) -> str:
        """Why the essay gets no page, or nothing."""
        results = self.assessment.results_of(id).values()
        seen = self.assessment.record.essays[id].checked_flags
        if "welfare" not in seen and any(flag.code == "welfare" for flag in own_flags(results)):
            return UNSEEN
        if any(result.source == "absent" for result in results):
            return ABSENT
        return HELD * any(result.mark is None for result in results)

    def name(self, id: str) -> str:
        return name_of(self.essays[id])

    def label(self, id: str) -> str:
        """For the teacher. The essay may be of an earlier class, or known only by its id."""
        essay = self.assessment.essay(id)
        return label(essay) if essay else id

    def text(self, id: str) -> Text:
        essay, scorer = self.essays[id], self.assessment.scorer
        return essay.read_as(scorer.screens[scorer.prompt_of(essay)].language)

    def suspects(self, ids: Sequence[str]) -> dict[str, list[Suspect]]:
        """Each essay's words to check, the surest first. Ask for many at once: it is quicker."""
        scorer, setup = self.assessment.scorer, self.assessment.record.setup
        unread: dict[str, list[Essay]] = {}
        for essay in (self.essays[id] for id in ids if id not in self._suspects):
            unread.setdefault(scorer.prompt_of(essay), []).append(essay)
        hers = [
            setup.title,
            setup.rubric.text if setup.rubric else "",
            *setup.prompt_texts.values(),
            *(point for points in setup.points.values() for point in points),
        ]
        for prompt, essays in unread.items():
            known = vocabulary_of(hers, scorer.screens[prompt].language)
            for essay, found in zip(essays, suspects_in(scorer, essays, prompt), strict=True):
                own = known | vocabulary_of([name_of(essay)], "en")
                self._suspects[essay.id] = worth_checking(essay.original, found, own)
        return {id: self._suspects[id] for id in ids}

    def underlines(self, id: str) -> tuple[Span, ...]:
        own = self.remarks.essays[id]
        if not (self.remarks.underlining and own.underlining):
            return ()
        return underlines_among(self.suspects([id])[id], own.removed_underlines)

    def reached(self, id: str) -> list[Reached]:
        """For each trait that has a mark."""
        rubric, found = self.assessment.record.setup.rubric, []
        for trait, result in self.assessment.results_of(id).items():
            if result.mark is None:
                continue
            if criterion := rubric and rubric.criterion(trait):
                found.append(Reached.on(criterion, result.mark, self.remarks.levels))
            else:
                found.append(Reached(trait, Score.on(result.mark, self._scale(id, trait))))
        return found

    def comments(self) -> dict[str, str]:
        """All that the teacher says to each student who gets a page, as plain text."""
        said = {}
        for id in (id for id in self.essays if id not in self.withheld_ids):
            original, notes = self.essays[id].original, self.remarks.essays[id].notes
            lines = [self.assessment.record.essays[id].comment]
            lines += [each.comment for each in self.reached(id)]
            lines += [point.comment for point in self.points(id)] if self.remarks.points else []
            lines += [f"“{original[slice(*note.span)]}”: {note.text}" for note in notes]
            if text := "\n".join(filter(None, lines)):
                said[id] = text
        return said

    def _page(self, id: str) -> Page:
        record, text = self.assessment.record, self.text(id)
        rubric, total = record.setup.rubric, self.assessment.total_of(id)
        traits, notes = self.reached(id), self.remarks.essays[id].notes
        underlines, points = self.underlines(id), self.points(id)
        score = traits[0].score if len(traits) == 1 else None
        if rubric and total and total.mark is not None:
            score = Score(total.mark, rubric.most)
        return Page(
            id=id,
            name=self.name(id),
            title=record.setup.title,
            language=self.remarks.language
            or (text.language if text.language in languages() else "en"),
            essay_language=text.language,
            score=score,
            grade=rubric.grade(total.mark) if rubric and total else "",
            origin=self._origin(id),
            comment=record.essays[id].comment,
            traits=tuple(traits),
            made=tuple(point for point in points if point.status == "made"),
            to_add=tuple(point for point in points if point.status == "missed"),
            paragraphs=paragraphs_of(text, notes, underlines),
            notes=tuple(notes),
            underlines=underlines,
        )

    def _scale(self, id: str, trait: str) -> Scale | None:
        prompt = self.essays[id].prompt
        standard = self.assessment.standards(prompt)[trait]
        return standard.scale if standard else self.assessment.record.scale(trait, prompt)

    def _share(self, id: str) -> float | None:
        """How far up its scale the mark is, if there is just one and the scale's ends are known."""
        (trait, result), *others = self.assessment.results_of(id).items()
        scale = self._scale(id, trait)
        if others or not scale or scale.inferred:
            return None
        position = scale.position(result.mark, between_steps=True)
        return None if position is None else position / (scale.levels - 1)

    def _origin(self, id: str) -> Origin:
        markings = self.assessment.record.essays[id].markings.values()
        accepted = {marking.trait: marking.sight == "accepted" for marking in markings}
        results = self.assessment.results_of(id)
        moderated = {trait for trait, result in results.items() if result.source == "moderated"}
        by_model = [r.source == "model" or t in moderated - {*accepted} for t, r in results.items()]
        if any(by_model):
            return "unchecked" if all(by_model) else "partly"
        if any(accepted.get(t) and result.source != "override" for t, result in results.items()):
            return "accepted"
        return "moderated" if moderated else "given"
