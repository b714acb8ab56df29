"""The set-up's rubric: typed, pasted or from a file."""

from dataclasses import replace

from msgspec import structs

from anchormark.assignment.observations import Setup
from anchormark.assignment.record import Record
from anchormark.assignment.totals import with_rubric
from anchormark.essays.rubric_reading import parse_rubric, rubric_text
from anchormark.files.rows import plain
from anchormark.web.columns_form import can_read_again
from anchormark.web.context import Context
from anchormark.web.downloads import scratch
from anchormark.web.posted import Posted
from anchormark.web.uploads import Source, keep


def sent_rubric(context: Context, posted: Posted) -> str:
    """A file takes the place of what was typed. A first tab is an empty corner, so it stays."""
    if not (files := posted.files("rubric_file")):
        return str(posted.data.get("rubric", "")).replace("\r\n", "\n").rstrip()
    with scratch(context) as folder:
        return rubric_text(keep(files[:1], folder / "rubric")[0]).rstrip()


def with_criteria_columns(source: Source, record: Record, text: str) -> Source | None:
    """The file's marks under the criteria's names, if none were taken or turned down so far."""
    if not text or record.marked or source.columns.marks or source.columns.no_marks:
        return None
    criteria = set(map(plain, parse_rubric(text).scales))
    marks = tuple(header for header in source.headers if plain(header) in criteria)
    if not (marks and can_read_again(record)):
        return None
    return replace(source, columns=replace(source.columns, marks=marks))


def set_up_by(text: str, record: Record) -> Setup:
    """A trait that has marks and is no criterion stays beside the rubric, outside its total."""
    rubric = parse_rubric(text)
    given = {
        t for own in record.essays.values() for t in (*own.marks, *own.overrides, *own.given_out)
    }
    marked = [trait for trait in record.setup.traits if trait in given]
    criteria = set(map(plain, rubric.scales))
    lone = len(marked) == len(criteria) == 1
    others = [t for t in marked if plain(t) not in criteria and record.scale(t) and not lone]
    ours = [trait for trait in marked if trait not in others]
    setup = with_rubric(structs.replace(record.setup, scales={}), rubric, ours)
    scales = {trait: scale for trait in others if (scale := record.scale(trait))}
    return structs.replace(
        setup, traits=(*others, *setup.traits), scales={**scales, **setup.scales}
    )
