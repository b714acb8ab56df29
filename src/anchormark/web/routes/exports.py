"""Downloads: the table, the report and the model file. Those that hold marks give them out."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.keeping import kept
from anchormark.errors import AnchormarkError
from anchormark.essays.earlier_output import read_earlier_output
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.outputs.class_report import write_class_report
from anchormark.outputs.table import batch_of, write_marks
from anchormark.web.context import OnceSetUp
from anchormark.web.downloads import download, scratch
from anchormark.web.posted import Form
from anchormark.web.uploads import keep

router = APIRouter()


def _table(path: Path, assessment: Assessment) -> None:
    write_marks(path, [batch_of(assessment, always_comments=True)])


def _report(path: Path, assessment: Assessment) -> None:
    write_class_report(path, ClassFeedback(assessment))


_WRITERS: dict[str, Callable[[Path, Assessment], None]] = {
    "marks.csv": _table,
    "marks.xlsx": _table,
    "report.html": _report,
}


@router.get("/export/model.anchormark")
def model_file(context: OnceSetUp) -> Response:
    assessment, name = context.assignment.follower.final(), "model.anchormark"
    if not any(assessment.standards().values()):
        raise AnchormarkError("There is no model to save yet. Mark some more essays first.")
    with scratch(context) as folder:
        assessment.scorer.save(folder / name)
        return download((folder / name).read_bytes(), f"{context.state.setup.title} {name}")


@router.get("/export/{name}")
def export(context: OnceSetUp, name: str) -> Response:
    if name not in _WRITERS:
        raise HTTPException(404)
    with scratch(context) as folder, context.own_cache():
        _WRITERS[name](folder / name, context.assignment.give_out())
        return download((folder / name).read_bytes(), f"{context.state.setup.title} {name}")


@router.post("/keep")
def keep_earlier_marks(context: OnceSetUp, posted: Form) -> Response:
    """From a table that was downloaded earlier, and perhaps corrected since."""
    if len(files := posted.files()) != 1:
        raise AnchormarkError("Choose one table of marks.")
    with scratch(context) as folder:
        (path,) = keep(files, folder / "table")
        context.assignment.add(*kept(read_earlier_output(path), path.name, context.state.record))
    return context.go_to("results")
