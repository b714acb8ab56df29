"""Comments on passages, and the bank that offers them again."""

from typing import Literal

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.essays.earlier_output import fingerprint
from anchormark.feedback.bank import likeliest, uses_in
from anchormark.feedback.remarks import comment_on
from anchormark.web.context import OnceSetUp
from anchormark.web.posted import Form, Posted

router = APIRouter()
_MOST_OFFERED = 2000


@router.get("/comments")
def bank(context: OnceSetUp, quote: str = "") -> list[str]:
    others = (other for other, _ in context.site.workspace.assignments())
    earlier = [uses_in(other.record) for other in others if other is not context.assignment]
    return likeliest(uses_in(context.state.record), earlier, quote)[:_MOST_OFFERED]


@router.post("/comments/{number}")
def comment_on_passage(
    context: OnceSetUp, number: int, posted: Form, page: Literal["mark", "review"] = "mark"
) -> Response:
    with context.assignment.lock:
        essay = context.essay(number).submitted
        if posted.text("essay") != fingerprint(essay):
            raise AnchormarkError("This essay's text has been replaced. Reload the page to see it.")
        context.assignment.add(comment_on(essay, *_passage(essay, posted), posted.text("text")))
    return context.go_to(f"{page}/{number}#passage-comments")


def _passage(essay: Essay, posted: Posted) -> tuple[int, int]:
    """As it was selected, or else as it was typed."""
    if posted.text("end"):
        return posted.number("start"), posted.number("end")
    words = posted.text("words")
    if not words or essay.original.count(words) != 1:
        raise AnchormarkError(
            "Select the words to comment on, or type enough of them to fit just one place."
        )
    start = essay.original.index(words)
    return start, start + len(words)
