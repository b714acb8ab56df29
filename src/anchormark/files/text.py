"""Bytes as text, in whatever encoding they were saved."""

from collections.abc import Iterator
from pathlib import Path

import chardet

from anchormark.errors import AnchormarkError
from anchormark.files import limits


def _encoding(name: str, data: bytes, examined: int) -> str:
    encoding = chardet.detect(data, max_bytes=examined, prefer_superset=True)["encoding"]
    if encoding is None:
        raise AnchormarkError(
            f"{name} does not hold plain text. Give it the extension of its real format, or save "
            "it again as UTF-8 text."
        )
    if not encoding.lower().startswith("utf"):
        _refuse_stray_bytes(name, data)
    return encoding


def _refuse_stray_bytes(name: str, data: bytes) -> None:
    """One stray byte makes chardet rule out UTF-8, and every accent would then be misread."""
    text = data.decode(errors="replace")
    stray, accents = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    if 0 < 2 * stray <= accents:
        near = " ".join(text[max(0, (at := text.index("\ufffd")) - 30) : at + 30].split())
        raise AnchormarkError(
            f"{name} mixes encodings: it is UTF-8, except at the \ufffd in '{near}'. Type that "
            "character again in a text editor, and save the file as UTF-8."
        )


def _undecodable(name: str, error: UnicodeError) -> AnchormarkError:
    return AnchormarkError(
        f"{name} is cut off or mixes encodings ({error}). Save it again as UTF-8 text."
    )


def decode(name: str, data: bytes) -> str:
    try:
        return data.decode(_encoding(name, data, len(data) + 1))
    except UnicodeError as error:
        raise _undecodable(name, error) from error


def encoding_of(path: Path) -> str:
    """Judged from the first megabyte that is not all ASCII, since ASCII fits any encoding."""
    with path.open("rb") as file:
        block = file.read(limits.MEGABYTE)
        while (following := file.read(limits.MEGABYTE)) and block.isascii():
            block = following
    return _encoding(path.name, block + following, 2 * limits.MEGABYTE - 1)


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their own endings, in flat memory."""
    name, most = path.name, limits.ROW_CHARACTERS
    try:
        with path.open(encoding=encoding_of(path), newline="") as file:
            while line := file.readline(most + 1):
                limits.check_count(name, len(line), most, "characters in one line")
                yield line
    except UnicodeError as error:
        raise _undecodable(path.name, error) from error
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> AnchormarkError:
    return AnchormarkError(
        f"Cannot read {path}: {error.strerror or error}. Check its name, and that you may open it."
    )
