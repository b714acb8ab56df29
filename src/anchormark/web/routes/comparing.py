"""Comparing two essays at a time, on one trait."""

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.assignment.observations import Preference
from anchormark.assignment.worklist import to_compare
from anchormark.essays.collection import Essay
from anchormark.review.pairing import JUDGEMENTS_PER_ESSAY
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.posted import Form

router = APIRouter()


@router.get("/compare")
def next_pair(context: OnceSetUp, trait: int = 0) -> Response:
    if not (assessment := context.assessment or context.caught_up()):
        return context.waiting("compare")
    if pair := to_compare(assessment, context.state.record, _trait(context, trait)):
        first, second = sorted(context.state.numbers[id] for id in pair)
        return context.go_to(f"compare/{first}/{second}{_on(trait)}")
    return context.page("compare", pair=(), trait=_trait(context, trait))


@router.get("/compare/{first}/{second}")
def show(context: OnceSetUp, first: int, second: int, trait: int = 0) -> Response:
    name, record = _trait(context, trait), context.state.record
    return context.page(
        "compare",
        # The address may put the winner of an undone judgement first; the page keeps its sides.
        pair=sorted(zip((first, second), _essays(context, first, second), strict=True)),
        trait=name,
        on_trait=_on(trait),
        compared=sum(each.trait in ("", name) for each in record.preferences),
        aim=JUDGEMENTS_PER_ESSAY * len(record.essays),
    )


@router.post("/compare/{first}/{second}")
def judge(context: OnceSetUp, first: int, second: int, posted: Form, trait: int = 0) -> Response:
    one, other = (essay.id for essay in _essays(context, first, second))
    name = _trait(context, trait)
    preference = {
        str(first): Preference(one, other, name),
        str(second): Preference(other, one, name),
        "neither": Preference(one, other, name, tie=True),
    }.get(posted.text("better"))
    if preference is None:
        raise HTTPException(400, "Pick one of the two essays.")
    if preference not in context.state.record.preferences:
        context.assignment.add(preference)
    return context.go_to(f"compare{_on(trait)}")


def _trait(context: Context, at: int) -> str:
    if not 0 <= at < len(context.state.setup.traits):
        raise HTTPException(404)
    return context.state.setup.traits[at]


def _on(trait: int) -> str:
    return f"?trait={trait}" if trait else ""


def _essays(context: Context, first: int, second: int) -> list[Essay]:
    essays = [context.essay(number).submitted for number in (first, second)]
    if first == second or not all(essay.text.strip() for essay in essays):
        raise HTTPException(404)
    return essays
