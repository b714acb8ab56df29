"""Tells the marker what they last did, and what undoing it left."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from anchormark.assignment import observations as o
from anchormark.web.state import State


@dataclass(frozen=True)
class Action:
    step: o.Step
    page: str
    """Where it is offered for undoing: `mark`, `compare`, `review`, `essays` or `feedback`."""
    path: str
    """Where to go once it is undone."""
    said: str


def last_action(state: State, pages: Collection[str]) -> Action | None:
    return next((action for action in actions(state) if action.page in pages), None)


def actions(state: State) -> Iterator[Action]:
    """Those that can be undone, the latest first. The set-up and the first upload cannot."""
    first = next(iter(state.record.observed(o.Upload)), None)
    for step in reversed(state.record.undoable):
        if not any(each is first for each in step.observations) and (found := _action(step, state)):
            yield Action(step, *found)


def after_undoing(step: o.Step, state: State) -> str:
    ids = _essays_in(step)
    own = state.record.essays.get(ids[0]) if len(ids) == 1 else None
    if isinstance(step.observations[0], o.Skip):
        return "Undone: this essay is no longer skipped."
    if isinstance(step.observations[0], o.Preference):
        return "Undone: your last answer on this pair."
    if own is None or not any(isinstance(x, o.Marking | o.Comment) for x in step.observations):
        return "Undone."
    essay = f"Undone: essay {state.numbers[ids[0]]}"
    if not (marks := state.marks_of(own)):
        return f"{essay} has no mark from you now."
    written = (x.text for x in step.observations if isinstance(x, o.Comment) and x.text)
    lost = "".join(f" The comment “{text}” went with the change." for text in written)
    return f"{essay} has {_the_marks(marks.values())} again.{lost}"


def _action(step: o.Step, state: State) -> tuple[str, str, str] | None:
    numbers, ids = state.numbers, _essays_in(step)
    number = numbers.get(ids[0], 0) if ids else 0
    essay, own_page = f"essay {number}", f"essays/{number}"
    match step.observations[0]:
        case o.Preference(better=better, worse=worse, tie=tie, trait=trait):
            one, other = numbers[better], numbers[worse]
            at = state.setup.traits.index(trait) if trait in state.setup.traits else 0
            verdict = "and essay {} are too close to call" if tie else "is better than essay {}"
            said = f"Saved: essay {one} {verdict.format(other)}."
            return "compare", f"compare/{one}/{other}?trait={at}", said
        case o.Upload(essays=essays, notes=()) if essays:
            which = (
                f"essay {numbers[essays[0].id]}" if len(essays) == 1 else f"{len(essays)} essays"
            )
            return "essays", "choose", f"Saved: the text of {which}."
        case o.Removal():
            return "essays", "choose", f"Removed: {essay}."
        case o.Override() | o.Absence():
            return "essays", own_page, f"Saved: the change to {essay}."
        case o.Moderated():
            return "moderation", "moderation", f"Moderated: the marks of {len(ids)} essays."
        case o.Allocation(marker=marker):
            page = "markers" if marker else "moderation"
            return page, page, "Shared out." if marker else "Everyone is asked to mark those."
        case o.Claim(marker=marker):
            return "markers", "markers", f"The marks with no name are now {marker}’s."
        case o.Marking(second=True, marker=marker):
            return "history", f"{own_page}/history", f"Saved: {marker}’s mark for {essay}."
        case o.Skip():
            return "mark", f"mark/{number}", f"You skipped {essay}."
        case o.Ruling(counts=counts):
            verdict = "count" if counts else "do not count"
            return "review", f"review/{number}", f"Saved: the passages of {essay} {verdict}."
        case o.RemovedUnderline() | o.PointRuling() | o.Underlining() if number:
            return "feedback", f"feedback/{number}", f"Saved: the change to the page for {essay}."
        case o.LevelComment() | o.PointComment():
            return "feedback", "feedback", "Saved: the comment for that group."
        case o.Underlining():
            return "feedback", "feedback", "Saved: the choices for every page."
        case o.Marking(sight="accepted") if len(ids) > 1:
            return "review", "review", f"Saved: you accepted the marks of {len(ids)} essays."
        case o.Marking() | o.Comment() | o.Checked() if (
            len(ids) == 1 and ids[0] in state.record.essays
        ):
            page = "review" if any(isinstance(x, o.Checked) for x in step.observations) else "mark"
            marks = state.marks_of(state.record.essays[ids[0]]).values()
            said = f"{essay} has {_the_marks(marks)}" if marks else f"you have read {essay}"
            return page, f"{page}/{number}", f"Saved: {said}."
    return None


def _essays_in(step: o.Step) -> list[str]:
    return list(dict.fromkeys(x.essay for x in step.observations if hasattr(x, "essay")))


def _the_marks(marks: Collection[str]) -> str:
    return f"the mark{'s' * (len(marks) > 1)} {', '.join(marks)}"
