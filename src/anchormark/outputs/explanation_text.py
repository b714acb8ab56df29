"""An explanation in plain words, for the marker."""

from collections.abc import Callable, Iterator

from anchormark.essays.rubric import Rubric
from anchormark.marks.explanation import Explanation
from anchormark.marks.result import Result

Label = Callable[[str], str]
"""Gives what the marker calls the essay with an id."""
REASONS_LIMITS = (
    "These describe the model's estimate. They are signs of stronger writing, not a recipe, and do "
    "not say whether the ideas are sound."
)
_FROM_A_PERSON = {
    "marker": "from the marker",
    "override": "as overridden",
    "moderated": "as moderated",
}


def likely_range(result: Result) -> str:
    return f"{result.low}" if result.low == result.high else f"{result.low} to {result.high}"


def percent(probability: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def sections(explanation: Explanation, label: Label) -> list[tuple[str, list[str]]]:
    """Headings with their lines."""
    parts = [
        ("Beside the marked essays", list(_neighbours(explanation, label))),
        *why(explanation),
    ]
    return [(heading, lines) for heading, lines in parts if lines]


def why(explanation: Explanation) -> list[tuple[str, list[str]]]:
    moved = [f"{each.aspect.capitalize()}: {each.steps:+.1f}." for each in explanation.influences]
    parts = [
        ("What moved the estimate, in steps from an average essay's", moved),
        ("Ahead of lower marks", [reason.message for reason in explanation.strengths]),
        ("Behind higher marks", [reason.message for reason in explanation.reasons]),
    ]
    return [(heading, lines) for heading, lines in parts if lines]


def _neighbours(explanation: Explanation, label: Label) -> Iterator[str]:
    for side, other in (("above", explanation.above), ("below", explanation.below)):
        if other:
            yield (
                f"Just {side} it is essay {label(other.id)}, marked {other.mark}. The chance "
                f"that this one is better is {percent(other.probability)}."
            )


def explanation_lines(explanation: Explanation, label: Label) -> Iterator[str]:
    """For the terminal."""
    result = explanation.result
    if result.source == "held":
        yield "No mark: it is held for a person."
    elif result.source == "absent":
        yield "No mark: the student is absent."
    elif result.source != "model":
        yield f"Mark: {result.mark}, {_FROM_A_PERSON[result.source]}."
    else:
        yield f"Mark: {result.mark}, from the model (likely range: {likely_range(result)})."
    yield from (f"  {flag.message}." for flag in result.flags)
    for heading, lines in sections(explanation, label):
        yield from ("", f"{heading}:", *(f"  {line}" for line in lines))
    if result.source == "model" and explanation.next_mark is not None and not explanation.reasons:
        yield from ("", f"No measurement clearly separates it from {explanation.next_mark}.")


def total_line(rubric: Rubric, total: Result) -> str:
    if total.mark is None:
        return "No total: not every criterion has a mark."
    grade = f", grade {rubric.grade(total.mark)}" * bool(rubric.grades)
    likely = f" (likely range: {likely_range(total)})" * (total.source == "model")
    return f"Total: {total.mark} out of {rubric.most}{likely}{grade}."
