"""The form in which an essay is given its marks, on the marking page and on the review page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale
from anchormark.files.rows import quoted
from anchormark.web.assignment import MarkedElsewhereError
from anchormark.web.state import State
from anchormark.web.visit import Posted, Visit

MOST_COMMENT_CHARACTERS = 10_000


@dataclass(frozen=True)
class MarkForm:
    number: int
    marks: Mapping[str, str]
    comment: str
    based_on: int
    error: str = ""
    status: int = 200

    @classmethod
    def opened(cls, visit: Visit, number: int, undone: bool = False) -> "MarkForm":
        """Just after an undo, the form offers what was undone, so that no comment is lost."""
        essay, state, last = visit.essay(number), visit.state, visit.assignment.last_undone
        entry = state.latest.get(essay.id)
        form = cls(number, state.marks_of(essay), "", 0)
        if entry:
            form = replace(form, comment=entry.comment, based_on=entry.number)
        if undone and last and last.marks and last.essay == essay.id:
            form = replace(form, marks=last.marks, comment=last.comment)
        return form


def save(
    visit: Visit, kind: Literal["mark", "review"], number: int, posted: Posted
) -> MarkForm | None:
    """Commit the marks. If that cannot be done, return the form as it was typed, with why."""
    visit.essay(number)
    typed = {trait: posted.text(f"mark-{at}") for at, trait in enumerate(visit.state.scales)}
    form = MarkForm(number, typed, posted.text("comment"), posted.number("based_on"))
    try:
        if len(form.comment) > MOST_COMMENT_CHARACTERS:
            raise AnchormarkError(f"Shorten the comment to {MOST_COMMENT_CHARACTERS:,} characters.")
        marks = _on_their_scales(typed, visit.state)
        visit.assignment.mark(kind, number, marks, form.comment, form.based_on)
    except MarkedElsewhereError:
        now = MarkForm.opened(visit, number)
        has = "been marked " + ", ".join(now.marks.values()) if now.marks else "no mark"
        comment = f", with the comment “{now.comment}”" if now.comment else ""
        error = (
            f"Not saved yet. This essay was changed in another tab, and has now {has}{comment}. "
            "Save again to replace that with what is below."
        )
        return replace(form, based_on=now.based_on, error=error, status=409)
    except AnchormarkError as error:
        return replace(form, error=f"Not saved. {error}", status=400)
    return None


def _on_their_scales(typed: Mapping[str, str], state: State) -> dict[str, str]:
    marks = {}
    for trait, scale in state.scales.items():
        which = f" for '{trait}'" if len(state.scales) > 1 else ""
        if not typed[trait]:
            raise AnchormarkError(f"Choose a mark{which}.")
        if (position := scale.position(typed[trait])) is None:
            raise AnchormarkError(
                f"{quoted(typed[trait])} is not a mark{which}. Give one from {_in_words(scale)}."
            )
        marks[trait] = str(scale.mark(position))
    return marks


def _in_words(scale: Scale) -> str:
    steps = "" if scale.labels else f", in steps of {scale.step:g}"
    return f"{scale.mark(0)} to {scale.mark(scale.levels - 1)}{steps}"
