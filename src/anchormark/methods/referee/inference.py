"""One trait's latent quality: a Gaussian process around the hints, given marks and judgements."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.protocol import Task
from anchormark.methods.referee import gaussian_process as gp
from anchormark.methods.referee.hints import Hints
from anchormark.methods.referee.judgements import judged_posterior
from anchormark.methods.referee.space import (
    Points,
    Space,
    linear,
    nearness,
    radial_kernels,
    shared_ngrams,
)
from anchormark.representations.features import Features

MOST_EXACT = 4000
SPARSE_ANCHORS = 3000
FEW_MARKS = 200
_MOST_TO_WEIGH = 700
_BLOCK = 2000
_LINEAR = 3  # Of the kernels, which come before the radial ones.
_UNKNOWN_LEVEL = 4.0
_TRUST = 2.0
_SHARPNESS = 2.5
_JUDGED_OWN_QUALITY = 0.2
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Style:
    """A way of marking, in units of the marks' spread. The marks choose between styles."""

    chance: float
    overall: float
    control: float
    variances: tuple[float, ...]
    """Of the hints, the surface measurements, the n-grams, the three radial kernels and noise."""


STYLES = (
    Style(0.6, 0.75, 0.0, (0.01, 0.03, 0.12, 0.03, 0.14, 0.01, 0.15)),  # Development counts most.
    Style(0.2, 0.25, 0.45, (0.02, 0.02, 0.12, 0.02, 0, 0.33, 0.22)),  # Command of language does.
    Style(0.2, 0.45, 0.0, (0.02, 0.03, 0.72, 0.02, 0, 0.4, 0.1)),  # Content does.
)
# A judgement says less than a mark, so it needs more room to move an essay.
_JUDGED_STYLE = Style(1, 0.75, 0.0, (0.02, 0.05, 0.2, 0.03, 0, 0.1, 0.15))


@dataclass(frozen=True)
class Latent:
    offset: float
    dense_weights: Floats
    essay_weights: Floats
    """Every essay's weight in the n-gram kernel and in the radial ones; most are 0."""
    held_out: Floats
    """NaN for an essay with no mark."""
    rough: "Latent | None" = None
    """A first pass. Anchors that it places near an essay count for more in the radial kernels."""


@dataclass(frozen=True)
class Process:
    features: Features
    space: Space
    hints: Hints
    emphasis: Floats
    """Of each n-gram bucket."""

    def infer(self, task: Task, targets: Floats) -> Latent:
        """`targets` are the task's marks, standardised."""
        marked = task.marked
        if task.judgements:
            return self._judged(task, targets)
        if not len(marked):
            expected = self.hints.directions @ self.hints.expected(1, 0)
            return Latent(0, expected, np.zeros((4, len(targets))), targets)
        if len(marked) <= FEW_MARKS:
            return self._mixed(marked, targets)
        sample = self.points(marked[:_MOST_TO_WEIGH])
        kernels = self._kernels(sample, sample)
        variances = self._variances(STYLES[0], sample, kernels, targets[marked[:_MOST_TO_WEIGH]])
        return self._in_two_passes(STYLES[0], variances, marked, targets)

    def points(self, rows: Rows) -> Points:
        points = self.space.place(self.features[rows])
        points.ngrams.data *= self.emphasis[points.ngrams.indices]
        return points

    def _kernels(self, first: Points, second: Points) -> list[Floats]:
        return [
            linear(self.hints.scores(first), self.hints.scores(second)),
            linear(first.surface, second.surface),
            shared_ngrams(first, second),
            *radial_kernels(first, second, self.hints.overall),
        ]

    def _mean(self, style: Style, points: Points) -> Floats:
        return self.hints.scores(points) @ self.hints.expected(style.overall, style.control)

    def _variances(
        self, style: Style, points: Points, kernels: list[Floats], targets: Floats
    ) -> Floats:
        unexplained = targets - self._mean(style, points)
        usual = np.array(style.variances)
        return gp.kernel_weights(kernels, _UNKNOWN_LEVEL, unexplained, usual, _TRUST)

    def _mixed(self, marked: Rows, targets: Floats) -> Latent:
        """Average the styles by their evidence. A left-out mark has no say in that, either."""
        anchors = self.points(marked)
        kernels = self._kernels(anchors, anchors)
        latents, evidence = [], []
        for style in STYLES:
            variances = np.array(style.variances)
            mean = self._mean(style, anchors)
            problem = _summed(kernels, variances), variances[-1], targets[marked] - mean
            posterior = gp.exact_posterior(*problem)
            held_out = _spread_out(posterior.held_out + mean, marked, len(targets))
            latents.append(
                self._latent(style, variances, marked, anchors, posterior.weights, held_out)
            )
            evidence.append(np.log(style.chance) + np.hstack(gp.log_evidence(*problem)))
        shares = np.exp(evidence - np.logaddexp.reduce(evidence))
        estimates = np.sum(shares[:, 1:] * [each.held_out[marked] for each in latents], axis=0)
        return Latent(
            shares[:, 0] @ [each.offset for each in latents],
            shares[:, 0] @ [each.dense_weights for each in latents],
            np.tensordot(shares[:, 0], [each.essay_weights for each in latents], 1),
            _spread_out(estimates, marked, len(targets)),
        )

    def _in_two_passes(
        self, style: Style, variances: Floats, marked: Rows, targets: Floats
    ) -> Latent:
        """An anchor is placed without its own mark, as a new essay will be."""
        rows = marked if len(marked) <= MOST_EXACT else marked[:SPARSE_ANCHORS]
        anchors, noise = self.points(rows), variances[-1]
        kernels, mean = self._kernels(anchors, anchors), self._mean(style, anchors)
        first = gp.exact_posterior(_summed(kernels, variances), noise, targets[rows] - mean)
        placed = first.held_out + mean
        among = _summed(kernels, variances, nearness(placed, placed))
        del kernels
        others = [marked[at : at + _BLOCK] for at in range(len(rows), len(marked), _BLOCK)]
        means = [self._mean(style, self.points(block)) for block in others]

        def to_anchors() -> Iterator[Floats]:
            yield among
            for block, own in zip(others, means, strict=True):
                kernels = self._kernels(self.points(block), anchors)
                rough = own + _summed(kernels, variances) @ first.weights
                yield _summed(kernels, variances, nearness(rough, placed))

        # An anchor's mark helped to place its neighbours, so its second estimate would flatter.
        held_out = _spread_out(placed, rows, len(targets))
        if others:
            unexplained = targets[marked] - np.concatenate([mean, *means])
            second = gp.sparse_posterior(among, to_anchors(), noise, unexplained)
            weights, rest = second.weights, marked[len(rows) :]
            held_out[rest] = second.held_out[len(rows) :] + np.concatenate(means)
        else:
            weights = gp.exact_weights(among, noise, targets[rows] - mean)
        latent = partial(self._latent, style, variances, rows, anchors, held_out=held_out)
        return replace(latent(weights), rough=latent(first.weights))

    def _judged(self, task: Task, targets: Floats) -> Latent:
        rows = np.union1d(task.marked, np.ravel(task.judgements))
        if len(rows) > MOST_EXACT:
            raise AnchormarkError(
                f"Judgements work with up to {MOST_EXACT:,} judged or marked essays on a prompt, "
                f"and there are {len(rows):,}. Use the marks alone, or split the essays."
            )
        style, anchors = _JUDGED_STYLE, self.points(rows)
        variances = np.array(style.variances)
        kernel = _summed(self._kernels(anchors, anchors), variances)
        posterior = judged_posterior(
            kernel + _JUDGED_OWN_QUALITY * np.eye(len(rows)),
            self._mean(style, anchors),
            variances[-1],
            targets[rows],
            np.searchsorted(rows, task.judgements).tolist(),
            _SHARPNESS,
        )
        held_out = _spread_out(posterior.held_out, rows, len(targets))
        return self._latent(style, variances, rows, anchors, posterior.weights, held_out)

    def _latent(
        self,
        style: Style,
        variances: Floats,
        rows: Rows,
        anchors: Points,
        solved: Floats,
        held_out: Floats,
    ) -> Latent:
        """Fold the linear kernels into plain weights, so that only the others need anchors."""
        hints = self.hints
        learnt = variances[0] * (solved @ hints.scores(anchors)) / len(hints.shares)
        dense = hints.directions @ (hints.expected(style.overall, style.control) + learnt)
        width = anchors.surface_width
        dense[:width] += variances[1] * (solved @ anchors.surface) / width
        essay_weights = np.zeros((4, len(held_out)))
        essay_weights[:, rows] = np.outer(variances[2:-1], solved)
        return Latent(_UNKNOWN_LEVEL * solved.sum(), dense, essay_weights, held_out)


def _summed(kernels: list[Floats], variances: Floats, near: Floats | float = 1.0) -> Floats:
    total = np.zeros_like(kernels[0])
    for kernel, variance in zip(kernels[_LINEAR:], variances[_LINEAR:-1], strict=True):
        total += variance * kernel
    total *= near
    for kernel, variance in zip(kernels[:_LINEAR], variances, strict=False):
        total += variance * kernel
    total += _UNKNOWN_LEVEL
    return total


def _spread_out(values: Floats, rows: Rows, count: int) -> Floats:
    column = np.full(count, np.nan)
    column[rows] = values
    return column
