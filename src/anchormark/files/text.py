"""Bytes as text, in whatever encoding they were saved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.files import limits
from anchormark.files.rows import listed

_STILL_SAVED_IN = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5", "mac-roman"),
)
# A name or two fits several code pages equally well, and the commonest should then win.
_ODDS = {"Windows-1252": 1.1, "MacRoman": 0.9}
_LETTERS_SHOWN = 30
_CONTROL_CODES = bytes([*range(9), *range(14, 32)])


def _encoding(name: str, data: bytes, examined: int) -> str:
    # Plain UTF-8 needs no guess, and the detector's tables take 45 MB.
    if len(data.translate(None, _CONTROL_CODES)) == len(data) and not data.startswith(b"%PDF"):
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf-8")().decode(data, final=len(data) < examined)
            return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    guesses = chardet.detect_all(
        data, True, max_bytes=examined, prefer_superset=True, include_encodings=_STILL_SAVED_IN
    )
    best = max(
        guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1)
    )
    if best["encoding"] is None:
        raise AnchormarkError(
            f"{name} does not hold plain text. Give it the extension of its real format, or save "
            "it again as UTF-8 text."
        )
    return best["encoding"]


def _undecodable(name: str, error: UnicodeError) -> AnchormarkError:
    return AnchormarkError(
        f"{name} is cut off or mixes encodings ({error}). Save it again as UTF-8 text."
    )


def decode(name: str, data: bytes) -> str:
    try:
        return data.decode(_encoding(name, data, len(data) + 1))
    except UnicodeError as error:
        raise _undecodable(name, error) from error


def _sample(path: Path) -> bytes:
    """From the first megabyte that is not all ASCII, since ASCII fits any encoding."""
    with path.open("rb") as file:
        block = file.read(limits.MEGABYTE)
        while (following := file.read(limits.MEGABYTE)) and block.isascii():
            block = following
    return block + following


def encoding_of(path: Path) -> str:
    return _encoding(path.name, _sample(path), 2 * limits.MEGABYTE - 1)


def guessed_letters(path: Path, encoding: str) -> list[str]:
    """A note with a word for each such letter: Kamiński in one code page is Kamiñski in another."""
    if encoding.casefold().startswith(("utf", "ascii")):
        return []
    words = re.findall(r"[^\W\d_]+", _sample(path).decode(encoding, "ignore"))
    examples = {letter: word for word in words[::-1] for letter in word if not letter.isascii()}
    if not examples:
        return []
    shown = listed(sorted({word[:_LETTERS_SHOWN] for word in examples.values()}), most=6)
    return [
        f"{path.name} is not in UTF-8, so its letters had to be guessed. It was read as "
        f"{encoding}, giving {shown}. If that is wrong, save it as CSV UTF-8 or .xlsx."
    ]


def read_lines(path: Path, encoding: str = "") -> Iterator[str]:
    """Lines with their own endings, in flat memory."""
    name, most = path.name, limits.ROW_CHARACTERS
    try:
        with path.open(encoding=encoding or encoding_of(path), newline="") as file:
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
