"""Finding an essay, and what can be done to one besides marking it."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from anchormark.assignment.observations import Absence, Override, Removal, Submission, Upload
from anchormark.assignment.worklist import best_first, has_a_place
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.essays.header_names import name_of
from anchormark.files.rows import plain
from anchormark.marks.result import Result
from anchormark.web.context import SECONDS_TO_TAKE_IN_A_CHANGE, Context, OnceSetUp
from anchormark.web.mark_form import on_their_scales
from anchormark.web.posted import Form
from anchormark.web.replacing import in_place_of, versions_of

router = APIRouter()
Order = Literal["mark", "name", "number", "doubt"]


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    place: int | None
    results: list[Result]
    total: Result | None


@router.get("/essays")
def every_essay(context: OnceSetUp, search: str = "", order: Order = "mark") -> Response:
    if not (assessment := context.caught_up(SECONDS_TO_TAKE_IN_A_CHANGE)):
        return context.waiting("results")
    rows, essays = [], context.state.record.essays
    for place, id in enumerate((id for id in best_first(assessment) if id in essays), 1):
        essay, number = essays[id].submitted, context.state.numbers[id]
        results = [*assessment.results_of(id).values()]
        if _fits(search, essay, number):
            place *= has_a_place(results[0])
            rows.append(Row(number, name_of(essay), place, results, assessment.total_of(id)))
    keys = {
        "name": lambda row: plain(row.name),
        "number": lambda row: row.number,
        "doubt": lambda row: -max(result.review for result in row.results),
    }
    if order in keys:
        rows.sort(key=keys[order])
    listed = {row.number for row in rows}
    context.assignment.show(
        i for i in assessment.shown().essays if context.state.numbers[i] in listed
    )
    query = urlencode({"list": urlencode({"search": search, "order": order})})
    return context.page("essays", rows=rows, search=search, order=order, query=query)


@router.get("/choose")
def choose_one_to_mark(context: OnceSetUp, search: str = "") -> Response:
    """The model's marks are left out, so that hers is still given blind."""
    found = (n for n, own in context.state.numbered.items() if _fits(search, own.submitted, n))
    numbers = sorted(found, key=lambda number: plain(name_of(context.essay(number).submitted)))
    return context.page("choose", numbers=numbers, search=search)


@router.get("/essays/{number}")
def one_essay(context: OnceSetUp, number: int) -> Response:
    return _page(context, number)


@router.post("/essays/{number}/override")
def override(context: OnceSetUp, number: int, posted: Form) -> Response:
    own, scales = context.essay(number), context.state.scales
    typed = {trait: posted.text(f"mark-{at}") for at, trait in enumerate(scales)}
    try:
        marks = on_their_scales(typed, {trait: scales[trait] for trait in scales if typed[trait]})
    except AnchormarkError as error:
        return _page(context, number, f"Not saved. {error}")
    changed = [trait for trait in scales if marks.get(trait) != own.overrides.get(trait)]
    if changed:
        context.assignment.add(*(Override(own.submitted.id, t, marks.get(t, "")) for t in changed))
    return context.go_to(f"essays/{number}")


@router.post("/essays/{number}/absence")
def absence(context: OnceSetUp, number: int, posted: Form) -> Response:
    id = context.essay(number).submitted.id
    context.assignment.add(Absence(id, posted.text("absent") == "yes"))
    return context.go_to(f"essays/{number}")


@router.post("/essays/{number}/versions/{at}")
def choose_version(context: OnceSetUp, number: int, at: int) -> Response:
    essay = context.essay(number).submitted
    if not (version := dict(enumerate(versions_of(context.assignment, essay.id))).get(at)):
        raise HTTPException(404)
    context.assignment.add(Upload((Submission.of(in_place_of(essay, version)),)))
    return context.go_to(f"essays/{number}")


@router.post("/essays/{number}/remove")
def remove(context: OnceSetUp, number: int) -> Response:
    context.assignment.add(Removal(context.essay(number).submitted.id))
    return context.go_to("choose")


def _page(context: Context, number: int, error: str = "") -> Response:
    own = context.essay(number)
    versions = versions_of(context.assignment, own.submitted.id)
    status = 400 if error else 200
    return context.page("essay", status, number=number, own=own, versions=versions, error=error)


def _fits(search: str, essay: Essay, number: int) -> bool:
    """By the student's name or id, the essay's number, or its words."""
    names = plain(f"{name_of(essay)} {essay.id}") if search else ""
    return (
        all(word in names for word in plain(search).split())
        or plain(search).removeprefix("essay ") == str(number)
        or (" " in search.strip() and search.strip().casefold() in essay.original.casefold())
    )
