"""An explanation in plain words, for the terminal and for a student's page."""

from collections.abc import Iterator

from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result

REASONS_LIMITS = (
    "These points are measurements that move with the model's marks on this prompt. They are "
    "signs of stronger writing, not a recipe, and say nothing of whether the ideas are sound."
)


def likely_range(result: Result) -> str:
    return f"{result.low}" if result.low == result.high else f"{result.low} to {result.high}"


def percent(probability: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def sections(explanation: Explanation, named: bool) -> list[tuple[str, list[str]]]:
    """Headings with their lines. Unless `named`, no other essay's id is in them."""
    parts = [
        ("Beside the marked essays", list(_neighbours(explanation, named))),
        ("What raised the estimate", [reason.message for reason in explanation.strengths]),
        ("What held it down", [reason.message for reason in explanation.reasons]),
    ]
    return [(heading, lines) for heading, lines in parts if lines]


def _neighbours(explanation: Explanation, named: bool) -> Iterator[str]:
    for side, other in (("above", explanation.above), ("below", explanation.below)):
        if other:
            which = f"essay {other.id}," if named else "an essay"
            yield (
                f"Just {side} it is {which} marked {other.mark}. The chance that this one is "
                f"better is {percent(other.probability)}."
            )


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """The whole explanation, for the marker."""
    result = explanation.result
    if result.source == "held":
        yield "No mark: it is held for a person."
    elif result.source == "marker":
        yield f"Mark: {result.mark}, which you gave."
    else:
        yield f"Mark: {result.mark}, from the model (likely range: {likely_range(result)})."
    yield from (f"  {flag.message}." for flag in result.flags)
    for heading, lines in sections(explanation, named=True):
        yield from ("", f"{heading}:", *(f"  {line}" for line in lines))
    if result.source == "model" and explanation.next_mark is not None and not explanation.reasons:
        yield from ("", f"No measurement clearly separates it from {explanation.next_mark}.")
