"""Reviewing the model's marks, each beside the marked essays just above and below it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import Checked, Ruling
from anchormark.essays.flag import Flag
from anchormark.essays.text import Span
from anchormark.marks.result import own_flags
from anchormark.screening import DOUBTFUL
from anchormark.web.context import SECONDS_TO_TAKE_IN_A_CHANGE, Context, OnceSetUp
from anchormark.web.mark_form import MarkForm
from anchormark.web.posted import Form, Posted

router = APIRouter()


@router.get("/review")
def queue(context: OnceSetUp) -> Response:
    return context.page("queue") if context.caught_up() else context.waiting("review")


@router.get("/review/{number}")
def show(context: OnceSetUp, number: int) -> Response:
    return _page(context, MarkForm.opened(context, number))


@router.post("/review/{number}")
def settle(context: OnceSetUp, number: int, posted: Form) -> Response:
    following = _following(context, number)
    form = MarkForm.sent(context, number, posted)
    refused = form.save(context, _checked(context, number, posted))
    return _page(context, refused) if refused else context.go_to(following)


@router.post("/review/{number}/skip")
def pass_over(context: OnceSetUp, number: int, posted: Form) -> Response:
    MarkForm.sent(context, number, posted).keep_as_draft(context)
    context.drafts.write()
    return context.go_to(_following(context, number))


@router.post("/review/{number}/read")
def confirm_reading(context: OnceSetUp, number: int, posted: Form) -> Response:
    context.assignment.add(_checked(context, number, posted))
    return context.go_to(f"review/{number}{_from_list(context)}")


@router.post("/review/{number}/passages")
def rule_on_passages(context: OnceSetUp, number: int, posted: Form) -> Response:
    id = context.essay(number).submitted.id
    context.assignment.add(Ruling(id, posted.text("count") == "yes"))
    return context.go_to(f"review/{number}{_from_list(context)}")


def _checked(context: Context, number: int, posted: Posted) -> Checked:
    """Only the flags that her page showed are settled."""
    return Checked(context.essay(number).submitted.id, tuple(posted.texts("flag")))


def _from_list(context: Context) -> str:
    """An essay that was opened from the list of essays leads back to it, as it was sorted."""
    return f"?{urlencode({'list': context.query['list']})}" if "list" in context.query else ""


def _following(context: Context, number: int) -> str:
    """The next in the queue, or the queue itself after the last essay or the last doubtful one."""
    if "list" in context.query:
        return f"essays?{urlencode(parse_qsl(context.query['list']))}#essay-{number}"
    numbers = context.state.numbers
    for item, following in pairwise(context.queue):
        if numbers[item.id] == number and item.doubtful == following.doubtful:
            return f"review/{numbers[following.id]}"
    return "review"


def _page(context: Context, form: MarkForm) -> Response:
    own = context.essay(form.number)
    if not _knows(context.assessment, own):
        context.caught_up(SECONDS_TO_TAKE_IN_A_CHANGE)
    if not (assessment := context.assessment) or not _knows(assessment, own):
        return context.waiting("review")
    with context.own_cache():
        explanations = assessment.explain(own.submitted.id)
        points = assessment.points_of(own.submitted.id)
    if any(e.above or e.below or e.result.source == "model" for e in explanations.values()):
        context.assignment.show([own.submitted.id])
    results = {trait: each.result for trait, each in explanations.items()}
    offered = {trait: str(r.mark) for trait, r in results.items() if r.source == "model"}
    flags = own_flags(results.values())
    return context.page(
        "review",
        form.status,
        form=replace(form, marks=offered | dict(form.marks), offered=offered),
        error=form.error,
        own=own,
        explanations=explanations,
        flags=flags,
        points=points,
        doubtful=own.passages_count is not None or any(flag.code in DOUBTFUL for flag in flags),
        highlights=_highlights(flags),
        query=_from_list(context),
    )


def _knows(assessment: Assessment | None, own: EssayRecord) -> bool:
    """Just after an undo, for one, the model still knows the essay by the mark taken back."""
    then = assessment.record.essays.get(own.submitted.id) if assessment else None
    return then is not None and replace(then, shown=own.shown) == own


def _highlights(flags: tuple[Flag, ...]) -> Mapping[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    for flag in flags:
        spans.setdefault("urgent" if flag.code == "welfare" else "flagged", []).extend(flag.spans)
    return spans
