"""One essay's history, and marking it blind beside another marker."""

from collections.abc import Mapping

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.assignment.history import history
from anchormark.assignment.observations import Marking
from anchormark.errors import AnchormarkError
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.mark_form import MarkForm, on_their_scales
from anchormark.web.marker_names import known_name
from anchormark.web.posted import Form

router = APIRouter()


@router.get("/essays/{number}/history")
def whole_history(context: OnceSetUp, number: int) -> Response:
    own, assessment = context.essay(number), context.caught_up()
    id = own.submitted.id
    known = assessment and id in assessment.record.essays
    context.assignment.show([id])
    return context.page(
        "history",
        number=number,
        own=own,
        events=history(context.state.record, id),
        results=assessment.results_of(id) if assessment and known else {},
    )


@router.get("/second/{number}")
def show(context: OnceSetUp, number: int) -> Response:
    """Neither the page nor its source holds any mark that the essay has."""
    own, name = context.essay(number), context.assignment.marker
    has_marked = any(marker == name for marker, _ in own.markings)
    return _page(context, number, "" if has_marked else name, {})


@router.post("/second/{number}")
def give_mark(context: OnceSetUp, number: int, posted: Form) -> Response:
    own, record = context.essay(number), context.state.record
    id, name = own.submitted.id, known_name(posted.text("name"), record)
    typed = MarkForm.sent(context, number, posted).marks
    try:
        marks = on_their_scales(typed, context.state.scales)
        if not name or any(marker == name for marker, _ in own.markings):
            raise AnchormarkError("Give the name of someone who has not yet marked this essay.")
    except AnchormarkError as error:
        return _page(context, number, name, typed, f"Not saved. {error}")
    # A common essay's own marker gives the student's mark, and everyone else an opinion.
    second = name != own.marker or id not in record.common
    markings = (Marking(id, t, mark, marker=name, second=second) for t, mark in marks.items())
    context.assignment.add(*markings, by=name)
    in_turn = id in record.common and name == context.assignment.marker
    return context.go_to("mark" if in_turn else f"essays/{number}/history")


def _page(
    context: Context, number: int, name: str, typed: Mapping[str, str], error: str = ""
) -> Response:
    values = {"number": number, "own": context.essay(number), "name": name, "typed": typed}
    return context.page("second", 400 if error else 200, error=error, **values)
