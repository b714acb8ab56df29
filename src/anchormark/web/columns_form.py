"""The part of the set-up form that says how to read the upload."""

from dataclasses import replace

from anchormark.assignment import observations as o
from anchormark.assignment.record import Record
from anchormark.essays import header_names
from anchormark.essays.columns import Columns
from anchormark.essays.no_mark import read_mark
from anchormark.files.rows import plain
from anchormark.web.posted import Posted
from anchormark.web.uploads import Source

_NO_WORK_ON_AN_ESSAY = (
    o.Setup | o.Skip | o.Shown | o.Undo | o.EarlierClass | o.EarlierModel | o.Dropped
)


def can_read_again(record: Record) -> bool:
    """Other columns give other essays, to which nothing done so far would belong."""
    work = (
        step
        for step in record.live
        if not all(isinstance(each, _NO_WORK_ON_AN_ESSAY) for each in step.observations)
    )
    return len(list(work)) <= 1


def ticked(source: Source, record: Record) -> tuple[str, ...]:
    """The columns of marks, as the form shows them."""
    if source.columns.marks or not source.take_marks:
        return source.columns.marks
    if source.problem:
        return tuple(header for header in source.headers if plain(header) in header_names.MARK)[:1]
    return tuple(trait for trait in record.setup.traits if trait in source.headers)


def wanted_source(source: Source, record: Record, posted: Posted) -> Source | None:
    """None if the form asks for the reading that has been made."""
    if not posted.text("has_columns"):
        return None
    id_, text, sheet, override = (
        posted.text(name) or None for name in ("id", "text", "sheet", "override")
    )
    if sheet != source.columns.sheet:
        return Source(Columns(sheet=sheet), sheets=source.sheets)
    grades = posted.text("grades").split(",") if posted.text("kind") == "grades" else []
    columns = replace(
        source.columns,
        id=id_,
        text=text,
        marks=tuple(posted.texts("marks")),
        overrides=(override,) if override else (),
        # Only a grade such as EX, which would be taken for "excused", changes the reading.
        labels=tuple(g for g in map(str.strip, grades) if g and not read_mark(g)[0]),
    )
    if not source.problem and columns == replace(source.columns, marks=ticked(source, record)):
        return None
    return Source(columns, sheets=source.sheets, take_marks=bool(columns.marks))
