"""Notices marks that come from one slice of the class, such as only the top set.

Such marks can agree well among themselves and still pull every other essay towards that slice.
The class's quality is taken as normal, a mark as that quality rounded to the scale, and a score
that owes nothing to the marks as a noisy view of it. Each slice is weighed against a random
sample by how well it explains both, over all plausible means, spreads and correlations.
"""

from typing import Literal

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale

Slice = Literal["top", "bottom", "middle"]
_SLICES: dict[Slice, tuple[float, float]] = {
    "top": (0.6, 1),
    "bottom": (0, 0.4),
    "middle": (0.25, 0.75),
}
_FEWEST_UNMARKED = 5
_FEWEST_TO_EXPECT_THREE = 20
_LEAST_LOG_ODDS = 3.5  # A random sample reaches this about one time in two hundred.
_MOST_TAKEN_AT_FACE_VALUE = 25  # No class is quite normal, which many marks would make too much of.
_MOST_LEVELS = 60
_STRAY_SHARE = 0.03
_CORRELATIONS = np.linspace(0.25, 0.88, 8)
_CHANCE_OF_CORRELATION = np.linspace(1, 4, 8)


def narrow_slice(positions: Floats, unaided: Floats, scale: Scale) -> Slice | None:
    """`unaided` orders all the essays, marked or not, without using any mark."""
    marked = ~np.isnan(positions)
    if not marked.any() or (~marked).sum() < _FEWEST_UNMARKED or np.ptp(unaided) == 0:
        return None
    ordered, own, marks = np.sort(unaided), unaided[marked], positions[marked]
    ranks = np.searchsorted(ordered, own) + np.searchsorted(ordered, own, "right")
    scores = ndtri(ranks / (2 * len(ordered)))
    at_random, *sliced = (
        _log_evidence(marks, scores, scale, *shares) for shares in [(0, 1), *_SLICES.values()]
    )
    # However they were chosen, many marks on two neighbouring steps teach nothing of the others.
    two_steps = len(own) >= _FEWEST_TO_EXPECT_THREE and np.ptp(marks) <= 1 and scale.levels > 3
    if logsumexp(sliced) - at_random < _LEAST_LOG_ODDS and not two_steps:
        return None
    return list(_SLICES)[int(np.argmax(sliced))]


def _log_evidence(marks: Floats, scores: Floats, scale: Scale, least: float, most: float) -> float:
    """If the marked essays were drawn from between two quantiles of the class."""
    step = max(np.ptp(marks) / _MOST_LEVELS, 1)
    levels, level_of = np.unique(np.floor(marks / step + 0.5) * step, return_inverse=True)
    count, total, squares = (np.bincount(level_of, scores**power) for power in range(3))
    # The grid's axes are the correlation, the class's spread, its mean, and the levels.
    spread = (marks.std() + 0.1) * np.geomspace(0.5, 5, 12)[:, None, None]
    mean = marks.mean() + spread * np.linspace(-1.6, 1.6, 17)[:, None]
    correlation = _CORRELATIONS[:, None, None, None]
    lower, upper = levels - step / 2, levels + step / 2
    prior = np.log(_CHANCE_OF_CORRELATION)[:, None, None]
    if not scale.inferred:
        lower[lower < 0], upper[upper > scale.levels - 1] = -np.inf, np.inf
        prior = prior + _log_chance_of_use(mean, spread, scale)[..., 0]

    start, end = (ndtr((edge - mean) / spread).clip(least, most) for edge in (lower, upper))
    chance = (end - start) / (most - least) + _STRAY_SHARE * step / (np.ptp(levels) + 2 * step)
    low, high = (ndtri((start + at * (end - start)).clip(0.002, 0.998)) for at in (0.2, 0.8))
    expected = correlation * (low + high) / 2
    noise = 1 - correlation**2 * (1 - (high - low) ** 2 / 4)
    misfit = (squares - 2 * expected * total + count * expected**2) / noise
    likelihood = (count * np.log(chance / np.sqrt(noise)) - misfit / 2).sum(axis=-1)
    weight = min(_MOST_TAKEN_AT_FACE_VALUE / len(marks), 1) ** 0.7
    return float(logsumexp(weight * likelihood + prior))


def _log_chance_of_use(mean: Floats, spread: Floats, scale: Scale) -> Floats:
    """Markers centre a class a little above a scale's middle, and use less of a long scale."""
    usual_spread = 0.15 + 0.8 / scale.levels**1.3
    oddness = (
        ((mean / (scale.levels - 1) - 0.58) / 0.16) ** 2,
        (np.log(spread / (scale.levels - 1) / usual_spread) / 0.4) ** 2,
    )
    # Heavy tails allow for an unusual marker, and the grid's means lie a spread apart.
    chance: Floats = np.log(spread) - sum(3.5 * np.log1p(each / 6) for each in oddness)
    return chance
