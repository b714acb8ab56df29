"""Turns a table's rows into essays."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.essays.columns import Columns, Recogniser
from anchormark.files import limits
from anchormark.files.rows import Row, Table, quoted

ROWS_JUDGED = 1000
_MOST_WORDS_IN_AN_ID = 15


@dataclass(frozen=True)
class Reading:
    """A collection whose essays are still to be read."""

    name: str
    essays: Iterator[Essay]
    mark_columns: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    id: int | None
    text: int | None
    marks: list[int]
    prompt: int | None


def table_essays(
    table: Table, columns: Columns, need_marks: bool, has_text: bool = True
) -> Reading:
    """One essay per row. A table of marks alone (`has_text` false) gives essays with no text."""
    sample = list(islice(table.rows, ROWS_JUDGED))
    if not sample:
        raise AnchormarkError(f"{table.name} has a header but no rows. Add one row per essay.")
    recogniser = Recogniser(table, sample, columns)
    text = recogniser.text() if has_text else None
    identity, prompt = recogniser.id(), recogniser.prompt()
    layout = Layout(identity, text, recogniser.marks(need_marks), prompt)
    return Reading(
        table.name,
        _essays(table, chain(sample, table.rows), layout),
        tuple(table.headers[at] for at in layout.marks),
        (*table.notes, _columns_taken(table, layout), *recogniser.notes),
    )


def _columns_taken(table: Table, layout: Layout) -> str:
    roles = [("ids", layout.id), ("essays", layout.text), ("prompts", layout.prompt)]
    roles += [("marks", at) for at in layout.marks]
    taken = [f"{role} from {quoted(table.headers[at])}" for role, at in roles if at is not None]
    numbered = " It has no id column, so its rows are numbered from 1." * (layout.id is None)
    return f"{table.name}: {', '.join(taken)}.{numbered}"


def _essays(table: Table, rows: Iterator[Row], layout: Layout) -> Iterator[Essay]:
    marks = [(at, table.headers[at]) for at in layout.marks]
    taken = {layout.id, layout.text, *layout.marks}
    others = [(at, header) for at, header in enumerate(table.headers) if at not in taken]
    first_rows: dict[str, int] = {}
    for count, row in enumerate(rows, 1):
        cells, where = row.cells, table.where(row)
        identity = str(count) if layout.id is None else cells[layout.id].strip()
        identity = identity or f"row {row.number}"
        if first_rows.setdefault(identity, row.number) != row.number:
            raise AnchormarkError(
                f"{where}: the id {quoted(identity)} is also in row {first_rows[identity]}. Give "
                "each essay its own id, or name another id column with --id."
            )
        if identity.count(" ") >= _MOST_WORDS_IN_AN_ID:
            raise AnchormarkError(
                f"{where}: the id {quoted(identity)} looks like part of an essay. Put double "
                "quotes around an essay that has line breaks, or name the id column with --id."
            )
        text, problem = within_limit("" if layout.text is None else cells[layout.text])
        yield Essay(
            identity,
            text,
            where,
            {header: cells[at].strip() for at, header in marks},
            "" if layout.prompt is None else cells[layout.prompt].strip(),
            problem,
            {header: cells[at] for at, header in others},
        )


def within_limit(text: str) -> tuple[str, str]:
    """The text with plain line breaks, or no text and the reason."""
    if len(text) > limits.ESSAY_CHARACTERS:
        return "", (
            f"It has {len(text):,} characters, over the limit of {limits.ESSAY_CHARACTERS:,} "
            "for one essay"
        )
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text), ""
