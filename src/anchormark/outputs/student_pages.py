"""The students' pages as files: one each, one to print, and a zip for Moodle."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.page import Page
from anchormark.feedback.words import words_in
from anchormark.files.atomic import replacing
from anchormark.files.rows import listed
from anchormark.outputs.html import render, write_text

_GENERATOR = "Anchormark feedback"
_MOST_NAME_BYTES = 120
_NUMBER = re.compile(r"\D*(\d+)")
_IDENTIFIER = re.compile(r"(?:Part[ie]cip|Teilnehm|Deelnem|Účastn)\D*(\d+)")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Written:
    folder: Path
    pages: int
    printable: Path
    moodle: Path | None
    withheld: Mapping[str, Sequence[str]]
    """The names of the students with no page, by the reason."""

    def __str__(self) -> str:
        count = "1 student's page" if self.pages == 1 else f"{self.pages:,} students' pages"
        lines = [f"Wrote {count} to {self.folder}, and all of them to print in {self.printable}."]
        if self.moodle:
            lines.append(
                f"Give {self.moodle} to Moodle's 'Upload multiple feedback files in a zip'."
            )
        lines += [f"No page {why}: {listed(who, most=20)}." for why, who in self.withheld.items()]
        return "\n".join(lines)


def pages_html(pages: Sequence[Page]) -> str:
    """One self-contained file, in which each page starts a new sheet."""
    return render("student_pages.html", pages=pages, words=words_in, generator=_GENERATOR)


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """The id, where every system takes it as a name. Otherwise a digest keeps it apart."""
    names, taken = {}, set()
    for id in ids:
        stem = _safe(id)
        folded = unicodedata.normalize("NFKC", stem).casefold()
        if stem != id or folded in taken or _WINDOWS_DEVICE.match(stem):
            digest = sha256(id.encode(errors="backslashreplace")).hexdigest()[:8]
            stem = f"{digest}-{stem}"
        taken.add(folded)
        names[id] = f"{stem}.html"
    return names


def pages_zip(feedback: ClassFeedback) -> bytes:
    return _zipped(feedback, file_names(feedback.essays))


def moodle_names(feedback: ClassFeedback) -> dict[str, str]:
    """Moodle splits a name at its underscores, and finds the student by the number."""
    return {
        id: f"{_safe(feedback.name(id)).replace('_', ' ')}_{number}"
        "_assignsubmission_file_feedback.html"
        for id, essay in feedback.essays.items()
        if (number := _participant(essay))
    }


def moodle_zip(feedback: ClassFeedback) -> bytes:
    return _zipped(feedback, moodle_names(feedback))


def check_folder(folder: Path, ids: Iterable[str]) -> None:
    """Only earlier pages are written over: the folder may be the one that holds the essays."""
    if folder.exists() and not folder.is_dir():
        raise AnchormarkError(f"{folder} is a file. Name a folder for the feedback.")
    paths = [_beside(folder, "print.html"), *(folder / name for name in file_names(ids).values())]
    for path in paths:
        if path.exists() and not _is_a_page(path):
            raise AnchormarkError(
                f"{path} is not a page of feedback, and would be written over. Name another folder."
            )


def write_pages(folder: Path, feedback: ClassFeedback) -> Written:
    """Files that hold the whole class go beside the folder, so that each one in it is private."""
    check_folder(folder, feedback.essays)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise AnchormarkError(f"Cannot make {folder}: {error.strerror}. Name another.") from error
    withheld: dict[str, list[str]] = {}
    for id, name in file_names(feedback.essays).items():
        if page := feedback.pages.get(id):
            write_text(folder / name, pages_html([page]))
        else:
            (folder / name).unlink(missing_ok=True)
            withheld.setdefault(feedback.withheld(id), []).append(feedback.label(id))
    printable = _beside(folder, "print.html")
    write_text(printable, pages_html([*feedback.pages.values()]))
    moodle = _beside(folder, "moodle.zip") if moodle_names(feedback) else None
    if moodle:
        with replacing(moodle) as draft:
            draft.write_bytes(moodle_zip(feedback))
    return Written(folder, len(feedback.pages), printable, moodle, withheld)


def _zipped(feedback: ClassFeedback, names: Mapping[str, str]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for id, page in feedback.pages.items():
            if id in names:
                archive.writestr(names[id], pages_html([page]))
    return packed.getvalue()


def _participant(essay: Essay) -> str:
    """Moodle's number, from a download of files or from a worksheet's identifier."""
    found = (_NUMBER if essay.lms == "Moodle" else _IDENTIFIER).fullmatch(essay.id)
    return found[1] if found else ""


def _safe(name: str) -> str:
    kept = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "-" for c in name)
    return kept.encode()[:_MOST_NAME_BYTES].decode(errors="ignore").strip(" .~") or "-"


def _beside(folder: Path, ending: str) -> Path:
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.parent / f"{folder.name}-{ending}"


def _is_a_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'content="{_GENERATOR}"'.encode() in file.read(1000)
