"""From a model file to a scorer."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import BinaryIO

import msgspec

from anchormark.marks.standard import Standard
from anchormark.methods.protocol import Settings, State
from anchormark.methods.registry import method_named
from anchormark.scoring.scorer import Scorer
from anchormark.screening import Screen
from anchormark.storage.model_file import read_model, refusing_damage


def load(
    path: str | PathLike[str], *, device: str = "cpu", options: Mapping[str, object] | None = None
) -> Scorer:
    """Open a saved model. `options` supplies what no file holds, such as your own backbone."""
    return scorer_in(Path(path), fspath(path), Settings(device=device, options=options or {}))


def scorer_in(file: Path | BinaryIO, name: str, settings: Settings) -> Scorer:
    manifest, arrays = read_model(file, name)
    with refusing_damage(name):
        return Scorer(
            manifest.method,
            method_named(manifest.method).restore(State(manifest.record, arrays), settings),
            msgspec.convert(msgspec.to_builtins(manifest.standards), tuple[Standard, ...]),
            {prompt: Screen.from_record(own) for prompt, own in manifest.screens.items()},
            manifest.shifts,
        )
