"""Comparing two essays at a time."""

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.essays.collection import Essay
from anchormark.review.pairing import JUDGEMENTS_PER_ESSAY
from anchormark.web.state import Entry
from anchormark.web.visit import Form, OnceSetUp, Visit

router = APIRouter()


@router.get("/compare")
def next_pair(visit: OnceSetUp) -> Response:
    if not (outcome := visit.learner.outcome):
        return visit.page("waiting", step="compare")
    if pair := outcome.next_to_compare(visit.state):
        return visit.go_to(f"compare/{pair[0]}/{pair[1]}")
    return visit.page("compare", pair=())


@router.get("/compare/{first}/{second}")
def show(visit: OnceSetUp, first: int, second: int) -> Response:
    # The address may put the winner of an undone judgement first; the page keeps its sides.
    pair = sorted(zip((first, second), _essays(visit, first, second), strict=True))
    aim = JUDGEMENTS_PER_ESSAY * len(visit.state.rows)
    return visit.page("compare", pair=pair, aim=aim)


@router.post("/compare/{first}/{second}")
def judge(visit: OnceSetUp, first: int, second: int, posted: Form) -> Response:
    one, other = (essay.id for essay in _essays(visit, first, second))
    entry = {
        str(first): Entry("judgement", one, other),
        str(second): Entry("judgement", other, one),
        "neither": Entry("tie", one, other),
    }.get(posted.text("better"))
    if entry is None:
        raise HTTPException(400, "Pick one of the two essays.")
    # A second click, or the same answer from another tab, is no second judgement.
    if (entry.essay, entry.other) not in visit.state.pairs(entry.kind):
        visit.assignment.add(entry)
    return visit.go_to("compare")


def _essays(visit: Visit, first: int, second: int) -> list[Essay]:
    essays = [visit.essay(first), visit.essay(second)]
    if first == second or not all(essay.text.strip() for essay in essays):
        raise HTTPException(404)
    return essays
