"""The model file: a zip of NumPy arrays and one JSON manifest. It holds no code and no essay.

The classes here are its schema, and owe nothing to those that use it at run time. Every field that
format 1 lacks has a default.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing

FORMAT_VERSION = 2
MOST_BYTES = 4 * 1024**3
_MANIFEST = "anchormark.json"
Arrays = dict[str, NDArray[Any]]


class Scale(Struct):
    worst: float
    best: float
    step: float
    labels: tuple[str, ...]
    inferred: bool


class Anchor(Struct):
    id: str
    position: float
    estimate: float
    held_out: float | None
    stray: bool = False


class Agreement(Struct):
    qwk: float
    low: float
    high: float
    essays: int
    checked_by: str


class Trend(Struct):
    measure: str
    weight: float
    slope: float
    intercept: float
    least: float
    most: float
    spread: float
    medians: tuple[tuple[float, float], ...] = ()


class ByLength(Struct):
    slope: float
    intercept: float
    scatter: float


class Standard(Struct):
    prompt: str
    trait: str
    scale: Scale | None
    anchors: tuple[Anchor, ...]
    agreement: Agreement | None
    error: float
    reach: float
    trends: tuple[Trend, ...]
    marked_slice: str | None
    on_a_larger_scale: tuple[str, ...] = ()
    judged_gaps: tuple[float, ...] = ()
    by_length: ByLength | None = None


class Manifest(Struct):
    format_version: int
    method: str
    record: dict[str, Any]
    """The method's whole recipe and its small parameters, in its own schema."""
    standards: tuple[Standard, ...]
    screens: dict[str, dict[str, Any]]
    """By prompt, in the screen's own schema."""
    shifts: tuple[float, ...] = ()
    """For each standard, steps to add to the method's estimates."""


class _Version(Struct):
    format_version: int


def write_model(path: Path, manifest: Manifest, arrays: Arrays) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(_MANIFEST, "w") as entry:
            entry.write(msgspec.json.encode(manifest))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_model(file: Path | BinaryIO, name: str) -> tuple[Manifest, Arrays]:
    with refusing_damage(name), zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
            raise AnchormarkError(f"{name} unpacks to over 4 GB, so it is not a model file.")
        manifest = archive.read(_MANIFEST)
        version = msgspec.json.decode(manifest, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise AnchormarkError(
                f"{name} was saved by a newer Anchormark (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade Anchormark to use it."
            )
        arrays = {
            entry.removesuffix(".npy"): np.load(io.BytesIO(archive.read(entry)), allow_pickle=False)
            for entry in archive.namelist()
            if entry != _MANIFEST
        }
        return msgspec.json.decode(manifest, type=Manifest), arrays


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except AnchormarkError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise AnchormarkError(f"Cannot open {name}: {error.strerror}. Check its name.") from error
    except (
        *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, OSError, EOFError),
        *(LookupError, ValueError, TypeError, RuntimeError, MemoryError),
    ) as error:
        raise AnchormarkError(
            f"{name} is damaged, or is not an Anchormark model. Use another copy, or make it again."
        ) from error
