"""Ready-made scores for the marks to weigh up: the prior's two, and one per related prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.gaussian_process import exact_regression
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.referee.space import Points, Space, linear
from anchormark.methods.referee.styles import Style
from anchormark.representations.features import Features

MOST_RELATED_MARKS = 1500
_MOST_TO_TEACH = 600
_TEACHING_NOISE = 25.0
# Beside a weight of 1 for the prior's own score, with each at a spread of 1.
_WORDING_WEIGHT = 0.6
_RELATED_NOISE = 8.0
_RELATED_SHARE = 0.4


@dataclass(frozen=True)
class RelatedScore:
    """What one related prompt's marks reward, as weights on any prompt's dense points."""

    direction: Floats
    reliability: float
    """Its leave-one-out correlation with its own marks."""

    @classmethod
    def learn(cls, features: Features, positions: Floats) -> "RelatedScore":
        points = Space.around(features).place(features)
        parts = [points.surface, points.vectors]
        kernel = linear(parts[0], parts[0]) + linear(parts[1], parts[1])
        regression = exact_regression(kernel, _RELATED_NOISE, positions - positions.mean())
        direction = np.concatenate([regression.weights @ p / max(p.shape[1], 1) for p in parts])
        return cls(direction, _correlation(regression.held_out, positions))


@dataclass(frozen=True)
class PriorScores:
    directions: Floats
    """One column a score, scaled so that its scores have a spread of 1 on this prompt."""
    shares: Floats
    """How the expected weight on overall quality is shared among the scores."""

    @classmethod
    def on(cls, pool: Points, related: Sequence[RelatedScore]) -> "PriorScores":
        width = pool.dense.shape[1]
        columns = [*_prior_directions(pool), *(each.direction for each in related)]
        directions = np.column_stack([np.pad(c, (0, width - len(c))) for c in columns])
        scores = pool.dense @ directions
        # A related prompt counts as far as its marks can be learnt and resemble quality here.
        credit = np.array(
            [
                max(each.reliability, 0) ** 2 * max(_correlation(score, scores[:, 0]), 0) ** 2
                for each, score in zip(related, scores.T[2:], strict=True)
            ]
        )
        credit = credit / max(credit.sum() / _RELATED_SHARE, 1)
        shares = np.concatenate([[1 - credit.sum(), 0], credit])
        return cls(directions / np.maximum(scores.std(axis=0), 1e-9), shares)

    @property
    def overall(self) -> Floats:
        return self.directions[:, 0]

    def __call__(self, points: Points) -> Floats:
        return points.dense @ self.directions

    def expected(self, style: Style) -> Floats:
        weights = style.overall * self.shares
        weights[1] = style.control
        return weights


def _prior_directions(pool: Points) -> list[Floats]:
    """Overall quality and control of the language, with what the unmarked essays add to each.

    The encoder learns to imitate control, and so brings in what it sees in such essays and no
    count measures, such as grammar. The imitation is better than the original.
    """
    overall, control = np.array([*prior_coefficients().values(), [0, 0]]).T
    overall /= max((pool.surface @ overall).std(), 1e-9)
    with_wording = np.append(overall[:-1], _WORDING_WEIGHT)
    vectors = pool.vectors[:_MOST_TO_TEACH]
    if not vectors.size:
        return [with_wording, control]
    scores = pool.surface[:_MOST_TO_TEACH] @ control
    weights = exact_regression(linear(vectors, vectors), _TEACHING_NOISE, scores).weights
    return [with_wording, np.append(0 * control, weights @ vectors)]


def _correlation(first: Floats, second: Floats) -> float:
    spreads = first.std() * second.std()
    return float(np.mean((first - first.mean()) * second) / spreads) if spreads > 0 else 0.0
