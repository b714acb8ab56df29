"""From latent quality to positions on the scale: the level, the spread, and traits' sharing."""

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.gaussian_process import exact_regression

_MOST_STRETCH = 2.5
_MOST_TO_SHARE = 1500
_SHARING_NOISE = 5.0
_SPREAD_SEEN_BY_PRIOR = 0.5


def level_and_spread(marks: Floats, prior_scores: Floats) -> tuple[float, float]:
    """The mean of the marks, and the spread that they would have over all the essays."""
    if not len(marks):
        return 0.0, 1.0
    # A sample that the prior finds unusually alike or varied is likely so in its marks too.
    # What luck cannot explain counts for more: such essays were picked to span the scale.
    variety = 1 + _SPREAD_SEEN_BY_PRIOR * (prior_scores.var() - 1) + _beyond_luck(prior_scores, 1)
    return float(marks.mean()), float(marks.std() / np.sqrt(variety))


def _beyond_luck(sample: Floats, standard_errors: float) -> float:
    """How far its variance exceeds 1, the whole class's, by more than a random sample's might."""
    return float(max(sample.var() - 1 - standard_errors * np.sqrt(2 / len(sample)), 0))


def shared_between_traits(unseen: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """A matrix that lets each trait borrow from the others, and the estimates after it.

    `unseen` holds estimates that never used the essay's own mark, one column a trait. Each
    trait's errors are regressed on the gaps to the other traits, again leaving each mark out.
    """
    matrix, shared = np.eye(unseen.shape[1]), unseen.copy()
    for trait, own in enumerate(unseen.T):
        rows = np.flatnonzero(~np.isnan(targets[:, trait]))[:_MOST_TO_SHARE]
        gaps = unseen - own[:, None]
        errors = targets[rows, trait] - own[rows]
        regression = exact_regression(gaps[rows] @ gaps[rows].T, _SHARING_NOISE, errors)
        borrowed = regression.weights @ gaps[rows]
        matrix[:, trait] += borrowed
        matrix[trait, trait] -= borrowed.sum()
        shared[:, trait] += gaps @ borrowed
        shared[rows, trait] = own[rows] + regression.held_out
    return matrix, shared


def stretch(unseen: Floats, targets: Floats) -> float:
    """The factor that gives estimates the marks' own spread.

    A posterior mean is shrunk towards the middle, so rounding it would give the best and the
    weakest essays marks that are too near the average.
    """
    marked, spread = ~np.isnan(targets), max(unseen.std(), 1e-9)
    if not marked.any():
        return float(1 / spread)
    # Essays that were picked to span the scale are missed by more than the class's will be.
    missed = np.mean((unseen - targets)[marked] ** 2) / spread**2
    missed /= 1 + _beyond_luck(unseen[marked] / spread, 2)
    # A spread judged from few marks is too small on average, and agreement suffers most that way.
    few = 1 + 0.3 / np.sqrt(marked.sum())
    return float(few * min(np.sqrt(1 + missed), _MOST_STRETCH))
