"""ONNX Runtime, set to do the same arithmetic on every CPU."""

from pathlib import Path
from typing import Any


def open_session(graph: Path) -> Any:
    """A session that uses one core for each thread that calls it."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the environment.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every length of text.
    # On Arm, KleidiAI's kernels would quantise each row by itself, and so give other marks.
    options.add_session_config_entry("mlas.disable_kleidiai", "1")
    return onnxruntime.InferenceSession(
        str(graph),
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is several times slower on a CPU than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
