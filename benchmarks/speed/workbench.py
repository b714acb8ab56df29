"""Makes tables of real essays, and times commands on them."""

import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import psutil

from anchormark.representations.encoder_files import prepared_folder
from anchormark.representations.encoder_spec import encoder_for
from benchmarks.corpora import asap

SCALE = ("--scale", "0:10")


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float | None = None
    megabytes: float | None = None
    printed: str = ""


@dataclass(frozen=True)
class Workbench:
    data: Path
    folder: Path

    @cached_property
    def essays(self):
        """All of ASAP in a seeded order: text, prompt, and the mark and a second one on 0:10."""
        essays = []
        for unit in asap(self.data):
            marks, second = unit.positions(), unit.values("rater2")
            marks, second = 10 * marks / (unit.scale.levels - 1), 10 * second / second.max()
            essays += [
                (text, unit.name, round(mark), round(other))
                for text, mark, other in zip(unit.texts, marks, second, strict=True)
            ]
        return [essays[row] for row in np.random.default_rng(0).permutation(len(essays))]

    def sample(self, count, prompt=None):
        """Past the corpus's size, essays come round again with a word turned to the end."""
        essays = [essay for essay in self.essays if prompt in (None, essay[1])]
        for number in range(count):
            (text, _, *marks), turn = essays[number % len(essays)], number // len(essays)
            words = text.split(" ")
            yield " ".join(words[turn:] + words[:turn]) + f" {turn}" * bool(turn), *marks

    def table(self, count, marked, prompt=None):
        rows = (
            [text, mark if number < marked else ""]
            for number, (text, mark, _) in enumerate(self.sample(count, prompt))
        )
        return self.written(f"{count}-{marked}-{prompt}", ["text", "mark"], rows)

    def written(self, name, headers, rows):
        """A table with an id column before the given ones."""
        path = self.folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", *headers])
            writer.writerows([number, *row] for number, row in enumerate(rows))
        return path

    def cold(self):
        """An environment with an empty essay cache."""
        return os.environ | {"ANCHORMARK_CACHE": tempfile.mkdtemp(dir=self.folder)}

    def python(self, *arguments, environment=None):
        """Times a new process, with a cold essay cache unless it is given an environment."""
        command, log = [sys.executable, *map(str, arguments)], self.folder / "printed"
        started, peak = time.perf_counter(), 0
        with (
            log.open("w") as printed,
            psutil.Popen(command, env=environment or self.cold(), stdout=printed) as process,
        ):
            while process.status() != psutil.STATUS_ZOMBIE:
                peak = max(peak, process.memory_info().rss)
                time.sleep(min((time.perf_counter() - started) / 100, 0.05))
            seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:4])
            if process.wait():
                raise SystemExit(f"Failed: {command}")
        return Timing(seconds, cpu, peak / 1e6, log.read_text())

    def anchormark(self, *arguments, environment=None):
        return self.python("-m", "anchormark", *arguments, environment=environment)

    def score(self, table, *options, environment=None):
        output = self.folder / "out.csv"
        output.unlink(missing_ok=True)  # Or the run would read it, to say what has changed.
        return self.anchormark("score", table, "-o", output, *options, environment=environment)

    def prepare_encoders(self):
        """A download happens once on a machine, so it is not timed."""
        for language in ("en", "de"):
            prepared_folder(encoder_for(language))

    def model(self, preset):
        path = self.folder / f"{preset}.anchormark"
        self.anchormark("fit", self.table(300, 50), "--preset", preset, *SCALE, "-o", path)
        return path


@contextmanager
def served(*options, environment=None):
    """Runs `anchormark serve` on loopback, and gives its address."""
    command = [sys.executable, "-m", "anchormark", "serve", *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+[\w/-]*", server.stdout.readline())[0]
        finally:
            server.terminate()
