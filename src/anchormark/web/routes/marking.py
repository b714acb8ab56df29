"""Marking the suggested essays. These pages show neither a name nor the model's mark."""

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.web.mark_form import MarkForm, save
from anchormark.web.state import Entry
from anchormark.web.visit import Form, OnceSetUp, Visit

router = APIRouter()


@router.get("/mark")
def next_essay(visit: OnceSetUp) -> Response:
    if not (outcome := visit.learner.outcome):
        return visit.page("waiting", step="mark")
    number = outcome.next_to_mark(visit.state)
    return visit.go_to(f"mark/{number}") if number else visit.page("marked")


@router.get("/mark/{number}")
def show(visit: OnceSetUp, number: int, undone: bool = False) -> Response:
    return _page(visit, MarkForm.opened(visit, number, undone))


@router.post("/mark/{number}")
def give_mark(visit: OnceSetUp, number: int, posted: Form) -> Response:
    refused = save(visit, "mark", number, posted)
    return _page(visit, refused) if refused else _onwards(visit)


@router.post("/mark/{number}/skip")
def skip(visit: OnceSetUp, number: int) -> Response:
    visit.assignment.add(Entry("skip", visit.essay(number).id))
    return _onwards(visit)


@router.post("/undo")
def undo(visit: OnceSetUp, posted: Form) -> Response:
    entry = visit.assignment.undo(posted.number("entry"))
    numbers = visit.state.numbers
    if entry.other:
        return visit.go_to(f"compare/{numbers[entry.essay]}/{numbers[entry.other]}?undone=1")
    page = "review" if entry.kind == "review" else "mark"
    return visit.go_to(f"{page}/{numbers[entry.essay]}?undone=1")


@router.get("/status")
def status(visit: OnceSetUp) -> Response:
    return visit.page("status")


def _onwards(visit: Visit) -> Response:
    outcome = visit.learner.outcome
    number = outcome.next_to_mark(visit.state) if outcome else None
    return visit.go_to(f"mark/{number}" if number else "mark")


def _page(visit: Visit, form: MarkForm) -> Response:
    essay = visit.essay(form.number)
    seen = essay.id in visit.assignment.revealed
    return visit.page("mark", form.status, form=form, error=form.error, essay=essay, seen=seen)
