"""Essays as a pretrained encoder's mean token vectors, through the cache."""

import json
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cache as remembered
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from anchormark.progress import track
from anchormark.pytorch import require_torch
from anchormark.representations import cache
from anchormark.representations.encoder_spec import EncoderSpec

Vectors = NDArray[np.float16]
_ENTRIES_PER_SAVE = 64
_INT8_VERSION = 1
"""Part of each cache key: raise it if the built-in runtime's arithmetic changes."""


class _Runtime(Protocol):
    def encode(self, essays: Iterable[Sequence[str]]) -> Generator[Vectors, None, None]: ...


@remembered
def _runtime(spec: EncoderSpec, device: str) -> _Runtime:
    if spec.int8 and device == "cpu":
        from anchormark.representations.onnx_encoder import OnnxEncoder

        return OnnxEncoder(spec)
    require_torch(f"The encoder {spec.repository} on {device}", "transformers")
    from anchormark.representations.torch_encoder import TorchEncoder

    return TorchEncoder(spec, device)


def piece_vectors(
    essays: Sequence[Sequence[str]], spec: EncoderSpec, device: str = "cpu"
) -> list[Vectors]:
    """For each essay, given as one or more pieces such as sentences, a vector per piece."""
    arithmetic = _INT8_VERSION if spec.int8 and device == "cpu" else device.partition(":")[0]
    recipe = (arithmetic, spec.repository, spec.revision, *spec.layers, spec.window)
    named = repr(recipe) + " first uses" * spec.first_uses + " early" * spec.pools_early
    keys = [cache.key_of(named, json.dumps(list(pieces))) for pieces in essays]
    found = cache.fetch(keys)
    missing = {key: pieces for key, pieces in zip(keys, essays, strict=True) if key not in found}
    if missing:
        found |= _encode_and_store(missing, _runtime(spec, device))
    return [
        np.frombuffer(found[key], np.float16).reshape(len(pieces), -1)
        for key, pieces in zip(keys, essays, strict=True)
    ]


def _encode_and_store(
    essays: Mapping[bytes, Sequence[str]], runtime: _Runtime
) -> dict[bytes, bytes]:
    entries: dict[bytes, bytes] = {}
    unsaved: dict[bytes, bytes] = {}
    try:
        with closing(runtime.encode(essays.values())) as encoded:
            for key, vectors in zip(essays, track(encoded, "Reading", len(essays)), strict=True):
                entries[key] = unsaved[key] = vectors.tobytes()
                if len(unsaved) >= _ENTRIES_PER_SAVE:
                    cache.store(unsaved)
                    unsaved = {}
    finally:
        cache.store(unsaved)
    return entries


def essay_vectors(texts: Sequence[str], spec: EncoderSpec, device: str = "cpu") -> Vectors:
    return np.concatenate(piece_vectors([[text] for text in texts], spec, device))
