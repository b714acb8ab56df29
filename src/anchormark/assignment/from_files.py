"""What a table of essays, a table of judgements or an earlier output observes."""

from collections.abc import Iterable, Iterator, Mapping

from anchormark.assignment.observations import (
    PLAIN_TRAIT,
    Absence,
    Marking,
    Observation,
    Override,
    Preference,
    Sight,
    Submission,
    Upload,
)
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Rating
from anchormark.essays.scale import tidy_mark


def traits_of(collection: Collection) -> tuple[str, ...]:
    return collection.mark_columns or (PLAIN_TRAIT,)


def uploaded(collection: Collection, traits: Mapping[str, str] | None = None) -> list[Observation]:
    """The essays, and all that their table says of them. `traits` renames its mark columns."""
    essays = tuple(map(Submission.of, collection.essays))
    found: list[Observation] = [
        Upload(essays, collection.name, collection.notes, collection.numbered)
    ]
    names = traits or {}
    for essay in collection.essays:
        id = essay.id
        if essay.absent:
            found.append(Absence(id))
        rated = set()
        for marker, column, typed in essay.ratings or (Rating("", *p) for p in essay.marks.items()):
            if mark := tidy_mark(typed):
                trait = names.get(column, column)
                sight: Sight = "seen" if column in essay.corrections else "blind"
                found.append(Marking(id, trait, mark, sight, marker, second=trait in rated))
                rated.add(trait)
        found += (Override(id, names.get(c, c), mark) for c, mark in essay.overrides.items())
    return found


def judged(pairs: Iterable[tuple[str, ...]], record: Record) -> Iterator[Preference]:
    """Each is the better essay's id, the worse one's and, if it was made on one trait, that."""
    prompts = {e.id: e.prompt for e in record.collection.essays if e.text.strip()}
    for better, worse, *named in pairs:
        if better == worse or prompts.get(better, 0) != prompts.get(worse, 1):
            raise AnchormarkError(
                f"Cannot use the judgement of '{better}' over '{worse}'. It must name two "
                f"different essays in {record.collection.name}, with text and on the same prompt."
            )
        trait = "".join(named)
        if trait and trait not in record.setup.traits:
            raise AnchormarkError(
                f"The judgement of '{better}' over '{worse}' is on '{trait}', which is not one of "
                f"the traits: {', '.join(record.setup.traits)}."
            )
        yield Preference(better, worse, trait, extra=True)
