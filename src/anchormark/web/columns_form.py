"""The part of the set-up form that says how to read the upload."""

from dataclasses import replace
from typing import Literal

from anchormark.assignment import observations as o
from anchormark.assignment.record import Record
from anchormark.essays import header_names
from anchormark.essays.columns import Columns
from anchormark.essays.no_mark import read_mark
from anchormark.files.rows import plain
from anchormark.web.pairing_form import chosen_pairs
from anchormark.web.posted import Posted
from anchormark.web.uploads import Source

_ZEROS: dict[str, Literal["marks", "unmarked"]] = {"marks": "marks", "unmarked": "unmarked"}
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
    if source.columns.marks or source.columns.no_marks:
        return source.columns.marks
    if source.asks == "mark":
        return (source.proposed,) if source.proposed else ()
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
    before, no_header = source.columns, bool(posted.text("no_header"))
    if (sheet, no_header) != (before.sheet, before.no_header):
        return Source(Columns(sheet=sheet, no_header=no_header))
    grades = posted.text("grades").split(",") if posted.text("kind") == "grades" else []
    columns = replace(
        before,
        id=id_,
        text=text,
        marks=tuple(posted.texts("marks")),
        marker=posted.text("marker") or None,
        overrides=(override,) if override else (),
        zeros=_ZEROS.get(posted.text("zeros")),
        # Only a grade such as EX, which would be taken for "excused", changes the reading.
        labels=tuple(g for g in map(str.strip, grades) if g and not read_mark(g)[0]),
    )
    pairs = chosen_pairs(source.pairs, posted)
    unchanged = columns == replace(before, marks=ticked(source, record)) and pairs == source.pairs
    if unchanged and not source.problem:
        return None
    return Source(replace(columns, no_marks=not columns.marks), pairs=pairs)
