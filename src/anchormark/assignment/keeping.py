"""What an earlier output observes: its marks were given out, and an edited one is a correction."""

from collections.abc import Iterator, Mapping

from anchormark.assignment.essay_record import EssayRecord, same_mark
from anchormark.assignment.observations import (
    Absence,
    GivenOut,
    HeldBack,
    Marking,
    Moderated,
    Observation,
    Override,
    Upload,
)
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.earlier_output import EarlierMark, fingerprint
from anchormark.essays.no_mark import read_mark
from anchormark.essays.scale import as_mark
from anchormark.files.rows import listed

EarlierOutput = Mapping[str, Mapping[str, EarlierMark]]


def kept(output: EarlierOutput, name: str, record: Record) -> list[Observation]:
    """A mark in the class's own table is newer than the output's, unless that is a correction."""
    shared = [id for id in output if id in record.essays]
    changed = [id for id in shared if _other_text(output[id], record.essays[id])]
    _check_same_class(name, record, shared, changed)
    names = _traits(name, next(iter(output.values())), record)
    found: list[Observation] = []
    overruled = []
    for id in shared:
        own = record.essays[id]
        for column, trait in names.items():
            scale = record.scale(trait, own.submitted.prompt)
            earlier, labels = output[id][column], scale.labels if scale else ()
            mark = read_mark(earlier.now, labels)[0] if earlier.edited else ""
            if scale and mark and scale.position(mark, record.setup.between_steps) is None:
                raise AnchormarkError(
                    f"{name}: the mark of {id} was changed to '{mark}', which is not on the scale "
                    f"{scale}. Correct it there."
                )
            for observation in _observations(earlier, own, trait, labels):
                found.append(observation)
                if isinstance(observation, Marking) and trait in own.marks:
                    overruled.append(id)
    lists = {
        f"Corrected in {name}, so their other marks were not used": overruled,
        f"The text has changed since {name}": changed,
        f"In {name} but not in this class": [id for id in output if id not in record.essays],
    }
    notes = tuple(f"{said}: {listed(ids, most=10)}." for said, ids in lists.items() if ids)
    return [*found, Upload((), notes=notes)]


def _observations(
    earlier: EarlierMark, own: EssayRecord, trait: str, labels: tuple[str, ...]
) -> Iterator[Observation]:
    id, outdated = own.submitted.id, _other_text({trait: earlier}, own)
    mark, absent = read_mark(earlier.now, labels)
    # An absence with no essay ends when the work comes in.
    still_absent = earlier.source == "absent" and not (mark or outdated or own.marks)
    if absent or still_absent:
        yield Absence(id)
    elif not mark:
        if earlier.held_itself and not outdated:
            yield HeldBack(id, trait)
    elif earlier.source == "override":
        if earlier.edited or trait not in own.overrides:
            yield Override(id, trait, mark)
    elif earlier.edited:
        if not same_mark(mark, own.marks.get(trait, "")):
            yield Marking(id, trait, mark, "seen", own.marker, outdated=outdated)
    elif earlier.source == "moderated":
        yield Moderated(id, trait, as_mark(mark, labels))
    elif earlier.source == "model":
        low, high = (as_mark(end, labels) for end in earlier.range)
        yield GivenOut(id, trait, as_mark(mark, labels), "model", earlier.estimate, low, high)
    elif trait not in own.marks:
        yield Marking(id, trait, mark, "blind", own.marker, outdated=outdated)


def _other_text(marks: Mapping[str, EarlierMark], own: EssayRecord) -> bool:
    return next(iter(marks.values())).fingerprint not in ("", fingerprint(own.submitted))


def _check_same_class(name: str, record: Record, shared: list[str], changed: list[str]) -> None:
    collection = record.collection
    if not shared or 2 * len(changed) > len(shared):
        raise AnchormarkError(
            f"{name} seems to be another class's marks: it shares few essays, or none, with "
            f"{collection.name}. Give this class's own earlier output."
        )
    if changed and collection.numbered:
        raise AnchormarkError(
            f"{collection.name} has no ids, and its essay {changed[0]} is not the one in {name}, "
            "so the marks cannot be matched. Put new essays last, and keep the others in order.",
        )


def _traits(name: str, columns: Mapping[str, object], record: Record) -> dict[str, str]:
    traits = record.setup.traits
    if len(columns) == 1 and (len(traits) == 1 or columns.keys().isdisjoint(traits)):
        return {next(iter(columns)): traits[0]}  # An output does not name a lone trait.
    if missing := [column for column in columns if column not in traits]:
        raise AnchormarkError(
            f"{name} has marks for {listed(missing)}, which this class has not. Name the same "
            "columns of marks as before.",
            "mark",
        )
    return {column: column for column in columns}
