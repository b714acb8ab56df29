"""A device's marks against the built-in int8 runtime's: python -m benchmarks.devices DATA

Without `--device cuda`, a graphics card's PyTorch code runs on the CPU. With it, the whole command
is also timed on both.
"""

import argparse
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

import anchormark
from anchormark.representations import token_states
from anchormark.representations.cache import cached_in
from anchormark.representations.torch_encoder import TorchEncoder
from benchmarks.corpora import asap
from benchmarks.results import figure, table_head, table_row
from benchmarks.speed.workbench import SCALE, Workbench

GIVEN, MARKED, TIMED = 300, 50, 10_000


def compared(unit, device, count, folder):
    """The share of equal marks, the estimates' mean gap in steps, and the device's rate."""
    offered, scored = map(np.random.default_rng(0).permutation, unit.split(0, "test"))
    given, texts = (
        [unit.rows[row]["text"] for row in rows] for rows in (offered[:GIVEN], scored[:count])
    )
    marks = unit.values()[offered[:GIVEN]]
    marks[MARKED:] = np.nan
    anchormark.fit(given, marks, scale=unit.scale).save(folder / "model")
    expected = anchormark.load(folder / "model").score(texts)
    scorer = anchormark.load(folder / "model", device=device)
    with cached_in(folder), patch.object(token_states, "runtime_of", cache(TorchEncoder)):
        scorer.score(given[:1])  # Loads the encoder.
        started = time.perf_counter()
        pairs = list(zip(expected, scorer.score(texts), strict=True))
        rate = len(texts) / (time.perf_counter() - started)
    gaps = [abs(one.estimate - other.estimate) / unit.scale.step for one, other in pairs]
    return np.mean([one.mark == other.mark for one, other in pairs]), np.mean(gaps), rate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--essays", type=int, default=100, help="for each prompt")
    arguments = parser.parse_args()
    print(table_head(["Prompt", "Marks on its scale", "Same mark", "Gap", "Essays a second"]))
    with tempfile.TemporaryDirectory() as folder:
        for unit in asap(arguments.data):
            same, gap, rate = compared(unit, arguments.device, arguments.essays, Path(folder))
            cells = [unit.name, unit.scale.levels, f"{same:.0%}", figure(gap), f"{rate:,.1f}"]
            print(table_row(cells), flush=True)
        if arguments.device != "cpu":
            bench = Workbench(arguments.data, Path(folder))
            for device in ("cpu", arguments.device):
                timing = bench.score(bench.table(TIMED, MARKED), *SCALE, "--device", device)
                print(f"{device}: {TIMED:,} essays in {timing.seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
