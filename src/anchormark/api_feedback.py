"""`write_feedback`: the students' pages from Python, which the command line takes too."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from anchormark.api import naming_arguments
from anchormark.assignment.assessment import Assessment
from anchormark.assignment.observations import (
    Checked,
    Comment,
    Observation,
    PageLanguage,
    Underlining,
)
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.remarks import tidy_comment
from anchormark.feedback.words import words_in
from anchormark.files.rows import listed, plain, quoted
from anchormark.outputs.student_pages import Written, write_pages

_USUAL_COLUMNS = ("feedback", "comment", "comments")


@naming_arguments
def feedback_for(
    assessment: Assessment,
    *,
    comments: str | Mapping[str, str] | None = None,
    seen: Iterable[str] = (),
    underlines: bool = True,
    feedback_language: str | None = None,
) -> ClassFeedback:
    """Every student's page, as data.

    Args:
        comments: The teacher's comment on each essay, by id, or the column that holds them.
        seen: The ids of essays whose welfare flag a person has seen. Others with one get no page.
        underlines: False leaves out the words to check.
        feedback_language: Of the pages' fixed words. By default the essays' own, or English.
    """
    record = assessment.record
    if isinstance(comments, str):
        comments = _column(record.collection, comments)
    said, seen = comments or {}, [seen] if isinstance(seen, str) else list(seen)
    if unknown := [str(id) for id in (*said, *seen) if str(id) not in record.essays]:
        raise AnchormarkError(
            f"{record.collection.name} has no essay with the id {listed(unknown, 'or', 10)}."
        )
    added: list[Observation] = [Checked(str(id), ("welfare",)) for id in seen]
    added += [Comment(str(id), tidy_comment(text)) for id, text in said.items() if text.strip()]
    if not underlines:
        added.append(Underlining(False))
    if feedback_language:
        words_in(feedback_language)
        added.append(PageLanguage(feedback_language))
    return ClassFeedback(assessment.of(record.add(*added)) if added else assessment)


def write_feedback(folder: str | PathLike[str], feedback: ClassFeedback | Assessment) -> Written:
    """A page for each student in `folder`, and beside it one file to print and Moodle's zip."""
    pages = feedback_for(feedback) if isinstance(feedback, Assessment) else feedback
    return write_pages(Path(folder), pages)


def usual_comments(collection: Collection) -> str | None:
    """The column whose header says that it holds comments."""
    headers = {plain(header): header for essay in collection.essays for header in essay.cells}
    return next((headers[name] for name in _USUAL_COLUMNS if name in headers), None)


def _column(collection: Collection, name: str) -> dict[str, str]:
    headers = list(dict.fromkeys(h for essay in collection.essays for h in essay.cells))
    header = name if name in headers else next((h for h in headers if plain(h) == plain(name)), "")
    if not header:
        raise AnchormarkError(
            f"{collection.name} has no column of comments called {quoted(name)}. Beside its essays "
            f"and marks it has {listed(headers, most=30) or 'none'}.",
            "comments",
        )
    return {essay.id: essay.cells.get(header, "") for essay in collection.essays}
