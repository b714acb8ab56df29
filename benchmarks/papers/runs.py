"""ASAP as the methods' tasks, and the folder of finished runs that makes commands resumable."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Text
from anchormark.methods.protocol import Model, Task
from benchmarks.corpora import Unit, asap
from benchmarks.results import SUFFIX, remembered

Rows = NDArray[np.intp]
_TASK_AND_PASSAGE = re.compile(r"^(?:Prompt|Source Essay)\n(.*?)^Rubric Guidelines", re.S | re.M)


@dataclass(frozen=True)
class Prompt:
    unit: Unit
    text: str

    @cached_property
    def essays(self) -> list[str]:
        return [Text.of(text) for text in self.unit.texts]

    def rows(self, fold: int, *parts: str) -> Rows:
        return np.flatnonzero(np.isin(self.unit.folds[fold], parts))

    def task(self, rows: Rows | None = None, dev: Rows | None = None) -> Task:
        """These essays, or all, with their marks. A network stops on those in `dev`."""
        rows = np.arange(len(self.essays)) if rows is None else rows
        return Task(
            [self.essays[row] for row in rows],
            self.unit.positions()[rows],
            self.unit.scale.levels,
            self.unit.name,
            self.text,
            dev=None if dev is None else np.isin(rows, dev),
        )

    def scored(self, model: Model, rows: Rows, task: int = 0) -> dict:
        estimates = model.estimate([self.essays[row] for row in rows], task)
        return {
            "human": self.unit.positions()[rows].tolist(),
            "model": [self.unit.scale.nearest(estimate) for estimate in estimates],
        }


def asap_prompts(data: Path) -> dict[str, Prompt]:
    prompts = {}
    for unit in asap(data):
        sheet = (data / f"asap/prompts/{unit.name}.txt").read_text(encoding="utf-8")
        prompts[unit.name] = Prompt(unit, Text.of(_TASK_AND_PASSAGE.search(sheet)[1]))
    return prompts


@dataclass(frozen=True)
class Runs:
    folder: Path
    device: str = "cpu"

    def ensure(self, name: str, run: Callable[[], dict]) -> None:
        """Do a run unless its result is there already."""

        def timed() -> dict:
            start = time.process_time()
            result = run() | {"cpu_seconds": time.process_time() - start}
            print(f"{name}: {result['cpu_seconds']:.0f} s", flush=True)
            return result

        remembered(self.folder / f"{name}.json", timed)

    def results(self, pattern: str) -> list[dict]:
        paths = sorted(self.folder.glob(pattern + SUFFIX))
        return [json.loads(path.read_text()) for path in paths]
