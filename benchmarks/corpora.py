"""The benchmark corpora, as units (a prompt, a language or a whole corpus) with fixed folds."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.scale import Scale

ASAP_SCALES = ("2:12", "1:6", "0:3", "0:3", "0:4", "0:4", "0:30", "0:60")
Row = dict[str, str]


@dataclass(frozen=True)
class Unit:
    name: str
    rows: list[Row]
    scale: Scale
    folds: list[NDArray[np.str_]]
    """For each fold, every row's part: train, dev or test."""

    @property
    def texts(self) -> list[str]:
        return [row["text"] for row in self.rows]

    def values(self, column: str = "score") -> NDArray[np.float64]:
        return np.array([float(row.get(column) or "nan") for row in self.rows])

    def positions(self, column: str = "score") -> NDArray[np.float64]:
        return (self.values(column) - self.scale.worst) / self.scale.step

    def split(self, fold: int, judged_on: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows to learn from and the rows to score. A dev run never touches test."""
        parts = self.folds[fold]
        learnt = (parts == "train") if judged_on == "dev" else (parts != "test")
        return np.flatnonzero(learnt), np.flatnonzero(parts == judged_on)


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def grouped(rows: list[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return dict(groups)


def seeded_folds(count: int) -> list[NDArray[np.str_]]:
    fifth = np.random.default_rng(0).permutation(count) % 5
    return [np.array(["test", "dev", "train", "train", "train"])[(fifth - k) % 5] for k in range(5)]


def asap(data: Path) -> list[Unit]:
    """The eight prompts. Rows also hold the trait marks."""
    parts = {row["essay_id"]: row for row in read_rows(data / "asap/folds.tsv")}
    traits = {row["essay_id"]: row for row in read_rows(data / "asap/traits.tsv")}
    rows = [traits.get(row["essay_id"], {}) | row for row in read_rows(data / "asap/essays.tsv")]
    return [
        Unit(
            prompt,
            group,
            Scale.parse(ASAP_SCALES[int(prompt) - 1]),
            [np.array([parts[row["essay_id"]][f"fold_{k}"] for row in group]) for k in range(5)],
        )
        for prompt, group in sorted(grouped(rows, "prompt").items())
    ]


def ellipse(data: Path) -> list[Unit]:
    train, test = (read_rows(data / f"ellipse/{part}.tsv") for part in ("train", "test"))
    parts = np.where(seeded_folds(len(train))[0] == "dev", "dev", "train")
    fold = np.concatenate([parts, np.full(len(test), "test")])
    return [Unit("ellipse", train + test, Scale.parse("1:5:0.5"), [fold])]


def asap_sas(data: Path) -> list[Unit]:
    return [
        Unit(
            prompt, rows, Scale(0, max(int(row["score"]) for row in rows)), seeded_folds(len(rows))
        )
        for prompt, rows in grouped(read_rows(data / "asap_sas/essays.tsv"), "prompt").items()
    ]


def merlin(data: Path) -> list[Unit]:
    return [
        Unit(language, rows, Scale(1, 5), seeded_folds(len(rows)))
        for language, rows in grouped(read_rows(data / "merlin/essays.tsv"), "language").items()
    ]


def essay_br(data: Path) -> list[Unit]:
    rows = read_rows(data / "essay_br/essays.tsv")
    return [Unit("essay_br", rows, Scale.parse("0:1000:40"), seeded_folds(len(rows)))]


CORPORA = {corpus.__name__: corpus for corpus in (asap, ellipse, asap_sas, merlin, essay_br)}
