"""An assignment as one file: the Python way to save, open and merge it."""

from os import PathLike
from pathlib import Path

from anchormark.assignment import sharing
from anchormark.assignment.assessment import Assessment
from anchormark.assignment.checks import check
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError


def open_assignment(path: str | PathLike[str], *others: str | PathLike[str]) -> Record:
    """The record in an `.assignment` file, merged with other copies or shares of it.

    `assess` takes the record in place of texts.
    """
    record = first = sharing.opened(path)[0]
    for other in others:
        record = sharing.merged(record, sharing.opened(other)[0], Path(other).name)
    check(record, first)
    return record


def save_assignment(
    path: str | PathLike[str], assignment: Assessment | Record, marker: str = ""
) -> None:
    """Write the whole, or one marker's share. An assessment's marks are saved as given out."""
    record = assignment
    if isinstance(record, Assessment):
        record = record.record.add(*record.giving_out())
    file = Path(path)
    if file.exists() and sharing.is_assignment_file(file):
        known = {step.whole for step in record.steps}
        if not known.issuperset(step.whole for step in sharing.opened(file)[0].steps):
            raise AnchormarkError(
                f"{file} holds work that this would lose, so it is left as it is. Merge the two, "
                "or choose another name."
            )
    sharing.save(file, record, marker)
