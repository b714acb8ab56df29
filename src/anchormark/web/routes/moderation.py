"""The markers side by side, and putting their marks on one standard."""

from fastapi import APIRouter
from msgspec import structs
from starlette.responses import Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.checks import check_marker
from anchormark.assignment.observations import Allocation, Moderated
from anchormark.outputs.moderation_report import moderation_context, moderation_report
from anchormark.web.accepting import add_as_shown
from anchormark.web.context import SECONDS_TO_TAKE_IN_A_CHANGE, OnceSetUp
from anchormark.web.downloads import download
from anchormark.web.posted import Form

router = APIRouter()


@router.get("/moderation")
def show(context: OnceSetUp) -> Response:
    if not (assessment := context.caught_up(SECONDS_TO_TAKE_IN_A_CHANGE)):
        return context.waiting("moderation")
    if not assessment.moderation:
        return context.go_to("markers")
    return context.page("moderating", changes=_moves(assessment), **moderation_context(assessment))


@router.post("/moderation/lead")
def choose_lead(context: OnceSetUp, posted: Form) -> Response:
    check_marker(context.state.record, posted.text("lead"), "")
    context.assignment.add(structs.replace(context.state.setup, lead=posted.text("lead")))
    return context.go_to("moderation")


@router.post("/moderation/common")
def set_for_everyone(context: OnceSetUp, posted: Form) -> Response:
    numbers = (int(text) for text in posted.texts("essay") if text.isdecimal() and len(text) < 9)
    context.assignment.add(Allocation(tuple(context.essay(n).submitted.id for n in numbers)))
    return context.go_to("moderation")


@router.post("/moderation/apply")
def apply(context: OnceSetUp, posted: Form) -> Response:
    add_as_shown(context.assignment, _moves, posted.text("marks"), "moderated")
    return context.go_to("moderation")


@router.get("/moderation/report")
def report(context: OnceSetUp) -> Response:
    html = moderation_report(context.assignment.follower.final())
    return download(html.encode(), f"{context.state.setup.title} moderation.html")


def _moves(assessment: Assessment) -> list[Moderated]:
    moderation = assessment.moderation
    return moderation.applied(assessment.record, assessment.results) if moderation else []
