"""The part of the set-up form that chooses earlier classes, or a model file, to learn from."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from anchormark.assignment.earlier import earlier_class
from anchormark.assignment.observations import Dropped, EarlierClass, EarlierModel, Observation
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.web.context import Context
from anchormark.web.posted import Posted


@dataclass(frozen=True)
class Offer:
    title: str
    use: str
    """`same` for anchors on the same prompt, `other` for another prompt, or blank."""
    marks: int | None = None
    """None where only this assignment's copy is left, as of a model file or a deleted class."""


def offers(context: Context) -> dict[str, Offer]:
    """By key."""
    found = {
        key: Offer(each.title, "other" if _on_another_prompt(each) else "same")
        for key, each in context.state.record.earlier.items()
    }
    for other, _ in context.site.workspace.assignments():
        record, use = other.record, found[other.key].use if other.key in found else ""
        marks = sum(bool(own.lessons) for own in record.essays.values())
        if other.key != context.assignment.key and record.setup.confirmed and marks >= FEWEST_MARKS:
            found[other.key] = Offer(record.setup.title, use, marks)
    return found


def chosen(context: Context, posted: Posted) -> Iterator[Observation]:
    """What the form changes. A class that stays chosen is not copied again, so no mark moves."""
    for key, offer in offers(context).items():
        use, other = posted.text(f"earlier-{key}"), context.site.workspace.find(key)
        if use != offer.use and f"earlier-{key}" in posted.data:
            yield earlier_class(key, other.record, use == "same") if use and other else Dropped(key)
    for name, file in posted.files("model"):
        earlier = context.state.record.earlier
        yield from (Dropped(k) for k, each in earlier.items() if isinstance(each, EarlierModel))
        yield EarlierModel(secrets.token_hex(8), name, file.read())


def _on_another_prompt(earlier: EarlierClass | EarlierModel) -> bool:
    return isinstance(earlier, EarlierClass) and not earlier.same_prompt
