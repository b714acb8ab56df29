"""Lists the files in a folder or a zip, without the litter that systems leave there."""

import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from anchormark.errors import AnchormarkError
from anchormark.files import limits, zips
from anchormark.files.text import unreadable

_LITTER = re.compile(
    r"(?is)__MACOSX|thumbs\.db|desktop\.ini|icon\r|~\$.*|\..*|.*~|.*:zone\.identifier"
)
_NAME_IS_UTF8 = 0x800


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    """Within the folder or zip."""
    read: Callable[[int], bytes]
    """Takes the most bytes to accept."""


@contextmanager
def entries_of(source: Path) -> Iterator[list[Entry]]:
    """The files in a folder, a zip or a single file, in the order that a file manager shows."""
    try:
        if source.is_dir():
            yield _tidied(list(_walk(source)))
        elif source.suffix.lower() == ".zip":
            with source.open("rb") as file:
                archive = zips.open_zip(source.name, file, limits.ARCHIVE_BYTES)
                members = (member for member in archive.infolist() if member.filename)
                yield _tidied([_member(archive, m) for m in members if m.filename[-1] not in "/\\"])
        else:
            source.stat()
            yield [Entry(_path(source.name), partial(_read_file, source))]
    except OSError as error:
        raise unreadable(Path(error.filename or source), error) from error


def _walk(folder: Path) -> Iterator[Entry]:
    def refuse(error: OSError) -> None:
        raise error

    count = 0
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _LITTER.fullmatch(name)]
        count += len(files)
        limits.check_count(str(folder), count, limits.ENTRIES, "files")
        linked = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in files + linked):
            yield Entry(_path(path.relative_to(folder).as_posix()), partial(_read_file, path))


def _read_file(path: Path, most: int) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AnchormarkError(f"{path.name} is not an ordinary file. Save the essay again.")
        limits.check_size(path.name, status.st_size, most)
        return path.read_bytes()
    except OSError as error:
        raise unreadable(Path(path.name), error) from error


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
            name = name.encode("cp437").decode()
    path = _path(name.replace("\\", "/"))

    def read(most: int) -> bytes:
        if stat.S_ISLNK(member.external_attr >> 16):
            raise AnchormarkError(f"{path.name} is only a link. Zip the file itself.")
        limits.check_size(path.name, member.file_size, most)
        return b"".join(zips.unpacked_blocks(path.name, archive, member))

    return Entry(path, read)


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def _tidied(entries: list[Entry]) -> list[Entry]:
    kept = [
        entry
        for entry in entries
        if entry.path.name and not any(map(_LITTER.fullmatch, entry.path.parts))
    ]
    return sorted(kept, key=lambda entry: (_natural_order(str(entry.path)), entry.path))


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
