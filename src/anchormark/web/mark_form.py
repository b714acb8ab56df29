"""The form in which an essay is given its marks, on the marking page and on the review page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from anchormark.assignment.observations import Comment, Observation
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale
from anchormark.files.rows import quoted
from anchormark.web.context import Context
from anchormark.web.drafts import Draft
from anchormark.web.posted import Posted

MOST_COMMENT_CHARACTERS = 10_000


@dataclass(frozen=True)
class MarkForm:
    number: int
    marks: Mapping[str, str]
    comment: str
    based_on: str
    """The essay's last step when the page was made, which shows if another tab has changed it."""
    offered: Mapping[str, str] = field(default_factory=dict)
    """The model's marks that the page showed."""
    unsaved: bool = False
    error: str = ""
    status: int = 200

    @classmethod
    def saved(cls, context: Context, number: int) -> "MarkForm":
        own = context.essay(number)
        return cls(number, context.state.marks_of(own), own.comment, own.last_step)

    @classmethod
    def opened(cls, context: Context, number: int) -> "MarkForm":
        form, draft = cls.saved(context, number), context.drafts.of(_id(context, number))
        if draft is None:
            return form
        return replace(form, marks=draft.marks, comment=draft.comment, unsaved=True)

    @classmethod
    def sent(cls, context: Context, number: int, posted: Posted) -> "MarkForm":
        def by_trait(field: str) -> dict[str, str]:
            traits = enumerate(context.state.scales)
            return {trait: mark for at, trait in traits if (mark := posted.text(f"{field}-{at}"))}

        marks, comment = by_trait("typed") | by_trait("mark"), posted.text("comment")
        return cls(number, marks, comment, posted.text("based_on"), by_trait("offered"), True)

    def keep_as_draft(self, context: Context) -> None:
        """Unless the essay has been saved since, or nothing has been changed."""
        saved = self.saved(context, self.number)
        # The model's marks are offered afresh, and must never reach the page for marking blind.
        marks = {
            t: m for t, m in self.marks.items() if t in saved.marks or m != self.offered.get(t)
        }
        if self.based_on == saved.based_on:
            changed = (marks, self.comment) != (saved.marks, saved.comment)
            draft = Draft(marks, self.comment) if changed else None
            context.drafts.keep(_id(context, self.number), draft)

    def save(self, context: Context, *also: Observation) -> "MarkForm | None":
        """Commit the marks. If that cannot be done, return the form as it was typed, with why."""
        try:
            if len(self.comment) > MOST_COMMENT_CHARACTERS:
                most = f"{MOST_COMMENT_CHARACTERS:,} characters"
                raise AnchormarkError(f"Shorten the comment to {most}.")
            marks = on_their_scales(self.marks, context.state.scales)
            with context.assignment.lock:
                now, own = self.saved(context, self.number), context.essay(self.number)
                if now.based_on != self.based_on:
                    same = (now.marks, now.comment) == (marks, self.comment)
                    return None if same else self._changed_elsewhere(now)
                observed: list[Observation] = [
                    *own.markings_for(marks, self.offered, context.assignment.marker)
                ]
                if self.comment != own.comment:
                    observed.append(Comment(own.submitted.id, self.comment))
                if observed or also:
                    context.assignment.add(*observed, *also)
        except AnchormarkError as error:
            return replace(self, error=f"Not saved. {error}", status=400)
        context.drafts.keep(own.submitted.id, None)
        context.drafts.write()
        return None

    def _changed_elsewhere(self, now: "MarkForm") -> "MarkForm":
        has = "been marked " + ", ".join(now.marks.values()) if now.marks else "no mark"
        comment = f", with the comment “{now.comment}”" if now.comment else ""
        error = (
            f"Not saved yet. This essay was changed in another tab, and has now {has}{comment}. "
            "Save again to replace that with what is below."
        )
        return replace(self, based_on=now.based_on, error=error, status=409)


def on_their_scales(typed: Mapping[str, str], scales: Mapping[str, Scale]) -> dict[str, str]:
    marks = {}
    for trait, scale in scales.items():
        which = f" for '{trait}'" if len(scales) > 1 else ""
        if not typed.get(trait):
            raise AnchormarkError(f"Choose a mark{which}.")
        if (position := scale.position(typed[trait])) is None:
            raise AnchormarkError(
                f"{quoted(typed[trait])} is not a mark{which}. Give one from {_in_words(scale)}."
            )
        marks[trait] = str(scale.mark(position))
    return marks


def _id(context: Context, number: int) -> str:
    return context.essay(number).submitted.id


def _in_words(scale: Scale) -> str:
    steps = "" if scale.labels else f", in steps of {scale.step:g}"
    return f"{scale.mark(0)} to {scale.mark(scale.levels - 1)}{steps}"
