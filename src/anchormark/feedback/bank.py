"""The comment bank: every comment that stands, in this assignment and in earlier ones."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from anchormark.assignment.observations import Comment, PassageComment
from anchormark.assignment.record import Record
from anchormark.feedback.remarks import Remarks

# A use counts half as much once this many more comments have been written.
_HALF_LIFE = 30
_SHARE_OF_THE_OTHER_KIND = 0.1
_SHARE_OF_AN_EARLIER_ASSIGNMENT = 0.2


@dataclass(frozen=True)
class Use:
    text: str
    quote: str = ""
    """The passage that it was put on, if any."""


def uses_in(record: Record) -> list[Use]:
    """Oldest first. A comment that was reworded or taken off is not among them."""
    remarks = Remarks.of(record)
    standing = {id(each) for own in remarks.essays.values() for each in own.passages.values()}
    uses: dict[object, Use] = {
        key: Use(text) for key, text in (*remarks.levels.items(), *remarks.points.items())
    }
    for each in (observation for step in record.live for observation in step.observations):
        if isinstance(each, PassageComment) and id(each) in standing:
            uses[each] = Use(each.text, each.quote)
        elif isinstance(each, Comment):
            uses.pop((each.essay,), None)
            uses[each.essay,] = Use(each.text)
    # Each line of a comment on a whole essay may have come from the bank, and can again.
    return [
        Use(line.strip(), use.quote)
        for use in uses.values()
        for line in ([use.text] if use.quote else use.text.splitlines())
        if line.strip()
    ]


def likeliest(uses: list[Use], earlier: Iterable[list[Use]] = (), quote: str = "") -> list[str]:
    """For a passage, or for the whole essay. One that was put on the same words comes first."""
    weights = defaultdict[str, float](float)
    same_words = set()
    for share, own in ((1.0, uses), *((_SHARE_OF_AN_EARLIER_ASSIGNMENT, each) for each in earlier)):
        for age, use in enumerate(reversed(own)):
            kind = 1 if bool(use.quote) == bool(quote) else _SHARE_OF_THE_OTHER_KIND
            weights[use.text] += share * kind * 0.5 ** (age / _HALF_LIFE)
            if quote and use.quote.casefold() == quote.strip().casefold():
                same_words.add(use.text)
    return sorted(weights, key=lambda text: (text not in same_words, -weights[text]))
