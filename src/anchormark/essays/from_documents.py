"""Turns a folder or zip of documents into one essay per student."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from anchormark.errors import AnchormarkError
from anchormark.essays import name_block
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.intake import take_in
from anchormark.essays.lms import Owner, lms_owners, name_in_receipt
from anchormark.essays.owners import owners, without_version
from anchormark.files.documents import PICTURES, document_text
from anchormark.files.folders import Entry, entries_of
from anchormark.files.rows import listed
from anchormark.progress import track

_TEACHERS_OWN = re.compile(
    r"(?i).*\.(?:csv|tsv|jsonl|parquet|anchormark)"
    r"|(?:.*[\W_])?(?:marks|grades|scores|roster|gradebook)(?:[\W_].*)?\.(?:xlsx|xls|ods)"
)
_CHARACTERS_IN_A_COVER_NOTE = 250


@dataclass(frozen=True)
class _Document:
    path: PurePosixPath
    owner: Owner
    essay: Essay

    @property
    def text(self) -> str:
        return self.essay.text

    @property
    def problem(self) -> str:
        return self.essay.problem


def document_essays(source: Path, marks_file: Path | None) -> Collection:
    name = source.resolve().name
    with entries_of(source) as entries:
        tables = _teachers_own([entry.path for entry in entries], marks_file)
        entries = [entry for entry in entries if entry.path not in tables]
        if not entries:
            raise AnchormarkError(
                f"{name} holds no documents. Give a folder or zip of .docx, .odt, .pdf, .txt, .md "
                "or .html files, or give a table of essays by its own name."
            )
        owner_of = owners([entry.path for entry in entries])
        students = defaultdict(list)
        for entry in entries:
            students[owner_of[entry.path].id].append((entry, owner_of[entry.path]))
        read = [_read_all(files) for files in track(students.values(), "Opening", len(students))]
    essays, passed_over = [], [str(path) for path in sorted(tables)]
    for documents in read:
        chosen = _contenders(documents)
        essays.append(_essay(name, documents, chosen))
        passed_over += [
            str(d.path) for d in documents if d not in chosen and d.owner.part != "receipt"
        ]
    lms = next((owner.lms for owner in owner_of.values() if owner.lms), "")
    kind = f"a {lms} download" if lms else "documents, with ids from their file names"
    notes = [f"{name} was read as {kind}. Page headers and footers are left out."]
    if passed_over:
        notes.append(f"Not taken as essays: {listed(passed_over)}.")
    if named := [d.path.name for documents in read for d in documents if d.essay.heading]:
        notes.append(name_block.NOTE.format(named[0]))
    return Collection(name, tuple(essays), (), tuple(notes))


def _teachers_own(paths: list[PurePosixPath], marks_file: Path | None) -> set[PurePosixPath]:
    """Tables of marks and earlier results, which often lie beside the essays."""
    submitted = lms_owners(paths)
    return {
        path
        for path in paths
        if path not in submitted
        and (_TEACHERS_OWN.fullmatch(path.name) or (marks_file and path.name == marks_file.name))
    }


def _read_all(files: list[tuple[Entry, Owner]]) -> list[_Document]:
    receipts = [_read(entry, owner, "") for entry, owner in files if owner.part == "receipt"]
    name = receipts[0].owner.name if receipts else ""
    return receipts + [_read(*file, name) for file in files if file[1].part != "receipt"]


def _read(entry: Entry, owner: Owner, name: str) -> _Document:
    path = entry.path

    def unread(problem: str, owner: Owner = owner) -> _Document:
        return _Document(path, owner, Essay(owner.id, "", "", problem=problem.removesuffix(".")))

    if owner.part == "link":
        return unread(f"{path.name} is only a link. Ask for the essay as a file.")
    own_names = [name or owner.name] if name or owner.name else [owner.id, path.stem]
    try:
        # Canvas repeats the assignment's title and the student's name above the essay's own div.
        wrapped = (owner.lms, owner.part) == ("Canvas", "typed")
        whole = document_text(entry, "body > div" if wrapped else "body")
        if owner.part == "receipt":
            problem = f"{path.name} is only Blackboard's receipt. Look for the essay in Blackboard."
            return unread(problem, replace(owner, name=name_in_receipt(whole)))
        return _Document(path, owner, take_in(owner.id, whole, path.name, own_names))
    except AnchormarkError as error:
        return unread(str(error))


def _contenders(documents: list[_Document]) -> list[_Document]:
    """The files that could be the essay: all but receipts, blanks, cover notes and figures."""
    files = [d for d in documents if d.owner.part != "receipt"] or documents[:1]
    longest = max(len(document.text) for document in files)

    def is_extra(document: _Document) -> bool:
        if document.problem:
            is_picture = document.path.suffix.lower() in PICTURES
            return is_picture and longest > _CHARACTERS_IN_A_COVER_NOTE
        is_brief = len(document.text) < min(_CHARACTERS_IN_A_COVER_NOTE, longest / 3)
        return not document.text or (document.owner.part == "typed" and is_brief)

    return [document for document in files if not is_extra(document)] or files[:1]


def _essay(source: str, documents: list[_Document], chosen: list[_Document]) -> Essay:
    owner, first = documents[0].owner, chosen[0]
    paths = [str(document.path) for document in chosen]
    essay = first.essay
    # The same essay as .docx and as .pdf is one essay.
    if len({d.problem or re.sub(r"[\s-]", "", d.text) for d in chosen}) > 1:
        problem = f"It is unclear which file is the essay: {listed(paths, 'or')}. Remove the others"
        essay = Essay(owner.id, "", "", problem=problem)
    aliases = [*paths, *(document.path.name for document in chosen)]
    if owner.lms:
        aliases.insert(0, owner.name)
    else:
        stems = [document.path.stem for document in chosen]
        aliases += [*stems, *map(without_version, stems)]
    return replace(
        essay,
        where=f"{source}, {first.path}",
        cells=({"name": owner.name} if owner.lms else {}) | {"file": "; ".join(paths)},
        aliases=tuple(dict.fromkeys(aliases)),
        lms=owner.lms,
    )
