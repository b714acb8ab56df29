"""How agreement grows with the number of marks."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.evaluation.figures import Undefined, rounded, trimmed
from anchormark.marks.agreement import Agreement, qwk
from anchormark.methods.held_out import Train
from anchormark.methods.protocol import Task
from anchormark.progress import track

_SIZES = (6, 10, 15, 25, 50, 100, 250, 600)
_MOST_SIZES = 4
_LARGEST_SHARE = 0.7
_FEWEST_TESTED, _MOST_TESTED = 120, 600
# Draws at one size go on until they have used this many essays, shared among the prompts.
_ESSAYS_PER_SIZE = 1000
_FEWEST_PER_PROMPT = 200
_MOST_DRAWS = 10
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Point:
    marks: int
    qwk: float


@dataclass(frozen=True)
class Curve:
    method: str
    measured: tuple[Point, ...]


def learning_curves(
    method: str,
    tasks: Sequence[Task],
    scales: Sequence[Scale],
    held_out: Sequence[Floats],
    learnt_share: float,
    prompts: int,
    train: Train,
) -> list[Curve | Undefined]:
    """Curves for one prompt's traits. Each `held_out` came from `learnt_share` of the marks."""
    marked = np.unique(np.concatenate([task.marked for task in tasks]))
    tested: list[dict[int, list[Floats]]] = [defaultdict(list) for _ in tasks]
    for learnt, test in track(list(_draws(marked, prompts)), "Learning curve", unit="fit"):
        smaller = [_part(task, learnt, test) for task in tasks]
        if any(
            len(set(task.positions[task.marked])) < 2 or len(task.marked) < 5 for task in smaller
        ):
            continue
        model = train(smaller)
        for index, task in enumerate(tasks):
            estimates = model.estimate([task.texts[row] for row in test], index)
            columns = np.array([task.positions[test], estimates, held_out[index][test]])
            tested[index][len(learnt)].append(columns[:, ~np.isnan(columns[0])])
    curves: list[Curve | Undefined] = []
    for task, scale, estimates, by_size in zip(tasks, scales, held_out, tested, strict=True):
        count = len(task.marked)
        whole = Agreement.between(
            task.positions[task.marked], rounded(estimates[task.marked], scale), ""
        )
        points = []
        for size, draws in by_size.items():
            marks, with_few, with_all = np.hstack(draws)
            # Only the loss on the same essays is kept, so an easy or hard sample cancels out.
            # Rounding would only add noise to it.
            loss = qwk(marks, trimmed(with_all, scale)) - qwk(marks, trimmed(with_few, scale))
            if whole and not math.isnan(loss):
                points.append(Point(round(size * count / len(marked)), min(whole.qwk - loss, 1.0)))
        if whole and len(points) > 1:
            points.append(Point(round(count * learnt_share), whole.qwk))
            curves.append(Curve(method, tuple(points)))
        else:
            curves.append(Undefined("it needs at least 15 marked essays, whose marks differ"))
    return curves


def _draws(marked: Rows, prompts: int) -> Iterator[tuple[Rows, Rows]]:
    random = np.random.default_rng(0)
    sizes = [size for size in _SIZES if size <= _LARGEST_SHARE * len(marked)]
    essays = max(_ESSAYS_PER_SIZE / prompts, _FEWEST_PER_PROMPT)
    for size in sizes if len(sizes) <= _MOST_SIZES else sorted(sizes[::-2]):
        tested = min(len(marked) - size, max(size, _FEWEST_TESTED), _MOST_TESTED)
        for _ in range(min(math.ceil(essays / (size + tested)), _MOST_DRAWS)):
            rows = random.permutation(marked)
            yield rows[:size], rows[size : size + tested]


def _part(task: Task, learnt: Rows, test: Rows) -> Task:
    positions = np.concatenate([task.positions[learnt], np.full(len(test), np.nan)])
    texts = [task.texts[row] for row in (*learnt, *test)]
    return replace(task, texts=texts, positions=positions, judgements=(), ratings=(), dev=None)
