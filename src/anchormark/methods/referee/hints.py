"""Ready-made scores for the marks to weigh up: the prior's two, and one per related prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.gaussian_process import exact_posterior
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.referee.space import Points, Space, linear
from anchormark.representations.features import Features

MOST_RELATED_MARKS = 1500
_MOST_TO_TEACH = 600
_TEACHING_NOISE = 25.0
# Beside a weight of 1 for the prior's own score, with each at a spread of 1.
_WORDING_WEIGHT = 0.6
_IMITATION_WEIGHT = 0.4
_RELATED_NOISE = 8.0
_RELATED_SHARE = 0.4


@dataclass(frozen=True)
class Lesson:
    """What one related prompt's marks reward, as weights on any prompt's dense points."""

    direction: Floats
    reliability: float
    """Its leave-one-out correlation with its own marks."""

    @classmethod
    def learn(cls, features: Features, positions: Floats) -> "Lesson":
        points = Space.around(features).place(features)
        parts = [points.surface, points.vectors]
        kernel = linear(parts[0], parts[0]) + linear(parts[1], parts[1])
        posterior = exact_posterior(kernel, _RELATED_NOISE, positions - positions.mean())
        direction = np.concatenate([posterior.weights @ p / max(p.shape[1], 1) for p in parts])
        return cls(direction, _correlation(posterior.held_out, positions))


@dataclass(frozen=True)
class Hints:
    directions: Floats
    """One column a hint, scaled so that its scores have a spread of 1 on this prompt."""
    shares: Floats
    """How the expected weight on overall quality is shared among the hints."""

    @classmethod
    def on(cls, pool: Points, lessons: Sequence[Lesson]) -> "Hints":
        width = pool.dense.shape[1]
        columns = [*_prior_directions(pool), *(each.direction for each in lessons)]
        directions = np.column_stack([np.pad(c, (0, width - len(c))) for c in columns])
        scores = pool.dense @ directions
        # A related prompt counts as far as its marks can be learnt and resemble quality here.
        credit = np.array(
            [
                max(lesson.reliability, 0) ** 2 * max(_correlation(score, scores[:, 0]), 0) ** 2
                for lesson, score in zip(lessons, scores.T[2:], strict=True)
            ]
        )
        credit = credit / max(credit.sum() / _RELATED_SHARE, 1)
        shares = np.concatenate([[1 - credit.sum(), 0], credit])
        return cls(directions / np.maximum(scores.std(axis=0), 1e-9), shares)

    @property
    def overall(self) -> Floats:
        return self.directions[:, 0]

    def scores(self, points: Points) -> Floats:
        return points.dense @ self.directions

    def expected(self, overall: float, control: float) -> Floats:
        weights = overall * self.shares
        weights[1] = control
        return weights


def _prior_directions(pool: Points) -> list[Floats]:
    """Overall quality and control of the language, with what the unmarked essays add to each.

    The encoder learns to imitate both scores, and so brings in what it sees in such essays and
    no count measures, such as grammar. For control, the imitation is better than the original.
    """
    overall, control = np.array([*prior_coefficients().values(), [0, 0]]).T
    overall /= max((pool.surface @ overall).std(), 1e-9)
    with_wording = np.append(overall[:-1], _WORDING_WEIGHT)
    vectors = pool.vectors[:_MOST_TO_TEACH]
    if not vectors.size:
        return [with_wording, control]
    scores = pool.surface[:_MOST_TO_TEACH] @ np.column_stack([overall, control])
    kernel = linear(vectors, vectors) + _TEACHING_NOISE * np.eye(len(vectors))
    seen_overall, seen_control = np.linalg.solve(kernel, scores).T @ vectors / vectors.shape[1]
    seen_overall *= _IMITATION_WEIGHT / max((vectors @ seen_overall).std(), 1e-9)
    return [np.append(with_wording, seen_overall), np.append(0 * control, seen_control)]


def _correlation(first: Floats, second: Floats) -> float:
    spreads = first.std() * second.std()
    return float(np.mean((first - first.mean()) * second) / spreads) if spreads > 0 else 0.0
