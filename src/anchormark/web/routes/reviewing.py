"""Reviewing the model's marks, each beside the marked essays just above and below it."""

from dataclasses import replace
from itertools import pairwise

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.marks.result import own_flags
from anchormark.outputs.explanation_text import REASONS_LIMITS, likely_range, percent
from anchormark.review import welfare
from anchormark.web.mark_form import MarkForm, save
from anchormark.web.visit import Form, OnceSetUp, Visit

router = APIRouter()


@router.get("/review")
def queue(visit: OnceSetUp) -> Response:
    if not visit.learner.outcome:
        return visit.page("waiting", step="review")
    return visit.page("queue", welfare_limits=welfare.LIMITS)


@router.get("/review/{number}")
def show(visit: OnceSetUp, number: int, undone: bool = False) -> Response:
    form, outcome = MarkForm.opened(visit, number, undone), visit.learner.outcome
    # Just after an undo, the model still knows the essay by the mark that was taken back.
    if outcome and outcome.state.essay(number).marks != visit.essay(number).marks:
        return visit.page("waiting", step="review")
    return _page(visit, form)


@router.post("/review/{number}")
def settle(visit: OnceSetUp, number: int, posted: Form) -> Response:
    following = _following(visit, number)
    if refused := save(visit, "review", number, posted):
        return _page(visit, refused)
    return visit.go_to(following)


def _following(visit: Visit, number: int) -> str:
    """The next in the queue, or the list itself after the last essay or the last doubtful one."""
    outcome = visit.learner.outcome
    for item, following in pairwise(outcome.queue(visit.state) if outcome else []):
        if item.number == number and item.doubtful == following.doubtful:
            return f"review/{following.number}"
    return "review"


def _page(visit: Visit, form: MarkForm) -> Response:
    if not (outcome := visit.learner.outcome):
        return visit.page("waiting", step="review")
    essay, state = visit.essay(form.number), visit.state
    explanations = outcome.explain(form.number)
    if any(each.above or each.below or each.result.source == "model" for each in explanations):
        visit.assignment.reveal([essay.id])
    by_trait = dict(zip(state.scales, explanations, strict=True))
    offered = {t: str(e.mark) for t, e in by_trait.items() if e.result.source == "model"}
    return visit.page(
        "review",
        form.status,
        form=replace(form, marks=offered | dict(form.marks)),
        error=form.error,
        essay=essay,
        own=state.marks_of(essay),
        explanations=by_trait,
        flags=own_flags(each.result for each in explanations),
        following=_following(visit, form.number),
        likely_range=likely_range,
        percent=percent,
        reasons_limits=REASONS_LIMITS,
    )
