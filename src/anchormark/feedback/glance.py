"""The class at a glance. Each line leads to the essays that it counts."""

import re
from collections import defaultdict
from dataclasses import dataclass

from anchormark.essays.rubric import Criterion
from anchormark.essays.text import Span
from anchormark.feedback.class_feedback import ClassFeedback

_MOST_WORDS = 8
_KINDS = {
    "spelling": "Spelling",
    "form": "A word's form or ending",
    "choice": "The wrong little word",
    "capital": "Capital letters",
}


@dataclass(frozen=True)
class Group:
    name: str
    detail: str
    ids: tuple[str, ...]
    comment: str = ""
    """What is attached to it, and so reaches each of these students."""


@dataclass(frozen=True)
class Glance:
    criteria: dict[str, list[Group]]
    """Each criterion's levels, best first."""
    grades: list[Group]
    missed: list[Group]
    errors: list[Group]
    """Kinds of likely error, then words that several students seem to have misspelt."""

    @classmethod
    def of(cls, feedback: ClassFeedback) -> "Glance":
        rubric = feedback.assessment.record.setup.rubric
        criteria = rubric.criteria if rubric else ()
        return cls(
            {each.name: _levels(feedback, each) for each in criteria},
            _grades(feedback),
            _missed(feedback),
            _errors(feedback),
        )


def _levels(feedback: ClassFeedback, criterion: Criterion) -> list[Group]:
    ids = defaultdict(list)
    for id, result in zip(
        feedback.essays, feedback.assessment.results[criterion.name], strict=True
    ):
        ids[criterion.level_of(result.mark)].append(id)
    comments = feedback.remarks.levels
    return [
        Group(
            each.name, each.descriptor, (*ids[at],), comments.get((criterion.name, each.name), "")
        )
        for at, each in enumerate(criterion.levels)
    ][::-1]


def _grades(feedback: ClassFeedback) -> list[Group]:
    rubric, totals = feedback.assessment.record.setup.rubric, feedback.assessment.totals
    if not (rubric and rubric.grades and totals):
        return []
    ids: dict[str, list[str]] = {grade.name: [] for grade in rubric.grades[::-1]}
    for id, total in zip(feedback.essays, totals, strict=True):
        if grade := rubric.grade(total.mark):
            ids.setdefault(grade, []).append(id)
    details = {grade.name: f"From {grade.least:g}" for grade in rubric.grades}
    return [Group(name, details.get(name, ""), tuple(own)) for name, own in ids.items()]


def _missed(feedback: ClassFeedback) -> list[Group]:
    by_point: dict[str, defaultdict[str, list[str]]] = {}
    for id, essay in feedback.essays.items():
        for point in feedback.points(id) if essay.text.strip() else ():
            by_point.setdefault(point.text, defaultdict(list))[point.status].append(id)
    return _largest_first(
        [
            Group(
                point,
                f"made in {len(ids['made']):,}, unsure in {len(ids['unsure']):,}",
                tuple(ids["missed"]),
                feedback.remarks.points.get(point, ""),
            )
            for point, ids in by_point.items()
        ]
    )


def _errors(feedback: ClassFeedback) -> list[Group]:
    kinds, words = defaultdict[str, dict[str, str]](dict), defaultdict[str, list[str]](list)
    for id, suspects in feedback.suspects([*feedback.essays]).items():
        removed = feedback.remarks.essays[id].removed_underlines
        original = feedback.essays[id].original
        for suspect in (each for each in suspects if each.span not in removed):
            word = original[slice(*suspect.span)]
            example = word if suspect.kind == "spelling" else _in_context(original, suspect.span)
            kinds[suspect.kind].setdefault(id, f"“{example}”")
            if suspect.kind == "spelling":
                words[word.casefold()].append(id)
    by_kind = [
        Group(_KINDS[kind], "as in " + ", ".join([*dict.fromkeys(own.values())][:3]), (*own,))
        for kind, own in kinds.items()
    ]
    by_word = [Group(word, "spelling", (*ids,)) for word, ids in words.items() if len(ids) > 1]
    return _largest_first(by_kind) + _largest_first(by_word)[:_MOST_WORDS]


def _in_context(original: str, span: Span) -> str:
    before = re.search(r"\S*\s*\Z", original[max(span.start - 20, 0) : span.start])
    after = re.match(r"\s*\S*", original[span.end : span.end + 20])
    assert before and after
    return before[0] + original[slice(*span)] + after[0]


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.ids))
