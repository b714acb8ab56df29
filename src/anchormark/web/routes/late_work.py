"""Adding essays to a class, or putting a corrected file in an essay's place. No mark is lost."""

import secrets
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException
from fastapi import Path as InPath
from starlette.responses import Response

from anchormark.assignment.from_files import uploaded
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.header_names import name_of
from anchormark.files import limits
from anchormark.files.rows import plain
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.posted import Form
from anchormark.web.replacing import in_place_of, keep_versions
from anchormark.web.uploads import MOST_ESSAYS, Source, keep_upload, read_upload, source_of

router = APIRouter()
_WAITING = "To add"
Batch = Annotated[str, InPath(pattern="^[0-9a-f]{8}$")]


@router.post("/add")
def receive(context: OnceSetUp, posted: Form) -> Response:
    if not (files := posted.files()):
        raise AnchormarkError("Choose a file first.")
    folder = _folder(context, secrets.token_hex(4))
    shutil.rmtree(folder.parent, ignore_errors=True)
    keep_upload(files, folder)
    return context.go_to(f"add/{folder.name}?replacing={posted.number('replacing')}")


@router.get("/add/{batch}")
def propose(context: OnceSetUp, batch: Batch, replacing: int = 0) -> Response:
    read, numbered = _read(context, batch), context.state.numbered
    names = {name: n for n, own in numbered.items() for name in _names(own.submitted)}
    texts = {own.submitted.text: n for n, own in numbered.items() if own.submitted.text}
    rows: list[tuple[int, Essay, int | None]] = []
    for at, essay in enumerate(read.essays):
        known = None if read.numbered else next(filter(None, map(names.get, _names(essay))), None)
        if replacing in numbered and len(read.essays) == 1:
            rows.append((at, essay, replacing))
        elif not _is_here(essay, numbered[known].submitted if known else None, texts):
            rows.append((at, essay, known))
    unchanged = len(read.essays) - len(rows)
    return context.page("add", batch=batch, rows=rows, unchanged=unchanged, notes=read.notes)


@router.post("/add/{batch}")
def add(context: OnceSetUp, batch: Batch, posted: Form) -> Response:
    read, record = _read(context, batch), context.state.record
    traits = record.setup.traits
    renamed = dict(zip(read.mark_columns, traits, strict=False)) if len(traits) == 1 else {}
    essays: dict[str, Essay] = {}
    for at, essay in enumerate(read.essays):
        if number := posted.number(f"essay-{at}"):
            essay = in_place_of(context.essay(number).submitted, essay)
        elif posted.text(f"essay-{at}") == "new":
            marks = {renamed.get(column, column): mark for column, mark in essay.marks.items()}
            id = _unused(essay.id, {*context.state.numbers, *essays}, read.numbered)
            essay = replace(essay, id=id, marks={t: marks[t] for t in traits if t in marks})
        else:
            continue
        if essays.setdefault(essay.id, essay) is not essay:
            raise AnchormarkError(f"Two files would replace {name_of(essay)}'s essay. Choose one.")
    limits.check_count("The class", len({*record.essays, *essays}), MOST_ESSAYS, "essays")
    if essays:
        context.assignment.add(*uploaded(Collection(read.name, tuple(essays.values()))))
        keep_versions(context.assignment, essays.values())
    shutil.rmtree(_folder(context, batch).parent)
    return context.go_to("choose")


def _folder(context: Context, batch: str) -> Path:
    return context.assignment.folder / _WAITING / batch


def _read(context: Context, batch: str) -> Collection:
    """With the columns that the class was read with, if the files have them."""
    if not (folder := _folder(context, batch)).exists():
        raise HTTPException(404)
    source, read = read_upload(folder, Source(source_of(context.assignment).columns))
    if source.problem:
        source, read = read_upload(folder, Source())
    if source.problem:
        raise AnchormarkError(f"Nothing was added. {source.problem}")
    return read


def _names(essay: Essay) -> list[str]:
    return [essay.id, " ".join(sorted(plain(name_of(essay)).split()))]


def _is_here(essay: Essay, namesake: Essay | None, texts: dict[str, int]) -> bool:
    """A class that is downloaded again brings mostly what is already here."""
    if namesake:
        return (essay.text, bool(essay.problem)) == (namesake.text, bool(namesake.problem))
    return essay.id.isdecimal() and not essay.lms and essay.text in texts


def _unused(id: str, taken: set[str], numbered: bool) -> str:
    others = (str(n) if numbered else f"{id} ({n})" for n in count(2))
    return id if id not in taken else next(other for other in others if other not in taken)
