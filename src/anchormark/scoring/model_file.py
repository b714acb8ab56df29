"""The model file: a zip of NumPy arrays and one JSON manifest. It holds no code and no text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing
from anchormark.marks.standard import Standard
from anchormark.screening import Screen

FORMAT_VERSION = 1
MOST_BYTES = 4 * 1024**3
_MANIFEST = "anchormark.json"


@dataclass(frozen=True)
class Manifest:
    method: str
    record: dict[str, Any]
    standards: tuple[Standard, ...]
    screens: dict[str, Screen]
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class _Version:
    format_version: int


def write_model(path: Path, manifest: Manifest, arrays: dict[str, NDArray[Any]]) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(_MANIFEST, "w") as entry:
            entry.write(msgspec.json.encode(manifest))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_model(path: Path) -> tuple[Manifest, dict[str, NDArray[Any]]]:
    with refusing_damage(path), zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
            raise AnchormarkError(f"{path} unpacks to over 4 GB, so it is not a model file.")
        manifest = archive.read(_MANIFEST)
        version = msgspec.json.decode(manifest, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise AnchormarkError(
                f"{path} was saved by a newer Anchormark (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade Anchormark to use it."
            )
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name != _MANIFEST
        }
        return msgspec.json.decode(manifest, type=Manifest), arrays


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except AnchormarkError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise AnchormarkError(f"Cannot open {path}: {error.strerror}. Check its name.") from error
    except (
        *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, OSError, EOFError),
        *(LookupError, ValueError, TypeError, RuntimeError, MemoryError),
    ) as error:
        raise AnchormarkError(
            f"{path} is damaged, or is not an Anchormark model. Use another copy, or make it "
            "again with `anchormark fit`."
        ) from error
