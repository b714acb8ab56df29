"""What further marking would buy, and when to stop."""

import math
from collections.abc import Iterable

from anchormark.marks.standard import Standard

FEWEST_MARKS = 5
_LEAST_AIM, _MOST_AIM = 6, 50
_LEARNING_RATE = 0.1
"""Across corpora, the error goes as 1 / marks ** this, up to about 100 marks."""
_MISSING_SOMETHING = 0.55


def marks_to_aim_at(class_size: int) -> int:
    """8 for a class of 28, and 21 for 200: each further mark helps less, but helps every essay."""
    return min(max(round(1.5 * math.sqrt(class_size)), _LEAST_AIM), _MOST_AIM, class_size)


def advice(standards: Iterable[Standard | None], class_size: int) -> str:
    """What to do next, going by the trait that most needs it. None is a trait not yet learnt."""
    given, aim = list(standards), marks_to_aim_at(class_size)
    checked = [own for own in given if own and own.likely_agreement is not None]
    if len(checked) < len(given) or not given:
        start = f"The model gives no marks until you have given {FEWEST_MARKS}, not all the same."
        if class_size <= FEWEST_MARKS:
            return f"{start} Mark so small a class yourself."
        count = min((len(own.anchors) if own else 0 for own in given), default=0)
        return f"{start} For {class_size:,} essays, aim at {aim}." if count < aim else start
    weakest = min(checked, key=lambda own: (own.doubt is None, len(own.anchors)))
    count, doubt = len(weakest.anchors), weakest.doubt
    if doubt and doubt.code != "low-agreement":
        return f"{doubt.message}."
    if doubt and (more := min(2 * aim, class_size) - count) > 0:
        return f"{doubt.message}. It may be chance: up to {more} more will tell."
    if doubt:
        return (
            f"{doubt.message}. If each is, stop marking for the model's sake: it is unlikely to "
            "suit this task, and these essays need a person."
        )
    if count < aim:
        return (
            f"Mark {aim - count} more, to make {aim}: that usually brings the model's marks "
            f"{_nearer(count, aim)} nearer to yours. Then stop, and check its marks."
        )
    return (
        f"You can stop here. Twice as many marks would bring the model's "
        f"{_nearer(count, 2 * count)} nearer to yours at best, so spend your time checking its "
        f"{'drafts' if weakest.draft else 'marks'}, the doubtful ones first."
    )


def scheme_advice(standards: Iterable[Standard | None]) -> str:
    """For an assignment with no mark scheme: a sentence if one would help, else nothing."""
    checked = (own for own in standards if own and not (own.marked_slice or own.on_a_larger_scale))
    agreements = (own.likely_agreement for own in checked if own.likely_agreement is not None)
    if min(agreements, default=1) >= _MISSING_SOMETHING:
        return ""
    return (
        "Your marks seem to follow something that the model cannot see. If that is the points "
        "that an answer makes, give it a mark scheme."
    )


def _nearer(count: int, then: int) -> str:
    return f"about {max(1 - (count / then) ** _LEARNING_RATE, 0.01):.0%}"
