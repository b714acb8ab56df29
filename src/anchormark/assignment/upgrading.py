"""Turns an assignment of workspace format 1 into a record."""

from collections.abc import Iterator, Mapping

from anchormark.assignment import observations as new
from anchormark.assignment.earlier import earlier_class
from anchormark.assignment.record import Record
from anchormark.essays.scale import Scale, tidy_mark
from anchormark.storage import workspace_1 as old


def upgraded(
    assignment: old.Assignment, key: str, others: Mapping[str, Record], saved: float
) -> Record:
    """`others` are the assignments that it learns from, by key. `saved` is its file's time."""
    steps = list(_steps(assignment))
    setup = Record((new.Step("", 0, steps[0]),)).setup
    for other_key, other in others.items():
        theirs = other.setup
        alike = theirs.prompt_texts == setup.prompt_texts and theirs.scales[""] == setup.scales[""]
        if other.marked:
            steps.append((earlier_class(other_key, other, alike and bool(setup.prompt_texts)),))
    # Format 1 kept no times. The ids are the same in every copy that is upgraded, so they merge.
    return Record(
        tuple(
            new.Step(f"{key}-{number}", saved - 1 + number / len(steps), observations)
            for number, observations in enumerate(steps)
        )
    )


def _steps(assignment: old.Assignment) -> Iterator[tuple[new.Observation, ...]]:
    read, setup = assignment.collection, assignment.setup
    scales = {name: text for name, text in {"": setup.scale, **setup.traits}.items() if text}
    yield (
        new.Setup(
            setup.title,
            tuple(dict.fromkeys([*(read.mark_columns or [new.PLAIN_TRAIT]), *setup.traits])),
            {name: Scale.parse(text) for name, text in scales.items()},
            {"": setup.prompt_text} if setup.prompt_text else {},
            preset=setup.preset,
            confirmed=setup.confirmed,
        ),
    )
    essays = tuple(
        new.Submission(e.id, e.text, e.where, e.prompt, e.problem, e.cells, e.aliases, e.lms)
        for e in read.essays
    )
    marks = [(e.id, trait, tidy_mark(mark)) for e in read.essays for trait, mark in e.marks.items()]
    markings = (new.Marking(id, trait, mark) for id, trait, mark in marks if mark)
    yield new.Upload(essays, read.name, read.notes, read.numbered), *markings
    yield from (tuple(_observations(entry)) for entry in assignment.entries)
    yield (new.Shown(assignment.revealed),)


def _observations(entry: old.Entry) -> Iterator[new.Observation]:
    if entry.kind == "skip":
        yield new.Skip(entry.essay)
    elif entry.other:
        yield new.Preference(entry.essay, entry.other, tie=entry.kind == "tie")
    else:
        for trait, mark in entry.marks.items():
            yield new.Marking(entry.essay, trait, mark, "seen" if entry.swayed else "blind")
        yield new.Comment(entry.essay, entry.comment)
        if entry.kind == "review":
            yield new.Checked(entry.essay, ("welfare", "near-copy", "slip"))
