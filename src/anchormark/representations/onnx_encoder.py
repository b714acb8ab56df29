"""Runs an encoder in int8 with ONNX Runtime, one essay to a core.

Dynamic quantisation scales by the whole tensor, so no call ever holds two essays: an essay's
vectors then never depend on its neighbours.
"""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from anchormark.representations.encoder_files import prepared_folder
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.windows import Window, Windows

_KEPT_PER_CALL = 128
_READ_PER_CALL = 512


def usable_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class OnnxEncoder:
    def __init__(self, spec: EncoderSpec) -> None:
        folder = prepared_folder(spec)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / "graph.onnx"),
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel is several times slower on a CPU than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._windows = Windows(folder, spec)

    def encode(self, essays: Iterable[Sequence[str]]) -> Generator[NDArray[np.float16], None, None]:
        pool = ThreadPoolExecutor(usable_cores())
        try:
            yield from pool.map(self._means, essays)
        finally:
            pool.shutdown(cancel_futures=True)

    def _means(self, pieces: Sequence[str]) -> NDArray[np.float16]:
        windowed = [self._windows.of(piece) for piece in pieces]
        calls: list[list[Window]] = [[]]
        for window in (window for windows in windowed for window in windows):
            fuller = [*calls[-1], window]
            read = sum(len(each.tokens) for each in fuller)
            if calls[-1] and (_kept(fuller) > _KEPT_PER_CALL or read > _READ_PER_CALL):
                calls.append([])
            calls[-1].append(window)
        sums = (total for call in calls for total in self._sums(call))
        means = [sum(next(sums) for _ in windows) / _kept(windows) for windows in windowed]
        return np.array(means, dtype=np.float16)

    def _sums(self, windows: list[Window]) -> NDArray[np.float32]:
        """Each window's summed token vectors, from one call in which none sees another."""
        lengths = [len(window.tokens) for window in windows]
        owner = np.repeat(np.arange(len(windows)), lengths)
        kept = np.flatnonzero(np.concatenate([window.kept for window in windows]))
        members = (owner[kept] == np.arange(len(windows))[:, None]).astype(np.float32)
        counts: NDArray[np.float32] = members.sum(axis=1, keepdims=True)
        feed = {
            "tokens": np.concatenate([window.tokens for window in windows])[None],
            "positions": np.concatenate([np.arange(n) for n in lengths], dtype=np.int64)[None],
            "kept": kept.astype(np.int64),
            "attention_bias": (owner[kept, None] != owner)[None, None] * np.float32(-1e4),
            "pooling": members / counts,
        }
        means: NDArray[np.float32] = np.hstack([each[0] for each in self._session.run(None, feed)])
        return means * counts


def _kept(windows: list[Window]) -> int:
    return sum(int(window.kept.sum()) for window in windows)
