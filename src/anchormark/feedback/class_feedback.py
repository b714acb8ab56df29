"""Who gets a page, and what is on it."""

from dataclasses import dataclass
from functools import cached_property

from anchormark.assignment.assessment import Assessment
from anchormark.essays.collection import Essay
from anchormark.essays.header_names import label, person_in
from anchormark.essays.scale import Scale
from anchormark.essays.text import Text
from anchormark.feedback.margins import paragraphs_of
from anchormark.feedback.page import Origin, Page, Reached, Score
from anchormark.feedback.remarks import Remarks
from anchormark.feedback.words import languages
from anchormark.marks.result import own_flags

ABSENT = "for an absent student"
HELD = "while the essay is held"
UNSEEN = "until a person has seen the welfare flag"


@dataclass(frozen=True, eq=False)
class ClassFeedback:
    assessment: Assessment

    @cached_property
    def essays(self) -> dict[str, Essay]:
        return {essay.id: essay for essay in self.assessment.collection.essays}

    @cached_property
    def remarks(self) -> Remarks:
        return Remarks.of(self.assessment.record)

    @cached_property
    def pages(self) -> dict[str, Page]:
        """By id, for every essay that is not withheld."""
        return {id: self._page(id) for id in self.essays if not self.withheld(id)}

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
        return person_in(self.essays[id].cells) or id

    def label(self, id: str) -> str:
        """For the teacher. The essay may be of an earlier class, or known only by its id."""
        essay = self.assessment.essay(id)
        return label(essay) if essay else id

    def text(self, id: str) -> Text:
        essay, scorer = self.essays[id], self.assessment.scorer
        return essay.read_as(scorer.screens[scorer.prompt_of(essay)].language)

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
        for id, page in self.pages.items():
            original = self.essays[id].original
            lines = [page.comment, *(each.comment for each in page.traits)]
            lines += [point.comment for point in page.to_add]
            lines += [f"“{original[slice(*note.span)]}”: {note.text}" for note in page.notes]
            if text := "\n".join(filter(None, lines)):
                said[id] = text
        return said

    def _page(self, id: str) -> Page:
        record, text = self.assessment.record, self.text(id)
        rubric, total = record.setup.rubric, self.assessment.total_of(id)
        traits, notes = self.reached(id), self.remarks.essays[id].notes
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
            made=(),
            to_add=(),
            paragraphs=paragraphs_of(text, notes),
            notes=tuple(notes),
            underlines=(),
        )

    def _scale(self, id: str, trait: str) -> Scale | None:
        prompt = self.essays[id].prompt
        standard = self.assessment.standards(prompt)[trait]
        return standard.scale if standard else self.assessment.record.scale(trait, prompt)

    def _origin(self, id: str) -> Origin:
        markings = self.assessment.record.essays[id].markings.values()
        accepted = {marking.trait: marking.sight == "accepted" for marking in markings}
        results = self.assessment.results_of(id)
        by_model = [result.source == "model" for result in results.values()]
        if any(by_model):
            return "unchecked" if all(by_model) else "partly"
        checked = (accepted.get(t) and result.source == "marker" for t, result in results.items())
        return "checked" if any(checked) else "given"
