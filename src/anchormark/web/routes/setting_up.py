"""Shows what was read, and takes the columns, the scale, the prompt and the traits."""

from dataclasses import replace

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.errors import AnchormarkError
from anchormark.essays.reading import Columns
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.web.setup_form import SetupForm
from anchormark.web.uploads import read_upload
from anchormark.web.visit import Form, InAssignment, Posted, Visit

router = APIRouter()


@router.get("/setup")
def show(visit: InAssignment) -> Response:
    return _page(visit, SetupForm.opened(visit.state))


@router.post("/setup")
def save(visit: InAssignment, posted: Form) -> Response:
    form, workspace = SetupForm.sent(posted), visit.site.workspace
    try:
        _read_again(visit, posted)
        source = visit.state.source
        if posted.text("action") == "read" or source.problem:
            scale_untouched = not (form.worst or form.best or form.grades)
            if scale_untouched:
                seen = SetupForm.opened(visit.state)
                scale = {name: getattr(seen, name) for name in ("kind", "worst", "best", "step")}
                form = replace(form, grades=seen.grades, **scale)
            return _page(visit, form, reread=True)
        setup = form.setup(source.collection)
        offered = _earlier(visit)
        related = tuple(key for key in setup.related if key in offered)
        workspace.configure(visit.assignment, source, replace(setup, related=related))
    except AnchormarkError as error:
        return _page(visit, form, str(error))
    visit.learner.wake()
    return visit.go_to("mark")


def _read_again(visit: Visit, posted: Posted) -> None:
    """Read the files with the form's columns, if those are not the ones already used."""
    state = visit.state
    source = state.source
    if not posted.text("has_columns"):
        return
    id_, text, sheet = (posted.text(name) or None for name in ("id", "text", "sheet"))
    wanted = Columns(id_, text, tuple(posted.texts("marks")), None, sheet)
    if not source.problem and wanted == replace(source.columns, marks=_ticked(visit)):
        return
    # Where nothing could be read, no column was offered as ticked, so none was unticked.
    take_marks = bool(wanted.marks or source.problem)
    source = read_upload(visit.assignment.folder, wanted, take_marks)
    source = replace(source, sheets=source.sheets or state.source.sheets)
    visit.site.workspace.configure(visit.assignment, source, replace(state.setup, confirmed=False))


def _ticked(visit: Visit) -> tuple[str, ...]:
    source = visit.state.source
    return source.columns.marks or source.collection.mark_columns


def _earlier(visit: Visit) -> dict[str, tuple[str, int]]:
    """The title and number of marks of each assignment that could be learnt from."""
    return {
        other.key: (other.state.setup.title, len(other.state.marked))
        for other, _ in visit.site.workspace.assignments()
        if other is not visit.assignment
        and other.state.setup.confirmed
        and (len(other.state.marked) >= FEWEST_MARKS or other.key in visit.state.setup.related)
    }


def _page(visit: Visit, form: SetupForm, error: str = "", reread: bool = False) -> Response:
    status = 400 if error else 200
    return visit.page(
        "setup",
        status,
        form=form,
        error=error,
        reread=reread,
        ticked=_ticked(visit),
        earlier=_earlier(visit),
    )
