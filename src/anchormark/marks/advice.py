"""What further marking would buy, and when to stop."""

from collections.abc import Iterable

from anchormark.marks.agreement import LEAST_AGREEMENT
from anchormark.marks.standard import Standard

FEWEST_MARKS = 5
USUAL_MARKS = 25
_AMPLE_MARKS = 100


def advice(standards: Iterable[Standard | None]) -> str:
    """Whether more marks will help, going by the weakest trait and the usual learning curve."""
    standards = list(standards)
    agreements = [own.agreement for own in standards if own and own.agreement]
    if not all(own and own.scale for own in standards):
        return (
            f"The model gives no marks until you have given {FEWEST_MARKS}, not all the same. "
            f"About {USUAL_MARKS} work well."
        )
    if len(agreements) < len(standards):
        return "Mark a few more without seeing the model's marks, so that it can be checked."
    count = min(len(own.anchors) for own in standards if own)
    if any(own.marked_slice for own in standards if own):
        return "More marking will help: your marks so far come mostly from one part of the class."
    if not all(agreement.trusted for agreement in agreements):
        hope = (
            "More marks should help." if count < 2 * USUAL_MARKS else "It may not suit this task."
        )
        return f"The model does not yet agree with you well enough to give marks. {hope}"
    if count < USUAL_MARKS:
        return f"More marking will help: the model usually gains most up to about {USUAL_MARKS}."
    if count < _AMPLE_MARKS and min(agreement.low for agreement in agreements) < LEAST_AGREEMENT:
        return "More marks would help a little, and make the agreement more certain."
    return "More marks would add little. Your time is now better spent on the doubtful essays."
