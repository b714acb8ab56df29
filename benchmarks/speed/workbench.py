"""Makes tables of real essays, and times commands on them with a cold essay cache."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import psutil

from benchmarks.corpora import asap


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Workbench:
    data: Path
    folder: Path

    @cached_property
    def essays(self):
        """All of ASAP in a seeded order, each with its prompt and its mark on 0:10."""
        essays = [
            (text, unit.name, round(10 * position / (unit.scale.levels - 1)))
            for unit in asap(self.data)
            for text, position in zip(unit.texts, unit.positions(), strict=True)
        ]
        return [essays[row] for row in np.random.default_rng(0).permutation(len(essays))]

    def sample(self, count, prompt=None):
        """Past the corpus's size, essays come round again with a word turned to the end."""
        essays = [essay for essay in self.essays if prompt in (None, essay[1])]
        for number in range(count):
            (text, _, mark), turn = essays[number % len(essays)], number // len(essays)
            words = text.split(" ")
            yield " ".join(words[turn:] + words[:turn]) + f" {turn}" * bool(turn), mark

    def table(self, count, marked, prompt=None):
        path = self.folder / f"{count}-{marked}-{prompt}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text", "mark"])
            for number, (text, mark) in enumerate(self.sample(count, prompt)):
                writer.writerow([number, text, mark if number < marked else ""])
        return path

    def cold(self):
        return os.environ | {"ANCHORMARK_CACHE": tempfile.mkdtemp(dir=self.folder)}

    def python(self, *arguments):
        started, peak = time.perf_counter(), 0
        command = [sys.executable, *map(str, arguments)]
        with psutil.Popen(command, env=self.cold(), stdout=subprocess.DEVNULL) as process:
            while process.status() != psutil.STATUS_ZOMBIE:
                peak = max(peak, process.memory_info().rss)
                time.sleep(min((time.perf_counter() - started) / 100, 0.05))
            seconds = time.perf_counter() - started
            if process.wait():
                raise SystemExit(f"Failed: {command}")
        return Timing(seconds, peak / 1e6)

    def score(self, table, *options):
        return self.python(
            "-m", "anchormark", "score", table, "-o", self.folder / "out.csv", *options
        )

    def model(self, preset, marked=50):
        path = self.folder / f"{preset}-{marked}.anchormark"
        table = self.table(max(marked, 300), marked)
        self.python(
            "-m", "anchormark", "fit", table, "--preset", preset, "--scale", "0:10", "-o", path
        )
        return path
