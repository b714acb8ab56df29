"""Turns a folder or zip of documents into one essay per student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from anchormark.errors import AnchormarkError
from anchormark.essays import name_block
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.intake import take_in
from anchormark.essays.lms import Owner, lms_owners, name_in_receipt, shared_start, typed_in_receipt
from anchormark.essays.owners import owners, without_version
from anchormark.files.documents import PICTURES, document_text
from anchormark.files.folders import Entry, entries_of
from anchormark.files.rows import listed
from anchormark.progress import track

_TEACHERS_OWN = re.compile(
    r"(?i).*\.(?:csv|tsv|jsonl|parquet|anchormark)"
    r"|(?:.*[\W_])?(?:marks|grades|scores|roster|gradebook)(?:[\W_].*)?\.(?:xlsx|xls|ods)"
)
_AN_LMS_S_OWN = re.compile(
    r"(?i)(?:.*/)?(?:timestamp\.txt|comments\.txt|feedbackText\.html|feedback attachment\(s\)/.*)"
)
_ABOUT_THE_WHOLE_CLASS = re.compile(r"(?i)(?:index|read ?me|instructions|rubric|mark.?scheme)\.\w+")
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
                f"{name} holds no documents. Give a folder or zip of .docx, .odt, .pdf, .rtf, "
                ".txt, .md or .html files, or give a table of essays by its own name."
            )
        owner_of = owners([entry.path for entry in entries])
        students = defaultdict(list)
        for entry in entries:
            students[owner_of[entry.path].id].append((entry, owner_of[entry.path]))
        read = [_read_all(files) for files in track(students.values(), "Opening", len(students))]
    wrapper = shared_start([entry.path.parent.parts for entry in entries])
    essays, passed_over = [], [str(path) for path in sorted(tables)]
    for documents in read:
        chosen = _contenders(documents)
        owner = documents[0].owner
        essays.append(one_of_several([_essay(name, owner, file, wrapper) for file in chosen]))
        passed_over += [
            str(d.path) for d in documents if d not in chosen and d.owner.part != "receipt"
        ]
    lms = next((owner.lms for owner in owner_of.values() if owner.lms), "")
    kind = f"a {lms} download" if lms else "documents, with ids from their file names"
    notes = [f"{name} was read as {kind}. Page headers and footers are left out."]
    if passed_over:
        notes.append(f"Not taken as essays: {listed(passed_over, most=20)}.")
    if named := [d.path.name for documents in read for d in documents if d.essay.heading]:
        notes.append(name_block.NOTE.format(named[0]))
    return Collection(name, tuple(essays), (), tuple(notes))


def _teachers_own(paths: list[PurePosixPath], marks_file: Path | None) -> set[PurePosixPath]:
    """Tables of marks, earlier results and an LMS's notes, which often lie beside the essays."""
    submitted = lms_owners(paths)
    top = shared_start([path.parent.parts for path in paths])
    extras = {
        path
        for path in paths
        if _AN_LMS_S_OWN.fullmatch(str(path))
        or (len(path.parts) == top + 1 and _ABOUT_THE_WHOLE_CLASS.fullmatch(path.name))
    }
    extras = extras if len(extras) < len(paths) else set()
    return {
        path
        for path in paths
        if path not in submitted
        and (
            path in extras
            or _TEACHERS_OWN.fullmatch(path.name)
            or (marks_file and path.name == marks_file.name)
        )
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
            owner = replace(owner, name=name_in_receipt(whole))
            if not (whole := typed_in_receipt(whole)):
                return unread(problem, owner)
            owner, own_names = replace(owner, part="typed"), [owner.name]
        return _Document(path, owner, take_in(owner.id, whole, path.name, own_names))
    except AnchormarkError as error:
        # An LMS's files are all called `essay.docx`, in folders that say whose they are.
        return unread(f"{owner.name}: {error}" if owner.name else str(error))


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


def _essay(source: str, owner: Owner, document: _Document, wrapper: int) -> Essay:
    path = document.path
    aliases = [str(path), path.name]
    if owner.lms:
        aliases.insert(0, owner.name)
    else:
        inner = PurePosixPath(*path.parts[wrapper:])
        aliases += [path.stem, without_version(path.stem), str(inner.parent / inner.stem)]
        aliases += [str(inner.parent)] if len(inner.parts) > 2 else []
    return replace(
        document.essay,
        where=f"{source}, {path}",
        cells=({"name": owner.name} if owner.lms else {}) | {"file": str(path)},
        aliases=tuple(dict.fromkeys(aliases)),
        lms=owner.lms,
    )


def one_of_several(files: Sequence[Essay]) -> Essay:
    """One student's essay, which is held if their files differ. They are never joined."""
    versions = [replace(each, id=files[0].id) for file in files for each in file.versions or [file]]
    paths = [version.cells["file"] for version in versions]
    essay = replace(
        versions[0],
        cells={**versions[0].cells, "file": "; ".join(paths)},
        aliases=tuple(dict.fromkeys(alias for version in versions for alias in version.aliases)),
    )
    # The same essay as .docx and as .pdf is one essay.
    if (
        len(versions) == 1
        or len({v.problem or re.sub(r"[\s-]", "", v.text) for v in versions}) == 1
    ):
        return essay
    problem = f"It is unclear which file is the essay: {listed(paths, 'or')}. Remove the others"
    return replace(essay, original="", heading=(), problem=problem, versions=tuple(versions))
