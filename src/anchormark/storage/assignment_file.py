"""An assignment as one JSON file, to pass to a colleague or to keep. It is data alone."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from anchormark.errors import AnchormarkError
from anchormark.files import limits
from anchormark.files.atomic import replacing

SUFFIX = ".assignment"
FORMAT_VERSION = 1
MOST_BYTES = 500 * limits.MEGABYTE
_NOTICE = (
    "This is an Anchormark assignment. It holds students' work, names and marks, so keep it and "
    "send it as you would those."
)


class _Version(Struct):
    anchormark_assignment: int


class Contents(Struct):
    notice: str
    anchormark_assignment: int
    """The format's version."""
    marker: str
    """Whose share it is. Blank for the whole assignment."""
    steps: list[Any]
    """As in a workspace's journal."""


def write_steps(path: Path, steps: list[Any], marker: str) -> None:
    contents = msgspec.structs.asdict(Contents(_NOTICE, FORMAT_VERSION, marker, steps))
    with replacing(path) as draft:
        # Unlike msgspec's own encoder, `json` takes the lone surrogates that an essay may hold.
        draft.write_text(json.dumps(contents), encoding="ascii")


def read_steps(path: Path) -> Contents:
    try:
        limits.check_size(path.name, path.stat().st_size, MOST_BYTES)
        found = json.loads(path.read_bytes())
        if (version := msgspec.convert(found, _Version).anchormark_assignment) > FORMAT_VERSION:
            raise AnchormarkError(
                f"{path.name} was saved by a newer Anchormark (format {version}; this one reads up "
                f"to {FORMAT_VERSION}). Upgrade Anchormark to open it."
            )
        return msgspec.convert(found, Contents)
    except AnchormarkError:
        raise
    except OSError as error:
        raise AnchormarkError(f"Cannot open {path}: {error.strerror}. Check its name.") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> AnchormarkError:
    return AnchormarkError(
        f"{path.name} is damaged, or is not an Anchormark assignment. Save it again."
    )
