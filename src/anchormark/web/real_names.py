"""Canvas's files call a student `wilsonjack`. Its gradebook has their real name."""

from dataclasses import replace
from pathlib import Path

from anchormark.assignment.observations import Submission, Upload
from anchormark.essays.collection import Collection
from anchormark.essays.header_names import KNOWN, name_of
from anchormark.essays.matching import match
from anchormark.essays.roster import Roster
from anchormark.files.tables import read_table


def renamed_by(gradebook: Path, collection: Collection) -> Upload | None:
    """The essays that it names differently. Their texts are the same, so no mark is touched."""
    roster = Roster.of(read_table(gradebook, KNOWN))
    rows = match(collection, roster, None, chosen={}).rows
    essays = tuple(
        Submission.of(replace(essay, cells={**essay.cells, "name": name}))
        for essay in collection.essays
        if essay.lms == roster.lms == "Canvas" and essay.id in rows
        if (name := roster.person(rows[essay.id])) not in ("", name_of(essay))
    )
    return Upload(essays, notes=(f"Names were taken from {gradebook.name}.",)) if essays else None
