"""What was given out stays, mark or hold. Later evidence only proposes a change."""

from dataclasses import dataclass, replace

from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import Declined, GivenOut
from anchormark.errors import AnchormarkError
from anchormark.essays.flag import Flag
from anchormark.essays.scale import Mark
from anchormark.marks.result import Result

WOULD_CHANGE = "would-change"
_REVIEW_OF_A_CHANGE = 0.97
_STILL_HELD = Flag(
    "still-held", "It was held when the marks were given out, so it waits for you", holds=True
)


@dataclass(frozen=True)
class Change:
    """What was given out, and what later evidence would make of it. A person chooses."""

    essay: str
    trait: str
    given: Mark | None
    """None if the essay was held."""
    proposed: Result
    """What the model would say now. Its `mark` is None if the essay would be held."""

    def accepted(self) -> GivenOut:
        if self.proposed.mark is None:
            raise AnchormarkError(f"The model has no other mark for {self.essay}. Give it yours.")
        return given_out(self.essay, self.trait, self.proposed)

    def declined(self) -> Declined:
        return Declined(self.essay, self.trait, self.proposed.mark)


def given_out(id: str, trait: str, result: Result) -> GivenOut:
    assert result.mark is not None
    return GivenOut(id, trait, result.mark, result.source, result.estimate, result.low, result.high)


def change_of(own: EssayRecord, trait: str, now: Result) -> Change | None:
    """None if there is none, or a person has declined it."""
    given = own.given_out.get(trait)
    if trait in own.moderated or not (given or trait in own.held_back):
        return None
    # A model that cannot give marks at all says nothing against any one of them.
    if now.source != "model" and not now.held_itself:
        return None
    before = given.mark if given else None
    if now.mark in (before, own.declined.get(trait, before)):
        return None
    return Change(own.submitted.id, trait, before, now)


def standing(own: EssayRecord, trait: str, now: Result, change: Change | None) -> Result:
    """The model's mark or hold as it was given out, if it was."""
    instead = "hold it" if now.mark is None else f"give {now.mark}"
    if given := own.given_out.get(trait):
        flags = tuple(replace(f, holds=False) for f in now.flags if not (f.holds and f.shared))
        result = replace(now, mark=given.mark, source="model", flags=flags)
        result = replace(result, estimate=given.estimate, low=given.low, high=given.high)
        said = f"It keeps the {given.mark} that was given out, but the model would now {instead}"
    elif trait in own.held_back and not now.held_itself:
        flags, review = (*now.flags, _STILL_HELD), max(now.review, 1.0)
        result = replace(now, mark=None, source="held", flags=flags, review=review)
        said = f"The model would now {instead}"
    else:
        return now
    if not change:
        return result
    review = max(result.review, _REVIEW_OF_A_CHANGE)
    return replace(result, flags=(*result.flags, Flag(WOULD_CHANGE, said)), review=review)
