"""Runs a pretrained encoder in int8 over whole essays, on all cores, through the cache.

Dynamic quantisation scales by the whole tensor, so no call ever holds two essays: an essay's
vectors then never depend on its neighbours.
"""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache as remembered
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from anchormark.progress import track
from anchormark.representations import cache
from anchormark.representations.encoder_files import GRAPH_VERSION, prepared_folder
from anchormark.representations.encoder_spec import EncoderSpec

Vectors = NDArray[np.float16]
_ENTRIES_PER_SAVE = 64
_TOKENS_PER_CALL = 128


class _Encoder:
    def __init__(self, spec: EncoderSpec) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        folder = prepared_folder(spec)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            str(folder / "graph.onnx"),
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel is four times slower on a CPU than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # An essay's own "<s>" is only text.
        self.opening, self.closing = self.tokenizer.encode("").ids
        self.room = spec.window - 2

    def windows(self, text: str) -> list[list[int]]:
        """The whole text in windows of near-equal length, each between the special tokens."""
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        parts = np.array_split(np.array(ids, dtype=int), max(1, -(-len(ids) // self.room)))
        return [[self.opening, *part.tolist(), self.closing] for part in parts]

    def read(self, windows: list[list[int]]) -> list[NDArray[np.float32]]:
        """Each window's summed token vectors, from one call in which none sees another."""
        lengths = [len(window) for window in windows]
        owner = np.repeat(np.arange(len(windows)), lengths)
        feed = {
            "tokens": np.concatenate(windows, dtype=np.int64)[None],
            "positions": np.concatenate([np.arange(n) for n in lengths], dtype=np.int64)[None],
            "attention_bias": (owner[:, None] != owner)[None, None] * np.float32(-1e4),
        }
        outputs = self.session.run(None, feed)
        return [
            np.concatenate([output[0, end - length : end].sum(axis=0) for output in outputs])
            for length, end in zip(lengths, accumulate(lengths), strict=True)
        ]

    def means(self, pieces: Sequence[str]) -> Vectors:
        """The mean token vector of each piece of one essay."""
        windowed = [self.windows(piece) for piece in pieces]
        calls: list[list[list[int]]] = [[]]
        for window in (window for windows in windowed for window in windows):
            if calls[-1] and sum(map(len, calls[-1])) + len(window) > _TOKENS_PER_CALL:
                calls.append([])
            calls[-1].append(window)
        sums = (total for call in calls for total in self.read(call))
        means = [sum(next(sums) for _ in windows) / sum(map(len, windows)) for windows in windowed]
        return np.array(means, dtype=np.float16)


_encoder = remembered(_Encoder)


def usable_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def piece_vectors(essays: Sequence[Sequence[str]], spec: EncoderSpec) -> list[Vectors]:
    """For each essay, given as one or more pieces such as sentences, a vector per piece."""
    # Each layer has its own entry, so that a deep reading also serves a shallow one.
    recipes = [
        repr((GRAPH_VERSION, spec.repository, spec.revision, layer, spec.window))
        for layer in spec.layers
    ]
    texts = (json.dumps(list(pieces)) for pieces in essays)
    keys = [tuple(cache.key_of(recipe, text) for recipe in recipes) for text in texts]
    found = cache.fetch([key for essay_keys in keys for key in essay_keys])
    missing = {
        essay_keys: pieces
        for essay_keys, pieces in zip(keys, essays, strict=True)
        if not all(key in found for key in essay_keys)
    }
    if missing:
        found |= _encode_and_store(missing, spec)
    return [
        np.hstack([np.frombuffer(found[key], np.float16).reshape(len(pieces), -1) for key in own])
        for own, pieces in zip(keys, essays, strict=True)
    ]


def _encode_and_store(
    essays: Mapping[tuple[bytes, ...], Sequence[str]], spec: EncoderSpec
) -> dict[bytes, bytes]:
    entries: dict[bytes, bytes] = {}
    unsaved: dict[bytes, bytes] = {}
    pool = ThreadPoolExecutor(usable_cores())
    try:
        encoded = pool.map(_encoder(spec).means, essays.values())
        for keys, vectors in zip(essays, track(encoded, "Reading", len(essays)), strict=True):
            for key, layer in zip(keys, np.hsplit(vectors, len(keys)), strict=True):
                entries[key] = unsaved[key] = layer.tobytes()
            if len(unsaved) >= _ENTRIES_PER_SAVE:
                cache.store(unsaved)
                unsaved = {}
    finally:
        pool.shutdown(cancel_futures=True)
        cache.store(unsaved)
    return entries


def essay_vectors(texts: Sequence[str], spec: EncoderSpec) -> Vectors:
    return np.concatenate(piece_vectors([[text] for text in texts], spec))
