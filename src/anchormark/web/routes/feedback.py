"""The students' pages: the class at a glance, a preview of each, and handing them out."""

from collections.abc import Callable

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.assignment import observations as o
from anchormark.errors import AnchormarkError
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.glance import Glance
from anchormark.feedback.remarks import tidy_comment
from anchormark.feedback.words import languages, words_in
from anchormark.outputs.html import render
from anchormark.outputs.student_pages import moodle_names, moodle_zip, pages_html, pages_zip
from anchormark.web.context import SECONDS_TO_TAKE_IN_A_CHANGE, Context, OnceSetUp
from anchormark.web.downloads import download
from anchormark.web.posted import Form

router = APIRouter()
_FILES: dict[str, Callable[[ClassFeedback], bytes]] = {
    "pages.zip": pages_zip,
    "moodle.zip": moodle_zip,
    "print.html": lambda feedback: pages_html([*feedback.pages.values()]).encode(),
}


@router.get("/feedback")
def at_a_glance(context: OnceSetUp) -> Response:
    if not (feedback := _up_to_date(context)):
        return context.waiting("results")
    context.assignment.show(feedback.assessment.shown().essays)
    with context.own_cache():
        glance = Glance.of(feedback)
    return context.page(
        "feedback/glance",
        feedback=feedback,
        glance=glance,
        languages=languages(),
        from_moodle=bool(moodle_names(feedback)),
    )


@router.get("/feedback/page.css")
def page_styles() -> Response:
    return Response(render("student.css"), media_type="text/css")


@router.get("/feedback/files/{name}")
def hand_out(context: OnceSetUp, name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    with context.own_cache():
        content = _FILES[name](ClassFeedback(context.assignment.give_out()))
    return download(content, f"{context.state.setup.title} feedback {name}")


@router.post("/feedback/options")
def choose_options(context: OnceSetUp, posted: Form) -> Response:
    if code := posted.text("language"):
        words_in(code)
    context.assignment.add(o.Underlining(bool(posted.text("underlines"))), o.PageLanguage(code))
    return context.go_to("feedback#options")


@router.post("/feedback/attach")
def attach_comment(context: OnceSetUp, posted: Form) -> Response:
    text, trait, name = tidy_comment(posted.text("text")), posted.text("trait"), posted.text("name")
    rubric = context.state.setup.rubric
    criterion = rubric and rubric.criterion(trait)
    if trait and not (criterion and any(level.name == name for level in criterion.levels)):
        raise AnchormarkError("The rubric has changed since that page was made. Reload it.")
    context.assignment.add(
        o.LevelComment(trait, name, text) if trait else o.PointComment(name, text)
    )
    return context.go_to(f"feedback#group-{posted.number('place')}")


@router.get("/feedback/{number}")
def preview(context: OnceSetUp, number: int) -> Response:
    id = context.essay(number).submitted.id
    if not (feedback := _up_to_date(context)):
        return context.waiting("review")
    with context.own_cache():
        page = feedback.page(id)
    if page:
        context.assignment.show([id])
    later = (other for other in sorted(context.state.numbered) if other > number)
    return context.page(
        "feedback/preview",
        number=number,
        id=id,
        feedback=feedback,
        page=page,
        words=words_in,
        following=next(later, None),
    )


@router.post("/feedback/{number}/underlines")
def change_underlines(context: OnceSetUp, number: int, posted: Form) -> Response:
    id = context.essay(number).submitted.id
    if posted.text("end"):
        context.assignment.add(o.RemovedUnderline(id, posted.number("start"), posted.number("end")))
    else:
        context.assignment.add(o.Underlining(bool(posted.text("on")), id))
    return context.go_to(f"feedback/{number}")


@router.post("/feedback/{number}/points")
def rule_on_point(context: OnceSetUp, number: int, posted: Form) -> Response:
    id, made = context.essay(number).submitted.id, {"made": True, "missed": False}
    context.assignment.add(o.PointRuling(id, posted.text("point"), made.get(posted.text("status"))))
    return context.go_to(f"feedback/{number}")


def _up_to_date(context: Context) -> ClassFeedback | None:
    assessment = context.caught_up(SECONDS_TO_TAKE_IN_A_CHANGE)
    current = assessment is not None and assessment.record is context.assignment.record
    return ClassFeedback(assessment) if assessment and current else None
