"""Which essays to mark next, and whether marking more will help.

Two aims are joined. The marked essays should stay spread over the class's estimates as a fair
sample would be, since the marks' mean and spread set the model's. Among essays at much the same
place, the one whose mark would say most about the others is taken.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection as Ids
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.scale import tidy_mark
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.marks.result import Result
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised
from anchormark.scoring.choices import Choices
from anchormark.scoring.learning import learn
from anchormark.scoring.scorer import Scorer

MOST_SUGGESTED = 1000
_MOST_CANDIDATES = 5000
_RIVALS = 8
# This holds an essay because no marks are near it, so it is just what should be suggested.
_WANTING_MARKS = "beyond-marks"
_FURTHEST = 3.5
# Beside a variance of 1 for the class's level and 1 for all the measurements together.
_SLOPE_VARIANCE = 0.3
_NOISE_VARIANCE = 1.5


@dataclass(frozen=True)
class Candidates:
    """One prompt's essays that can be marked, from the weakest estimate to the strongest."""

    ids: Sequence[str]
    design: Floats
    """Each essay's row in a linear model of the marks, with weights drawn from N(0, I)."""

    @classmethod
    def ranked(cls, ids: Sequence[str], estimates: Floats, measurements: Floats) -> "Candidates":
        order = np.argsort(estimates, kind="stable")
        quality, measured = _standardised(estimates[order]), _standardised(measurements[order])
        rest = measured - np.outer(quality, quality @ measured / len(quality))
        design = np.column_stack(
            [np.ones(len(order)), quality * _SLOPE_VARIANCE**0.5, rest / rest.shape[1] ** 0.5]
        )
        return cls([ids[row] for row in order], design)

    @classmethod
    def among(
        cls, essays: Sequence[Essay], results: Sequence[Result], scorer: Scorer
    ) -> "Candidates":
        """Leaves out essays held for a fault of their own: their marks would teach little."""
        usable = [pair for pair in zip(essays, results, strict=True) if has_a_place(pair[1])]
        if not usable:
            return cls([], np.empty((0, 1)))
        # The hash breaks ties, so that the file's order has no say.
        usable.sort(key=lambda pair: _digest(pair[0]))
        marked = [pair for pair in usable if pair[1].source == "marker"][:_MOST_CANDIDATES]
        others = [pair for pair in usable if pair[1].source != "marker"][:_MOST_CANDIDATES]
        essays, results = zip(*marked, *others, strict=True)
        language = scorer.screens[scorer.prompt_of(essays[0])].language
        measured = surface_features(Tokenised.of([e.cleaned for e in essays]), language)
        return cls.ranked(
            [essay.id for essay in essays],
            np.array([result.estimate for result in results]),
            np.column_stack(list(measured.values())),
        )

    def to_mark(self, count: int, marked: Ids[str], passed_over: Ids[str] = ()) -> list[str]:
        """The next `count`, or as many as are left. The first few are always the best few."""
        size, design = len(self.ids), self.design
        taken = np.array([id in marked for id in self.ids], bool)
        free = ~taken & np.array([id not in passed_over for id in self.ids], bool)
        everyone = design.T @ design
        precision = np.eye(design.shape[1]) + design[taken].T @ design[taken] / _NOISE_VARIANCE
        chosen = []
        for _ in range(min(count, int(free.sum()))):
            rows = np.flatnonzero(free)
            distances = np.abs(rows - _emptiest_rank(taken))
            rivals = rows[np.argsort(distances, kind="stable")[: min(_RIVALS, -(-size // 8))]]
            # How far each one's mark would cut the summed variance of everyone's estimate.
            solved = np.linalg.solve(precision, design[rivals].T).T
            own = np.sum(solved * design[rivals], axis=1) + _NOISE_VARIANCE
            best = rivals[np.argmax(np.sum(solved @ everyone * solved, axis=1) / own)]
            taken[best], free[best] = True, False
            precision += np.outer(design[best], design[best]) / _NOISE_VARIANCE
            chosen.append(self.ids[best])
        return chosen


def suggest(collection: Collection, scorer: Scorer, count: int) -> dict[str, list[str]]:
    """For each prompt, the ids of the essays to mark next."""
    results = next(iter(scorer.mark(collection).values()))
    by_prompt = defaultdict(list)
    for essay, result in zip(collection.essays, results, strict=True):
        by_prompt[scorer.prompt_of(essay)].append((essay, result))
    suggested = {}
    for prompt, pairs in sorted(by_prompt.items()):
        essays, own = zip(*pairs, strict=True)
        done = marked_ids(essays, collection.mark_columns)
        suggested[prompt] = Candidates.among(essays, own, scorer).to_mark(count, done)
    return suggested


def marked_ids(essays: Sequence[Essay], traits: Sequence[str]) -> set[str]:
    """Those marked on the trait that has the fewest marks, which most needs more."""
    marked = ({e.id for e in essays if tidy_mark(e.marks.get(trait))} for trait in traits)
    return min(marked, key=len, default=set())


def learn_so_far(collection: Collection, choices: Choices) -> Scorer:
    """Like `learn`, but marks that are still too few, or all alike, are set aside, not refused."""
    given = defaultdict(list)
    for essay in collection.essays:
        for trait, mark in essay.marks.items():
            if (mark := tidy_mark(mark)) and essay.text.strip():
                given[essay.prompt, trait].append(mark)
    enough = {key for key, own in given.items() if len(own) >= FEWEST_MARKS and len(set(own)) > 1}

    def usable(essay: Essay) -> Essay:
        marks = {t: mark for t, mark in essay.marks.items() if (essay.prompt, t) in enough}
        # A copy would have to be cleaned again.
        return essay if marks == essay.marks else replace(essay, marks=marks)

    return learn(replace(collection, essays=tuple(map(usable, collection.essays))), choices)


def has_a_place(result: Result) -> bool:
    """In the class's order. An essay that is held for a fault of its own has none."""
    faults = (f for f in result.flags if f.holds and not f.shared and f.code != _WANTING_MARKS)
    return result.estimate is not None and not any(faults)


def _digest(essay: Essay) -> bytes:
    return hashlib.sha256(f"{essay.text}\0{essay.id}".encode(errors="replace")).digest()


def _standardised(values: Floats) -> Floats:
    scores: Floats = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
    return scores.clip(-_FURTHEST, _FURTHEST)


def _emptiest_rank(taken: NDArray[np.bool_]) -> int:
    """The rank that, added to those taken, brings their distribution nearest to the uniform.

    Nearness is the Cramér–von Mises distance, and this is its greedy minimiser.
    """
    size = len(taken)
    wanted = (taken.sum() + 1) * (np.arange(size) + 0.5) / size
    return int(np.argmin(np.cumsum(wanted - np.cumsum(taken) - 0.5)))
