"""One essay's history, for an appeal: who gave what and when, and what was given out."""

from dataclasses import dataclass
from datetime import datetime

from anchormark.assignment import observations as seen
from anchormark.assignment.record import Record

_SIGHTS = {
    "blind": "without seeing the model's mark",
    "seen": "after seeing the model's mark",
    "accepted": "accepting the model's mark",
}
_SOURCES = {
    "model": "from the model",
    "marker": "from a marker",
    "override": "as an override",
    "moderated": "as moderated",
}


@dataclass(frozen=True)
class Event:
    time: datetime
    who: str
    """Blank if nobody was named."""
    what: str
    undone: bool

    def __str__(self) -> str:
        who = f", {self.who}" * bool(self.who)
        return f"{self.time:%Y-%m-%d %H:%M}{who}: {self.what}{' (undone)' * self.undone}"


def history(record: Record, id: str) -> list[Event]:
    """Oldest first, with what was later undone."""
    live, events, text = {step.id for step in record.live}, [], None
    for step in record.steps:
        for observation in step.observations:
            what = ""
            if isinstance(observation, seen.Upload):
                for essay in (each for each in observation.essays if each.id == id):
                    what = "Replaced by another text" * (essay.original != text)
                    what, text = "Added to the assignment" if text is None else what, essay.original
            elif getattr(observation, "essay", None) == id:
                what = _described(observation, several=len(record.setup.traits) > 1)
            if what:
                who = getattr(observation, "marker", "") or step.by
                time = datetime.fromtimestamp(step.time).astimezone()
                events.append(Event(time, who, what, step.id not in live))
    return events


def _described(observation: seen.Observation, several: bool) -> str:
    on = f" for {getattr(observation, 'trait', '')}" * several
    match observation:
        case seen.Marking(mark=""):
            return f"Mark withdrawn{on}"
        case seen.Marking(mark=mark, sight=sight, offered=offered, second=second):
            said = f" of {offered}" * (offered is not None)
            return f"{'Second-marked' if second else 'Marked'} {mark}{on}, {_SIGHTS[sight]}{said}"
        case seen.Override(mark=mark):
            return f"Overridden with {mark}{on}" if mark else f"Override lifted{on}"
        case seen.Moderated(mark=mark):
            return f"Moderated to {mark}{on}"
        case seen.GivenOut(mark=mark, source=source, low=low, high=high):
            likely = f" (likely {low} to {high})" * (source == "model" and low != high)
            return f"Given out: {mark}{on}, {_SOURCES.get(source, source)}{likely}"
        case seen.HeldBack():
            return f"Held{on} when the marks were given out"
        case seen.Declined(proposed=proposed):
            would = "hold it" if proposed is None else f"give {proposed}"
            return f"Left as it was{on}, though the model had come to {would}"
        case seen.Absence(absent=absent):
            return "Recorded as absent" if absent else "No longer absent"
        case seen.Comment(text=text) | seen.PassageComment(text=text) if text:
            return f"Comment: {text}"
        case seen.Ruling(counts=counts):
            return f"A doubtful passage was {'counted' if counts else 'left out'}"
        case seen.Removal():
            return "Removed from the assignment"
    return ""
