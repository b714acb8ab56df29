"""Ready-made scores for the marks to weigh up: the prior's own, and one per related prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.gaussian_process import exact_regression
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.referee.space import Points, Space, linear
from anchormark.methods.referee.styles import Style
from anchormark.representations.features import Features

OVERALL, CONTROL, ACCURACY, COVERAGE = range(4)
"""The last is there only with a mark scheme."""
MOST_RELATED_MARKS = 1500
_MOST_TO_TEACH = 600
_TEACHING_NOISE = 25.0
# Beside a weight of 1 for the main part of a score, with each at a spread of 1.
_WORDING_WEIGHT = 0.6
_IMITATION_IN_OVERALL = 0.35
_IMITATION_IN_ACCURACY = 0.25
_RELATED_NOISE = 8.0
_RELATED_SHARE = 0.4


@dataclass(frozen=True)
class RelatedScore:
    """What one related prompt's marks reward, as weights on any prompt's dense points."""

    surface: Floats
    vectors: Floats
    reliability: float
    """Its leave-one-out correlation with its own marks."""

    @classmethod
    def learn(cls, features: Features, positions: Floats) -> "RelatedScore":
        points = Space.around(features).place(features)
        parts = [points.surface, points.vectors]
        kernel = linear(parts[0], parts[0]) + linear(parts[1], parts[1])
        regression = exact_regression(kernel, _RELATED_NOISE, positions - positions.mean())
        surface, vectors = (regression.weights @ part / max(part.shape[1], 1) for part in parts)
        return cls(surface, vectors, _correlation(regression.held_out, positions))


@dataclass(frozen=True)
class PriorScores:
    directions: Floats
    """One column a score, scaled so that its scores have a spread of 1 on this prompt."""
    shares: Floats
    """How the expected weight on overall quality is shared among the scores."""

    @classmethod
    def on(cls, pool: Points, related: Sequence[RelatedScore], with_scheme: bool) -> "PriorScores":
        own = _prior_directions(pool, pool.surface_width - with_scheme)
        if with_scheme:
            own.append(_direction(pool, np.eye(pool.surface_width)[-1]))
        theirs = [_direction(pool, each.surface, each.vectors) for each in related]
        directions = np.column_stack([*own, *theirs])
        scores = pool.dense @ directions
        overall = scores[:, OVERALL]
        # A related prompt counts as far as its marks can be learnt and resemble quality here.
        credit = np.array(
            [
                max(each.reliability, 0) ** 2 * max(_correlation(score, overall), 0) ** 2
                for each, score in zip(related, scores.T[len(own) :], strict=True)
            ]
        )
        credit = credit / max(credit.sum() / _RELATED_SHARE, 1)
        shares = np.append(np.zeros(len(own)), credit)
        shares[OVERALL] = 1 - credit.sum()
        return cls(directions / np.maximum(scores.std(axis=0), 1e-9), shares)

    @property
    def overall(self) -> Floats:
        return self.directions[:, OVERALL]

    def __call__(self, points: Points) -> Floats:
        return points.dense @ self.directions

    def expected(self, style: Style) -> Floats:
        weights = style.overall * self.shares
        weights[[CONTROL, ACCURACY]] = style.control, style.accuracy
        if style.coverage:
            weights[COVERAGE] = style.coverage
        return weights


def _prior_directions(pool: Points, width: int) -> list[Floats]:
    """Overall quality, control of the language, and freedom from errors.

    The encoder learns to imitate the first two on the prompt's essays, marked or not, and so brings
    in what it sees in such essays and no count measures. For control, the imitation is the better.
    """
    coefficients = np.array(list(prior_coefficients().values()))
    overall, control = (_unit(pool, _direction(pool, own)) for own in coefficients.T)
    after_the_counts = np.eye(2, width, len(coefficients))
    wording, errors = (_direction(pool, column) for column in after_the_counts)
    with_wording = overall + _WORDING_WEIGHT * wording
    if not pool.vectors.size:
        return [with_wording, control, _IMITATION_IN_ACCURACY * overall - errors]
    imitated = _imitation(pool, overall)
    return [
        with_wording + _IMITATION_IN_OVERALL * imitated,
        _imitation(pool, control),
        _IMITATION_IN_ACCURACY * imitated - errors,
    ]


def _imitation(pool: Points, direction: Floats) -> Floats:
    vectors, scores = pool.vectors[:_MOST_TO_TEACH], pool.dense[:_MOST_TO_TEACH] @ direction
    weights = exact_regression(linear(vectors, vectors), _TEACHING_NOISE, scores).weights
    return _unit(pool, _direction(pool, np.empty(0), weights @ vectors))


def _direction(pool: Points, surface: Floats, vectors: Floats | None = None) -> Floats:
    """Weights on the dense points, from those on the first columns of each part."""
    direction = np.zeros(pool.dense.shape[1])
    for start, weights in [(0, surface), (pool.surface_width, vectors)]:
        if weights is not None:
            direction[start : start + len(weights)] = weights
    return direction


def _unit(pool: Points, direction: Floats) -> Floats:
    return direction / max(float((pool.dense @ direction).std()), 1e-9)


def _correlation(first: Floats, second: Floats) -> float:
    spreads = first.std() * second.std()
    return float(np.mean((first - first.mean()) * second) / spreads) if spreads > 0 else 0.0
