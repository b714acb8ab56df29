"""An assignment as one file, whole or as one marker's share, and the way back into one record."""

import hashlib
from collections.abc import Container, Iterator
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import structs

from anchormark.assignment import observations as seen
from anchormark.assignment.checks import check, check_marker
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import MOST_LEVELS, Scale
from anchormark.files import limits
from anchormark.storage.assignment_file import SUFFIX, damaged, read_steps, write_steps

_LAST_TIME = 32_000_000_000  # About the year 3000, which is as far as Windows can tell a date.


def is_assignment_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def check_name(path: Path) -> None:
    if not is_assignment_file(path):
        raise AnchormarkError(f"{path} is to hold an assignment, so end its name in {SUFFIX}.")


def save(path: Path, record: Record, marker: str = "") -> None:
    check_name(path)
    steps = share_of(record, marker).steps if marker else record.steps
    write_steps(path, msgspec.to_builtins(list(steps)), marker)


def opened(path: str | PathLike[str]) -> tuple[Record, str]:
    """The record in a file, and the marker whose share it is, if it is one."""
    file = Path(path)
    contents = read_steps(file)
    try:
        steps = msgspec.convert(contents.steps, tuple[seen.Step, ...])
    except msgspec.ValidationError as error:
        raise damaged(file) from error
    if not steps or not all(map(_is_sound, steps)):
        raise damaged(file)
    record = Record().merged(Record(steps))
    limits.check_count(file.name, len(record.essays), limits.ENTRIES, "essays")
    if record.setup.encoder:
        raise AnchormarkError(
            f"{file.name} asks for the encoder '{record.setup.encoder}', and a file may not choose "
            "what is downloaded. Save it again with the built-in one."
        )
    check(record, Record())
    return record, contents.marker


def merged(record: Record, other: Record, name: str) -> Record:
    if record.origin != other.origin:
        raise AnchormarkError(
            f"{name} is not a copy or a share of this assignment, so it cannot be merged. Open it "
            "as an assignment of its own."
        )
    return record.merged(other)


def share_of(record: Record, marker: str) -> Record:
    """The marker's own essays, and the common ones without what anyone else made of them."""
    check_marker(record, marker, "marker")
    own = {id for id, essay in record.essays.items() if essay.marker == marker}
    if not own | record.common:
        raise AnchormarkError(f"No essay is {marker}'s to mark. Share the essays out first.")
    steps = []
    for step in record.live:
        kept = tuple(_shared(step.observations, marker, own, own | record.common))
        if kept == step.observations:
            steps.append(step)
        elif kept or step is record.live[0]:
            # The same part always gets the same id, so that merging it twice adds it once.
            digest = hashlib.sha256(ascii(kept).encode()).hexdigest()[:16]
            steps.append(structs.replace(step, id=f"{step.whole}/{digest}", observations=kept))
    return Record(tuple(steps))


def _shared(
    observations: tuple[seen.Observation, ...], marker: str, own: set[str], given: Container[str]
) -> Iterator[seen.Observation]:
    for each in observations:
        if isinstance(each, seen.Upload):
            essays = (
                essay if essay.id in own else structs.replace(essay, cells={})
                for essay in each.essays
                if essay.id in given
            )
            yield structs.replace(each, essays=tuple(essays), notes=())
        elif isinstance(each, seen.Shown):
            yield seen.Shown(tuple(id for id in each.essays if id in own))
        elif isinstance(each, seen.Allocation | seen.Claim):
            yield structs.replace(each, essays=tuple(id for id in each.essays if id in given))
        elif isinstance(each, seen.Preference):
            yield from [each] * own.issuperset([each.better, each.worse])
        elif essay := getattr(each, "essay", ""):
            by_them = isinstance(each, seen.Marking) and each.marker == marker
            yield from [each] * (essay in own or (by_them and essay in given))
        else:
            yield each


def _is_sound(step: seen.Step) -> bool:
    """What the schema's types alone cannot say."""
    scales: list[Scale] = []
    essays: list[seen.Submission] = []
    for each in step.observations:
        scales += each.scales.values() if isinstance(each, seen.Setup | seen.EarlierClass) else ()
        essays += each.essays if isinstance(each, seen.Upload | seen.EarlierClass) else ()
        if isinstance(each, seen.Setup) and not each.traits:
            return False
        if isinstance(each, seen.EarlierClass) and len(each.marks) != len(each.essays):
            return False
    return (
        0 <= step.time < _LAST_TIME
        and all(s.step > 0 and 1 <= abs(s.best - s.worst) / s.step < MOST_LEVELS for s in scales)
        and all(len(scale.labels) in (0, scale.levels) for scale in scales)
        and all(len(essay.original) <= limits.ESSAY_CHARACTERS for essay in essays)
        and all(0 <= a <= b <= len(e.original) for e in essays for a, b in e.heading)
    )
