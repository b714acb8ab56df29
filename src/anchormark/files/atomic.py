"""Writes a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from anchormark.errors import AnchormarkError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private temporary file that takes `path`'s place only if the block succeeds."""
    target = path.resolve()
    try:
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".anchormark-", suffix=".part")
        os.close(handle)
        try:
            yield Path(name)
            with Path(name).open("rb+") as written:
                os.fsync(written.fileno())
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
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
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def _unwritable(path: Path, cause: str) -> AnchormarkError:
    return AnchormarkError(
        f"Cannot write {path}: {cause}. Choose a file in a folder that exists, that you may "
        "write to and that has room, and close the file in other programs."
    )
