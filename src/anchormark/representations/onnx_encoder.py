"""Runs an encoder in int8 with ONNX Runtime.

Dynamic quantisation scales by the whole tensor, so no call ever holds two essays: an essay's
vectors then never depend on its neighbours.
"""

import numpy as np
from numpy.typing import NDArray

from anchormark.representations.encoder_files import prepared_folder
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.onnx_session import open_session
from anchormark.representations.windows import Window, Windows

_KEPT_PER_CALL = 128
_READ_PER_CALL = 512


class OnnxEncoder:
    essays_per_batch = 1

    def __init__(self, spec: EncoderSpec) -> None:
        folder = prepared_folder(spec)
        self._session = open_session(folder / "graph.onnx")
        self.windows = Windows(folder, spec)

    def states(self, windows: list[Window]) -> list[NDArray[np.float32]]:
        calls: list[list[Window]] = []
        kept = read = 0
        for window in windows:
            own = int(window.kept.sum())
            kept, read = kept + own, read + len(window.tokens)
            if not calls or kept > _KEPT_PER_CALL or read > _READ_PER_CALL:
                calls.append([])
                kept, read = own, len(window.tokens)
            calls[-1].append(window)
        return [states for call in calls for states in self._call(call)]

    def _call(self, windows: list[Window]) -> list[NDArray[np.float32]]:
        """One call, in which no window sees another."""
        lengths = [len(window.tokens) for window in windows]
        owner = np.repeat(np.arange(len(windows)), lengths)
        kept = np.flatnonzero(np.concatenate([window.kept for window in windows]))
        feed = {
            "tokens": np.concatenate([window.tokens for window in windows])[None],
            "positions": np.concatenate([np.arange(n) for n in lengths], dtype=np.int64)[None],
            "kept": kept.astype(np.int64),
            "attention_bias": (owner[kept, None] != owner)[None, None] * np.float32(-1e4),
        }
        states = np.hstack([layer[0] for layer in self._session.run(None, feed)])
        return np.split(states, np.flatnonzero(np.diff(owner[kept])) + 1)
