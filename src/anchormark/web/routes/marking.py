"""Marking the suggested essays. These pages show neither a name nor the model's mark."""

from dataclasses import replace

from fastapi import APIRouter, BackgroundTasks
from starlette.responses import Response

from anchormark.assignment.observations import Comment, Marking, Skip, Step
from anchormark.assignment.worklist import to_mark, to_mark_in_common
from anchormark.errors import AnchormarkError
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.history import actions
from anchormark.web.mark_form import MarkForm
from anchormark.web.posted import Form

router = APIRouter()


@router.get("/mark")
def next_essay(context: OnceSetUp) -> Response:
    if not context.caught_up():
        return context.waiting("mark")
    path = _next(context)
    return context.page("marked") if path == "mark" else context.go_to(path)


@router.get("/mark/{number}")
def show(context: OnceSetUp, number: int) -> Response:
    return _page(context, MarkForm.opened(context, number))


@router.post("/mark/{number}")
def give_mark(context: OnceSetUp, number: int, posted: Form) -> Response:
    refused = MarkForm.sent(context, number, posted).save(context)
    return _page(context, refused) if refused else context.go_to(_next(context))


@router.post("/mark/{number}/skip")
def skip(context: OnceSetUp, number: int, posted: Form) -> Response:
    MarkForm.sent(context, number, posted).keep_as_draft(context)
    context.drafts.write()
    context.assignment.add(Skip(context.essay(number).submitted.id))
    return context.go_to(_next(context))


@router.post("/draft/{number}", status_code=204)
async def keep_draft(context: OnceSetUp, number: int, posted: Form, then: BackgroundTasks) -> None:
    """Not in a thread, where a reload that was sent just after it could overtake it."""
    MarkForm.sent(context, number, posted).keep_as_draft(context)
    then.add_task(context.drafts.write)


@router.post("/undo")
def undo(context: OnceSetUp, posted: Form) -> Response:
    action = next((a for a in actions(context.state) if a.step.id == posted.text("step")), None)
    if action is None:
        raise AnchormarkError("That was already undone or changed, perhaps in another tab.")
    _keep_what_was_typed(context, context.assignment.undo(action.step.id))
    joint = "&" if "?" in action.path else "?"
    return context.go_to(f"{action.path}{joint}undone={action.step.id}")


@router.get("/status")
def status(context: OnceSetUp) -> Response:
    return context.page("live")


def _keep_what_was_typed(context: Context, undone: Step) -> None:
    """An essay that is left with no mark offers the one taken back, and its comment."""
    typed = [o for o in undone.observations if isinstance(o, Marking) and o.sight != "accepted"]
    comments = [o for o in undone.observations if isinstance(o, Comment)]
    for id in {*(o.essay for o in typed), *(o.essay for o in comments)}:
        if id in context.state.record.essays and id not in context.state.record.marked:
            form = MarkForm.saved(context, context.state.numbers[id])
            comment = comments[0].text if comments else form.comment
            marks = {o.trait: o.mark for o in typed if o.essay == id}
            replace(form, marks=marks, comment=comment).keep_as_draft(context)
    context.drafts.write()


def _next(context: Context) -> str:
    record, marker = context.state.record, context.assignment.marker
    if common := to_mark_in_common(record, marker):
        return f"second/{context.state.numbers[common[0]]}"
    ids = to_mark(context.assessment, record, marker=marker) if context.assessment else []
    return f"mark/{context.state.numbers[ids[0]]}" if ids else "mark"


def _page(context: Context, form: MarkForm) -> Response:
    own = context.essay(form.number)
    return context.page("mark", form.status, form=form, error=form.error, own=own)
