"""Filling in an LMS's gradebook. Her answers about it are remembered."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.stored import StoredAssignment
from anchormark.errors import AnchormarkError
from anchormark.essays.reading import UnclearColumnError
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.outputs.gradebook import GradebookReport, check_gradebook, fill_gradebook
from anchormark.outputs.grades import parse_grade_map
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.downloads import download, scratch
from anchormark.web.pairing_form import chosen_pairs
from anchormark.web.posted import Form
from anchormark.web.real_names import renamed_by
from anchormark.web.remedies import with_remedy
from anchormark.web.uploads import keep

router = APIRouter()
_GRADEBOOK = "gradebook"


@dataclass(frozen=True)
class Answers:
    trait: str = ""
    column: str = ""
    id_column: str = ""
    grade_map: str = ""
    pairs: Mapping[str, int | None] = field(default_factory=dict)
    replacing: tuple[str, ...] = ()
    """The essays whose grades in the gradebook are to be written over."""


@router.post("/gradebook")
def add_gradebook(context: OnceSetUp, posted: Form) -> Response:
    if len(files := posted.files()) != 1:
        raise AnchormarkError("Choose one gradebook file.")
    kept = context.assignment.folder / _GRADEBOOK
    with scratch(context) as folder:
        (path,) = keep(files, folder / _GRADEBOOK)
        if renaming := renamed_by(path, context.state.record.collection):
            context.assignment.add(renaming)
        shutil.rmtree(kept, ignore_errors=True)
        (folder / _GRADEBOOK).rename(kept)
    # Another export has other rows and other grades.
    return _answered(context, pairs={}, replacing=())


@router.post("/gradebook/answers")
def answer(context: OnceSetUp, posted: Form) -> Response:
    typed = {name: posted.text(name) for name in ("trait", "column", "id_column", "grade_map")}
    return _answered(context, **typed, replacing=())


@router.post("/gradebook/pairing")
def pair(context: OnceSetUp, posted: Form) -> Response:
    pairs = chosen_pairs(_answers(context.assignment).pairs, posted)
    return _answered(context, pairs=pairs, replacing=())


@router.post("/gradebook/differences")
def choose_differences(context: OnceSetUp, posted: Form) -> Response:
    chosen = posted.texts("shown" if posted.text("action") == "all" else "replace")
    return _answered(context, replacing=tuple(chosen))


@router.get("/gradebook")
def check(context: OnceSetUp) -> Response:
    original, report, refusal = _original(context), None, None
    try:
        if original:
            with scratch(context) as folder:
                report = _fill(context, original, folder, context.assignment.follower.final())
    except AnchormarkError as error:
        refusal = error
    context.caught_up(0)
    return context.page(
        "gradebook",
        400 if refusal else 200,
        original=original,
        answers=_answers(context.assignment),
        usual_map=_usual_map(context),
        report=report,
        error=with_remedy(refusal) if refusal else "",
        asks=refusal.setting if refusal else "",
        candidates=refusal.candidates if isinstance(refusal, UnclearColumnError) else (),
    )


@router.get("/gradebook/filled")
def filled_gradebook(context: OnceSetUp) -> Response:
    if not (original := _original(context)):
        raise HTTPException(404)
    with scratch(context) as folder:
        # A gradebook that is refused must not give the marks out.
        _fill(context, original, folder, context.assignment.follower.final())
        report = _fill(context, original, folder, context.assignment.give_out())
        return download(report.output.read_bytes(), f"{original.stem} filled.csv")


def _original(context: Context) -> Path | None:
    return next((context.assignment.folder / _GRADEBOOK).glob("*"), None)


def _answers(assignment: StoredAssignment) -> Answers:
    return msgspec.convert(assignment.notes.get(_GRADEBOOK, {}), Answers)


def _answered(context: Context, **changes: Any) -> Response:
    context.assignment.note(_GRADEBOOK, replace(_answers(context.assignment), **changes))
    return context.go_to("gradebook")


def _usual_map(context: Context) -> str:
    """The grades that she last gave these marks in another assignment, to be offered again."""
    others = (other for other, _ in context.site.workspace.assignments())
    alike = (other for other in others if other.record.setup.scales == context.state.setup.scales)
    return next(filter(None, (_answers(other).grade_map for other in alike)), "")


def _fill(context: Context, original: Path, folder: Path, marks: Assessment) -> GradebookReport:
    scales, answers = context.state.scales, _answers(context.assignment)
    trait = answers.trait if answers.trait in scales else next(iter(scales))
    scale, results = scales[trait], marks.results[trait]
    if (rubric := marks.record.setup.rubric) and marks.totals and answers.trait not in scales:
        scale, results = rubric.final_scale, marks.totals
    gradebook = check_gradebook(
        original,
        folder / "filled.csv",
        scale,
        answers.column or None,
        parse_grade_map(answers.grade_map) if answers.grade_map else None,
        answers.id_column or None,
    )
    with context.own_cache():
        comments = ClassFeedback(marks).comments()
    return fill_gradebook(
        gradebook, marks.collection, results, answers.replacing, answers.pairs, comments
    )
