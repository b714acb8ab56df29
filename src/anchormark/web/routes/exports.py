"""Downloads: the table, the report, the model file and the filled-in gradebook."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request
from starlette.responses import Response

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.reading import UnclearColumnError
from anchormark.outputs.class_report import write_class_report
from anchormark.outputs.gradebook import GradebookReport, check_gradebook, fill_gradebook
from anchormark.outputs.grades import parse_grade_map
from anchormark.outputs.table import write_marks
from anchormark.web.outcome import Outcome
from anchormark.web.uploads import keep
from anchormark.web.visit import Form, OnceSetUp, Visit

router = APIRouter()
_GRADEBOOK = "gradebook"


@dataclass(frozen=True)
class Filling:
    """The answers that a gradebook may need. They travel in the address."""

    trait: str = ""
    column: str = ""
    id_column: str = ""
    grade_map: str = ""


Answers = Annotated[Filling, Depends()]


def _table(path: Path, outcome: Outcome) -> None:
    write_marks(path, [(_with_comments(outcome), outcome.results)])


def _report(path: Path, outcome: Outcome) -> None:
    collection = replace(outcome.state.collection, name=outcome.state.setup.title)
    write_class_report(path, collection, outcome.scorer, outcome.results)


def _model(path: Path, outcome: Outcome) -> None:
    if not any(outcome.standards.values()):
        raise AnchormarkError("There is no model to save yet. Mark some more essays first.")
    outcome.scorer.save(path)


_WRITERS: dict[str, Callable[[Path, Outcome], None]] = {
    "marks.csv": _table,
    "marks.xlsx": _table,
    "report.html": _report,
    "model.anchormark": _model,
}


@router.get("/export/{name}")
def export(visit: OnceSetUp, name: str) -> Response:
    if name not in _WRITERS:
        raise HTTPException(404)
    outcome = visit.learner.final_outcome()
    with _scratch(visit) as folder:
        _WRITERS[name](folder / name, outcome)
        if _WRITERS[name] is not _model:
            visit.assignment.reveal(outcome.shown_marks())
        return _download(folder / name, f"{outcome.state.setup.title} {name}")


@router.post("/gradebook")
def add_gradebook(visit: OnceSetUp, posted: Form) -> Response:
    if len(files := posted.files()) != 1:
        raise AnchormarkError("Choose one gradebook file.")
    kept = visit.assignment.folder / _GRADEBOOK
    with _scratch(visit) as folder:
        keep(files, folder / _GRADEBOOK)
        shutil.rmtree(kept, ignore_errors=True)
        (folder / _GRADEBOOK).rename(kept)
    return visit.go_to("gradebook")


@router.get("/gradebook")
def check(visit: OnceSetUp, answers: Answers, request: Request) -> Response:
    original = _original(visit)
    context = {"answers": answers, "query": request.url.query, "original": original}
    if original is None:
        return visit.page("gradebook", report=None, columns=(), **context)
    try:
        with _scratch(visit) as folder:
            report = _fill(visit, original, folder, answers)
    except AnchormarkError as error:
        columns = error.candidates if isinstance(error, UnclearColumnError) else ()
        return visit.page(
            "gradebook", 400, report=None, columns=columns, error=str(error), **context
        )
    return visit.page("gradebook", report=report, columns=(), **context)


@router.get("/gradebook/filled")
def filled_gradebook(visit: OnceSetUp, answers: Answers) -> Response:
    if not (original := _original(visit)):
        raise HTTPException(404)
    with _scratch(visit) as folder:
        report = _fill(visit, original, folder, answers)
        visit.assignment.reveal(visit.learner.final_outcome().shown_marks())
        return _download(report.output, f"{original.stem} filled.csv")


def _original(visit: Visit) -> Path | None:
    return next((visit.assignment.folder / _GRADEBOOK).glob("*"), None)


def _fill(visit: Visit, original: Path, folder: Path, answers: Filling) -> GradebookReport:
    scales = visit.state.scales
    trait = answers.trait if answers.trait in scales else next(iter(scales))
    gradebook = check_gradebook(
        original,
        folder / "filled.csv",
        scales[trait],
        answers.column or None,
        parse_grade_map(answers.grade_map) if answers.grade_map.strip() else None,
        answers.id_column or None,
    )
    outcome = visit.learner.final_outcome()
    return fill_gradebook(gradebook, outcome.state.collection, outcome.results[trait])


def _with_comments(outcome: Outcome) -> Collection:
    collection = outcome.state.collection
    comments = {id: entry.comment for id, entry in outcome.state.latest.items()}
    column = "comment"
    while any(column in essay.cells for essay in collection.essays):
        column = f"new_{column}"
    essays = tuple(
        replace(essay, cells={column: comments.get(essay.id, ""), **essay.cells})
        for essay in collection.essays
    )
    return replace(collection, essays=essays)


@contextmanager
def _scratch(visit: Visit) -> Iterator[Path]:
    """Inside the assignment's folder, so that what a crash leaves behind is deleted with it."""
    with tempfile.TemporaryDirectory(dir=visit.assignment.folder) as folder:
        yield Path(folder)


def _download(path: Path, name: str) -> Response:
    name = re.sub(r"[^\w.]+", "-", name).strip("-.")[-120:]
    disposition = f"attachment; filename*=utf-8''{quote(name)}"
    headers = {"Content-Disposition": disposition}
    return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
