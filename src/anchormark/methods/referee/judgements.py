"""Pairwise judgements as evidence on the latent quality, by a Laplace approximation.

The likelihood is Bradley and Terry's; the approximation follows Chu and Ghahramani (2005).
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from anchormark.arrays import Floats
from anchormark.methods.referee.gaussian_process import Posterior

_MOST_STEPS = 100


def judged_posterior(
    kernel: Floats,
    mean: Floats,
    noise: float,
    targets: Floats,
    judgements: Sequence[tuple[int, int]],
    sharpness: float,
) -> Posterior:
    """The mode of f ~ N(mean, kernel), given `targets` (NaN if none) and (better, worse) pairs.

    One essay is preferred to another with probability logistic(sharpness × the gap in f). A
    held-out prediction leaves out the essay's target and keeps its judgements.
    """
    count = len(mean)
    rows = np.repeat(np.arange(len(judgements)), 2)
    signs = np.tile([sharpness, -sharpness], len(judgements))
    gaps = csr_array((signs, (rows, np.ravel(judgements))), shape=(len(judgements), count))
    mark_precision = ~np.isnan(targets) / noise
    observed = np.nan_to_num(targets)
    weights = np.zeros(count)
    for _ in range(_MOST_STEPS):
        quality = mean + kernel @ weights
        upset = (1 - np.tanh(gaps @ quality / 2)) / 2
        slope = gaps.T @ upset + mark_precision * (observed - quality)
        curvature = gaps.T @ (gaps * (upset * (1 - upset))[:, None])
        system = np.eye(count) + curvature @ kernel + mark_precision[:, None] * kernel
        step = np.linalg.solve(system, slope - weights)
        moved = np.abs(kernel @ step).max()
        weights += step / max(moved, 1)  # Newton's full step can overshoot from far away.
        if moved < 1e-8:
            break
    variance = np.diag(np.linalg.solve(system.T, kernel))
    residual = targets - mean - kernel @ weights
    return Posterior(weights, targets - residual / (1 - variance * mark_precision))
