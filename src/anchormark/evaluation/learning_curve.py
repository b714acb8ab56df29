"""How agreement grows with the number of marks, and so how many more are worth giving."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.evaluation.figures import Undefined, rounded, trimmed
from anchormark.marks.agreement import LEAST_AGREEMENT, Agreement, qwk
from anchormark.methods.protocol import Model, Task
from anchormark.progress import track

_SIZES = (6, 10, 15, 25, 50, 100, 250, 600)
_MOST_SIZES = 4
_LARGEST_SHARE = 0.7
_FEWEST_TESTED, _MOST_TESTED = 120, 600
# Draws at one size go on until they have used this many essays, shared among the prompts.
_ESSAYS_PER_SIZE = 1000
_FEWEST_PER_PROMPT = 200
_MOST_DRAWS = 10
_WORTHWHILE = 0.01
_FURTHEST = 4
# A curve from few essays is mostly noise, so it is blended with a usual one, which counts for as
# much as this many marks. Its slope, as a multiple of 1 - QWK, lies between ASAP's and ELLIPSE's.
_USUAL_WORTH = 100
_USUAL_SLOPE = 1.5
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Point:
    marks: int
    qwk: float


@dataclass(frozen=True)
class Curve:
    measured: tuple[Point, ...]
    projected: tuple[Point, ...]
    """At twice and four times the marks, if QWK's shortfall goes on falling as 1/√marks."""
    more_marks: int
    """How many more to mark: 0 if they would add little."""
    advice: str


def learning_curves(
    tasks: Sequence[Task],
    scales: Sequence[Scale],
    held_out: Sequence[Floats],
    learnt_share: float,
    prompts: int,
    train: Callable[[Sequence[Task]], Model],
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
            curves.append(_curve(points, count, whole.high))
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
    return replace(task, texts=texts, positions=positions, judgements=(), dev=None)


def _curve(measured: list[Point], have: int, best_case: float) -> Curve:
    """`best_case` is the top of the last point's confidence interval."""
    last = measured[-1]
    gaps = np.array([point.marks**-0.5 - last.marks**-0.5 for point in measured])
    losses = np.array([last.qwk - point.qwk for point in measured])
    # Points with more marks are the steadier, and the nearer to what is being projected.
    weights = np.array([point.marks for point in measured])
    slope = float(np.clip(weights @ (gaps * losses) / (weights @ gaps**2), 0, None))
    usual = _USUAL_SLOPE * (1 - last.qwk)
    slope = (have * slope + _USUAL_WORTH * usual) / (have + _USUAL_WORTH)
    slope = min(slope, (1 - last.qwk) * math.sqrt(last.marks))

    def at(marks: int) -> Point:
        return Point(marks, last.qwk + slope * (last.marks**-0.5 - marks**-0.5))

    doubled, furthest = at(2 * have), at(_FURTHEST * have)
    gain = doubled.qwk - last.qwk
    if last.qwk < LEAST_AGREEMENT <= furthest.qwk:
        counts = range(have + 5, _FURTHEST * have + 5, 5)
        more = next(marks for marks in counts if at(marks).qwk >= LEAST_AGREEMENT) - have
        advice = f"About {more:,} more marks should bring QWK to {LEAST_AGREEMENT:.2f}."
    else:
        more = have if gain >= _WORTHWHILE else 0
        advice = (
            f"Another {have:,} marks should add about {gain:.2f} to QWK."
            if more
            else f"More marks would add little: under {_WORTHWHILE} to QWK for another {have:,}."
        )
        if best_case + furthest.qwk - last.qwk < LEAST_AGREEMENT:
            advice += f" Even {furthest.marks:,} are unlikely to reach {LEAST_AGREEMENT:.2f}."
    if have < _USUAL_WORTH:
        advice += f" With only {have}, the QWK itself is uncertain, and more would pin it down."
    return Curve(tuple(measured), (doubled, furthest), more, advice)
