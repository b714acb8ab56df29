"""Refuses a step that would leave an assignment in a state that cannot be assessed."""

from anchormark.assignment import earlier
from anchormark.assignment.observations import EarlierClass
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.files.rows import listed


def check_marker(record: Record, name: str, setting: str) -> None:
    if name and name not in record.markers:
        known = listed(record.markers) or "not named"
        raise AnchormarkError(f"No marker is called '{name}'. The markers are {known}.", setting)


def check(record: Record, before: Record) -> None:
    """Every person's mark keeps its trait and its place on the scale, and so do the anchors'."""
    setup = record.setup
    if not setup.confirmed:
        return
    if not any(own.submitted.text.strip() for own in record.essays.values()):
        raise AnchormarkError("That would leave no essay with any text. Add the right ones first.")
    for own in record.essays.values():
        essay = own.submitted
        marks = ((marking.trait, marking.mark) for marking in own.markings.values())
        for trait, mark in (*marks, *own.overrides.items()):
            if trait not in setup.traits:
                raise AnchormarkError(f"You have given marks for '{trait}', so it has to stay.")
            scale = record.scale(trait, essay.prompt)
            if scale and scale.position(mark, setup.between_steps) is None:
                raise AnchormarkError(
                    f"{essay.where}: the mark '{mark}' is not on the scale {scale}. Choose a scale "
                    "that has every mark given so far.",
                    "scale",
                )
    if (setup, record.earlier) != (before.setup, before.earlier):
        for each in record.earlier.values():
            if not isinstance(each, EarlierClass):
                earlier.opened(each, record)
            elif each.same_prompt:
                list(earlier.anchors(each, record))
