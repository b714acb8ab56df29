"""Opens zips, and the office formats built on them, without trusting what they claim."""

import copy
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from anchormark.errors import AnchormarkError
from anchormark.files import limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)
_ESCAPING_PATH = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)")
_DIRECTORY_ENTRY = b"PK\x01\x02"
# Office wraps a file that has a password in its older container format, which starts so.
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def open_zip(name: str, file: BinaryIO, most_bytes: int) -> zipfile.ZipFile:
    """Refuse a zip that is too large, has too many entries or has a path that leaves it."""
    size = file.seek(0, io.SEEK_END)
    limits.check_size(name, size, most_bytes)
    # Counted in the raw directory first: `zipfile` takes seconds to list a million entries.
    file.seek(max(0, size - 8 * limits.MEGABYTE))
    limits.check_count(name, file.read().count(_DIRECTORY_ENTRY), limits.ENTRIES, "files")
    try:
        archive = zipfile.ZipFile(file)
    except (*_DAMAGE, ValueError) as error:
        raise damaged(name) from error
    entries = archive.infolist()
    limits.check_count(name, len(entries), limits.ENTRIES, "files")
    for entry in entries:
        if _ESCAPING_PATH.search(entry.filename):
            raise AnchormarkError(
                f"{name} holds the path {entry.filename!r}, which leads outside it, so it was "
                "not opened. Zip the essays again from inside their folder."
            )
    allowed = min(most_bytes, max(limits.FREELY_UNPACKED_BYTES, limits.PACKING_RATIO * size))
    limits.check_size(f"{name}, unpacked,", sum(entry.file_size for entry in entries), allowed)
    return archive


def unpacked_blocks(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """An entry's bytes, which are never more than it declared."""
    if entry.flag_bits & 1:
        raise locked(name)
    # `zipfile` bounds the output of only these two methods.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise AnchormarkError(
            f"{name} is packed by an unusual method. Unzip the files, and give their folder."
        )
    # Asking for one byte more shows up an entry that understates its size.
    probe = copy.copy(entry)
    probe.file_size += 1
    size = 0
    try:
        with archive.open(probe) as file:
            while block := file.read(limits.MEGABYTE):
                size += len(block)
                yield block
    except (*_DAMAGE, ValueError) as error:
        raise damaged(name) from error
    if size != entry.file_size:
        raise damaged(name)


def damaged(name: str) -> AnchormarkError:
    return AnchormarkError(
        f"{name} is damaged, or is not what its extension says. Download or save it again."
    )


def locked(name: str) -> AnchormarkError:
    return AnchormarkError(f"{name} is encrypted. Save a copy without the password.")


def declares_entities(name: str) -> AnchormarkError:
    return AnchormarkError(
        f"{name} declares XML entities, which office programs never write, so it was not opened. "
        "Ask for a new copy."
    )
