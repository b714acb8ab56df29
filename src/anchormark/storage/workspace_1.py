"""An assignment's SQLite file as format 1 laid it out. It is only ever read."""

import json
from typing import Any, Literal

import msgspec
from msgspec import Struct

from anchormark.storage.journal import Journal


class Essay(Struct):
    id: str
    text: str
    where: str
    marks: dict[str, str]
    prompt: str
    problem: str
    cells: dict[str, str]
    aliases: tuple[str, ...]
    lms: str


class Collection(Struct):
    name: str
    essays: list[Essay]
    mark_columns: tuple[str, ...]
    notes: tuple[str, ...]
    numbered: bool


class Setup(Struct):
    title: str
    scale: str
    traits: dict[str, str]
    """Each rubric trait's own scale, or "" for the main one."""
    prompt_text: str
    related: list[str]
    """The keys of earlier assignments to learn from."""
    preset: str
    confirmed: bool


class Entry(Struct):
    """A `judgement` prefers `essay` to `other`, on every trait."""

    kind: Literal["mark", "review", "skip", "judgement", "tie"]
    essay: str
    other: str
    marks: dict[str, str]
    comment: str
    swayed: bool


class Assignment(Struct):
    collection: Collection
    source: dict[str, Any]
    """How the upload was read: `columns`, `problem`, `headers`, `text_headers`, `sheets`."""
    setup: Setup
    revealed: tuple[str, ...]
    entries: list[Entry]
    """Oldest first, without those that were undone."""


def read_assignment(journal: Journal) -> Assignment:
    with journal.transaction() as database:
        rows = database.execute("SELECT name, json FROM records").fetchall()
        records = {name: json.loads(text) for name, text in rows}
        live = database.execute("SELECT json FROM entries WHERE NOT undone ORDER BY number")
        records["entries"] = [json.loads(entry) for (entry,) in live]
        records["collection"] = records["source"].pop("collection")
        return msgspec.convert(records, Assignment)
