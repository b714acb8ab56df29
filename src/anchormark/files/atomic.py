"""Writes a file whole or not at all."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from anchormark.errors import AnchormarkError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private temporary file that takes `path`'s place only if the block succeeds."""
    target = path.resolve()
    try:
        draft = _draft_beside(target)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def check_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or is one of the inputs."""
    target = path.resolve()
    if target.exists():
        if any(given and given.exists() and target.samefile(given) for given in inputs):
            raise AnchormarkError(f"{path} is also an input. Give the output another name.")
        if not target.is_file():
            raise _unwritable(path, "it is not an ordinary file")
        if not os.access(target, os.W_OK):
            raise _unwritable(path, "it is read-only")
    try:
        _draft_beside(target).unlink()
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def _draft_beside(target: Path) -> Path:
    """Not by `tempfile`: on Windows it tries two billion names in a folder that is closed to it."""
    draft = target.with_name(f".anchormark-{secrets.token_hex(8)}.part")
    draft.touch(0o600, exist_ok=False)
    return draft


def _unwritable(path: Path, cause: str) -> AnchormarkError:
    return AnchormarkError(
        f"Cannot write {path}: {cause}. Choose a file in a folder that exists, that you may "
        "write to and that has room, and close the file in other programs."
    )
