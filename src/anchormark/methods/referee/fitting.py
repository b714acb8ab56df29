"""Fits one task: a Gaussian process on one latent quality, around the prior's mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.errors import AnchormarkError
from anchormark.methods.protocol import Floats, Task
from anchormark.methods.referee import gaussian_process as gp
from anchormark.methods.referee.judgements import judged_posterior
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.referee.space import Points, Space, linear, radial_kernels, shared_ngrams
from anchormark.representations.features import Features

MOST_EXACT = 4000
SPARSE_ANCHORS = 3000
_MOST_TO_WEIGH = 700
_MOST_IN_POOL = 4000
_BLOCK = 2000
_UNKNOWN_LEVEL = 4.0
_SHARPNESS = 2.5
# In order: hints, surface (linear), n-grams, surface (radial), vectors (radial), noise.
USUAL = np.array([0.1, 0.03, 0.1, 0.03, 0.15, 0.25])
TRUST = np.array([2.0, 2, 2, 2, 2, 4])
MEAN = np.array([0.7, 0.05])
MOST_STRETCH = 1.7


@dataclass(frozen=True)
class _Hints:
    """Ready-made scores, each linear in the dense features, that the marks weigh up."""

    directions: Floats
    usual_weights: Floats

    def kernels(self, first: Points, second: Points) -> list[Floats]:
        return [
            linear(first.dense @ self.directions, second.dense @ self.directions),
            linear(first.surface, second.surface),
            shared_ngrams(first, second),
            *radial_kernels(first, second),
        ]

    def kernel(self, first: Points, second: Points, weights: Floats) -> Floats:
        total: Floats = sum(map(np.multiply, weights, self.kernels(first, second)))
        return total + _UNKNOWN_LEVEL

    def mean(self, points: Points) -> Floats:
        return points.dense @ (self.directions @ self.usual_weights)


def _hints(pool: Points) -> _Hints:
    prior = np.array(list(prior_coefficients().values()))
    directions = np.pad(prior, [(0, pool.vectors.shape[1]), (0, 0)])
    return _Hints(directions / np.maximum((pool.dense @ directions).std(axis=0), 1e-9), MEAN)


def fit_task(
    task: Task, features: Features, related: Sequence[Floats] = ()
) -> tuple[Predictor, Floats]:
    """The task's predictor, and a leave-one-out estimate for each marked essay."""
    pool = features[:_MOST_IN_POOL]
    space = Space.around(pool)
    hints = _hints(space.place(pool))
    marked = task.marked
    marks = task.positions[marked]
    centre, spread = (marks.mean(), marks.std()) if len(marked) else (0.0, 1.0)
    targets = (task.positions - centre) / spread

    weights = USUAL
    if len(marked):
        sample = space.place(features[marked[:_MOST_TO_WEIGH]])
        unexplained = targets[marked[:_MOST_TO_WEIGH]] - hints.mean(sample)
        kernels = hints.kernels(sample, sample)
        weights = gp.kernel_weights(kernels, _UNKNOWN_LEVEL, unexplained, USUAL, TRUST)
    weights, noise = weights[:-1], weights[-1]

    held_out = np.full(len(features), np.nan)
    if task.judgements:
        rows = np.union1d(marked, np.ravel(task.judgements))
        if len(rows) > MOST_EXACT:
            raise AnchormarkError(
                f"Judgements work with up to {MOST_EXACT:,} judged or marked essays on a prompt, "
                f"and there are {len(rows):,}. Use the marks alone, or split the essays."
            )
        anchors = space.place(features[rows])
        posterior = judged_posterior(
            hints.kernel(anchors, anchors, weights) + noise / 2 * np.eye(len(rows)),
            hints.mean(anchors),
            noise / 2,
            targets[rows],
            np.searchsorted(rows, task.judgements).tolist(),
            _SHARPNESS,
        )
        held_out[rows] = posterior.held_out
    elif len(marked):
        anchors = space.place(
            features[marked[: MOST_EXACT if len(marked) <= MOST_EXACT else SPARSE_ANCHORS]]
        )
        among = hints.kernel(anchors, anchors, weights)
        blocks = np.array_split(marked, -(-len(marked) // _BLOCK))
        mean = np.concatenate([hints.mean(space.place(features[rows])) for rows in blocks])
        if len(marked) <= MOST_EXACT:
            posterior = gp.exact_posterior(among, noise, targets[marked] - mean)
        else:
            across = (
                hints.kernel(space.place(features[rows]), anchors, weights) for rows in blocks
            )
            posterior = gp.sparse_posterior(among, across, noise, targets[marked] - mean)
        held_out[marked] = posterior.held_out + mean
    else:
        anchors = space.place(features[:0])
        posterior = gp.Posterior(np.zeros(0), np.zeros(0))

    predictor = _predictor(space, hints, anchors, weights, posterior.weights)
    latent = held_out[: len(pool)].copy()
    unmarked = np.flatnonzero(np.isnan(latent))
    if len(unmarked):
        latent[unmarked] = predictor(pool[unmarked])
    error = np.mean((held_out - targets)[marked] ** 2) if len(marked) else 0
    stretch = min(np.sqrt(1 + error / max(latent.var(), 1e-9)), MOST_STRETCH)
    slope, shift = spread * stretch, centre + spread * latent.mean() * (1 - stretch)
    return predictor.rescaled(slope, shift), held_out * slope + shift


def _predictor(
    space: Space, hints: _Hints, anchors: Points, weights: Floats, solved: Floats
) -> Predictor:
    """Fold the linear kernels into plain weights, so that only the radial ones need anchors."""
    hinted = weights[0] * (solved @ anchors.dense @ hints.directions) / len(hints.usual_weights)
    dense = hints.directions @ (hints.usual_weights + hinted)
    dense[: anchors.surface_width] += (
        weights[1] * (solved @ anchors.surface) / anchors.surface_width
    )
    return Predictor(
        space,
        _UNKNOWN_LEVEL * solved.sum(),
        dense,
        weights[2] * (anchors.ngrams.T @ solved),
        anchors.dense,
        np.outer(weights[3:], solved),
    )
