"""Each protocol turns one unit and fold into figures, under one or more labels."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from anchormark import AnchormarkError, Scale
from anchormark.marks.agreement import qwk
from benchmarks.accuracy.systems import Problem
from benchmarks.corpora import Unit

DRAWS = 5


@dataclass(frozen=True)
class Trial:
    unit: Unit
    others: list[Unit]
    fold: int
    judged_on: str

    @property
    def rows(self):
        return self.unit.split(self.fold, self.judged_on)

    def random(self, *purpose):
        return np.random.default_rng(
            zlib.crc32(repr((self.unit.name, self.fold, purpose)).encode())
        )

    def texts(self, rows):
        return [self.unit.rows[row]["text"] for row in rows]

    def related(self, names):
        pairs = [(u, u.split(self.fold, self.judged_on)[0]) for u in self.others if u.name in names]
        return [([u.rows[row]["text"] for row in rows], u.values()[rows]) for u, rows in pairs]


def rounded_qwk(truth, estimates, levels):
    """Both are positions on the scale."""
    return float(np.nan_to_num(qwk(truth, np.floor(estimates + 0.5).clip(0, levels - 1))))


def figures(answer, truth, scale):
    """A held essay counts with its rounded estimate, and a refusal as no agreement at all."""
    if answer is None:
        return {"qwk": 0.0, "held": 1.0, "distrusted": 1.0}
    known = ~np.isnan(truth)
    estimates = np.nan_to_num(np.array(answer["estimate"], float), nan=scale.worst)
    truth, marks = (
        scale.value(
            np.floor(scale.position_of_value(values[known]) + 0.5).clip(0, scale.levels - 1)
        )
        for values in (truth, estimates)
    )
    found = {"qwk": np.nan_to_num(qwk(truth, marks))}
    if "range" in answer:
        low, high = np.array(answer["range"], float)[known].T
        held = np.array(answer["held"])[known]
        found |= {
            "covered": np.mean((low <= truth) & (truth <= high)),
            "width": np.nanmean(high - low) / (scale.best - scale.worst),
            "held": held.mean(),
            "distrusted": answer["distrusted"],
        }
        if not held.all():
            found["bias"] = (marks - truth)[~held].mean() / truth.std()
    return {name: float(value) for name, value in found.items()}


def _answers(system, problem):
    try:
        return system(problem)
    except AnchormarkError:
        if len(problem.columns) == 1:
            return dict.fromkeys(problem.columns)
    # One column's refusal must not sink the others.
    halves = np.array_split(list(problem.columns), 2)
    parts = (
        replace(
            problem,
            columns={name: problem.columns[name] for name in half},
            scales={name: problem.scales[name] for name in half},
        )
        for half in (half.tolist() for half in halves)
    )
    return {name: answer for part in parts for name, answer in _answers(system, part).items()}


def drawn(ways, draws=DRAWS, related=None):
    """Mark the rows that each way draws; the other essays on offer are given unmarked."""

    def run(trial, system):
        offered, scored = trial.rows
        values, columns = trial.unit.values(), {}
        sources = trial.related(related(trial.unit.name)) if related else []
        if related and not sources:
            return {}
        for label, way in ways.items():
            for draw in range(draws):
                random = trial.random(label, draw)
                rows, column = way(offered, values, random), np.full(len(values), np.nan)
                column[rows] = values[rows]
                columns[f"{label}#{draw}"] = column[offered]
        scales = dict.fromkeys(columns, trial.unit.scale)
        problem = Problem(trial.texts(offered), columns, scales, trial.texts(scored), sources)
        found = defaultdict(list)
        for name, answer in _answers(system, problem).items():
            found[name.partition("#")[0]].append(figures(answer, values[scored], trial.unit.scale))
        return found

    return run


def a_class(trial, system):
    """Only 30 essays: 10 marked ones from those on offer, and 20 of the scored ones."""
    offered, scored = trial.rows
    values, found = trial.unit.values(), []
    for draw in range(DRAWS):
        random = trial.random("class", draw)
        marked, rest = random.permutation(offered)[:10], random.permutation(scored)[:20]
        problem = Problem(
            trial.texts([*marked, *rest]),
            {"mark": np.concatenate([values[marked], np.full(20, np.nan)])},
            {"mark": trial.unit.scale},
            trial.texts(rest),
        )
        found.append(figures(_answers(system, problem)["mark"], values[rest], trial.unit.scale))
    return {"a class of 30, 10 marked": found}


def traits(names, scale=None):
    """All of a unit's traits at once. Without a scale, each runs over its marks' whole range."""

    def run(trial, system):
        offered, scored = trial.rows
        values = {name: trial.unit.values(name) for name in names}
        values = {name: own for name, own in values.items() if not np.isnan(own).all()}
        scales = {n: scale or Scale(np.nanmin(own), np.nanmax(own)) for n, own in values.items()}
        columns = {name: own[offered] for name, own in values.items()}
        answers = system(
            Problem(trial.texts(offered), columns, scales, trial.texts(scored), [], True)
        )
        each = {name: figures(answers[name], values[name][scored], scales[name]) for name in values}
        found = {"traits": list(each.values())}
        if "score" in each:
            found["traits, without the overall mark"] = [each[n] for n in each if n != "score"]
        return found

    return run


def two_raters(trial):
    first, second = (trial.unit.values(name)[trial.rows[1]] for name in ("rater1", "rater2"))
    return None if np.isnan(first).any() else qwk(first, second)
