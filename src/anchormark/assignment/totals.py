"""How a rubric sets an assignment up, and the totals that it then gives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from anchormark.assignment.observations import Setup
from anchormark.assignment.record import Record
from anchormark.essays.rubric import Rubric
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard
from anchormark.marks.total import TraitErrors, total_of
from anchormark.scoring.choices import chosen_for


def with_rubric(setup: Setup, rubric: Rubric, marked: Sequence[str] = ()) -> Setup:
    """The criteria become the traits. `marked` are traits that have marks, and keep their names.

    A scale that the set-up states replaces the rubric's own, as for half marks.
    """
    named = rubric.named_as(marked)
    criteria = (each.on(chosen_for("", each.name, setup.scales)) for each in named.criteria)
    rubric = replace(named, criteria=tuple(criteria)).checked()
    return structs.replace(setup, rubric=rubric, traits=(*rubric.scales,), scales=rubric.scales)


def totals_of(
    record: Record, results: Mapping[str, Sequence[Result]], standards: Sequence[Standard]
) -> list[Result] | None:
    rubric = record.setup.rubric
    if not rubric or not rubric.has_total:
        return None
    errors = {
        prompt: TraitErrors.of(each for each in standards if each.prompt in (prompt, ""))
        for prompt in record.collection.by_prompt()
    }
    return [
        total_of(rubric, dict(zip(results, own, strict=True)), errors[essay.prompt])
        for essay, *own in zip(record.collection.essays, *results.values(), strict=True)
    ]


def with_total_flags(
    results: dict[str, list[Result]], totals: Sequence[Result] | None
) -> dict[str, list[Result]]:
    """A total's flag goes on the first of the model's marks in it, so that it reaches review."""
    for row, total in enumerate(totals or ()):
        if total.flags:
            own = next(own for own in results.values() if own[row].source == "model")
            flags, review = (*own[row].flags, *total.flags), max(own[row].review, total.review)
            own[row] = replace(own[row], flags=flags, review=review)
    return results
