"""The Gaussian process on one prompt's essays: its mean and its kernel, for any style."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import iadd

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.referee.class_levels import class_levels
from anchormark.methods.referee.gaussian_process import kernel_weights
from anchormark.methods.referee.observations import Observations, Rows
from anchormark.methods.referee.posterior import Prior
from anchormark.methods.referee.prior_scores import PriorScores
from anchormark.methods.referee.space import Points, Space, linear, radial_kernels, shared_ngrams
from anchormark.methods.referee.styles import Style
from anchormark.representations.features import Features

_LINEAR = 3  # Of the kernels, which come before the radial ones.
_NGRAMS = 2
_UNKNOWN_LEVEL = 4.0
_TRUST = 2.0
_OWN_SHARE = 0.5
"""Of a style's noise: what another marker would see in the essay too."""
_OFFSET_VARIANCE = 0.5
_MARKS_FOR_A_FULL_SAY = 5
"""In the markers' mean. Someone who has only begun should not move everyone's standard."""
_JUDGE_S_OWN = 0.35
"""The variance of what one judge likes in an essay each time. Else it is put down to the text."""
_SHARPNESS = 3.5
_JUDGEMENTS_FOR_HALF_TRUST = 6
"""A few judgements say little of how sure their judge is, so they count as hesitant ones."""


@dataclass(frozen=True)
class Weights:
    """A latent quality, with the linear kernels folded in so that only the others need anchors."""

    level: float
    dense: Floats
    essays: Floats
    """Every essay's weight in the n-gram kernel and in the radial ones; most are 0."""

    @classmethod
    def mean_of(cls, parts: list["Weights"], shares: Floats) -> "Weights":
        return cls(
            float(shares @ [part.level for part in parts]),
            shares @ [part.dense for part in parts],
            np.tensordot(shares, [part.essays for part in parts], 1),
        )


@dataclass(frozen=True)
class Process:
    features: Features
    space: Space
    prior_scores: PriorScores
    ngram_scales: Floats

    def points(self, rows: Rows) -> Points:
        points = self.space.place(self.features[rows])
        points.ngrams.data *= self.ngram_scales[points.ngrams.indices]
        return points

    def kernels(self, first: Points, second: Points) -> Iterator[Floats]:
        yield linear(self.prior_scores(first), self.prior_scores(second))
        yield linear(first.surface, second.surface)
        yield shared_ngrams(first, second)
        yield from radial_kernels(first, second, self.prior_scores.overall)

    def mean(self, style: Style, points: Points) -> Floats:
        return self.prior_scores(points) @ self.prior_scores.expected(style)

    def fitted(self, style: Style, rows: Rows, marks: Floats) -> Style:
        """The style with the variances that these essays' marks make most probable."""
        points, usual = self.points(rows), np.array(style.variances)
        kernels, unexplained = [*self.kernels(points, points)], marks - self.mean(style, points)
        # A long essay is very like itself in n-grams, which would pass for a reason to trust them.
        sizes = kernels[_NGRAMS].diagonal() + 1e-9
        kernels[_NGRAMS] *= sizes.mean() / np.sqrt(np.outer(sizes, sizes))
        variances = kernel_weights(kernels, _UNKNOWN_LEVEL, unexplained, usual, _TRUST)
        return replace(style, variances=tuple(variances))

    def prior(self, style: Style, anchors: Points, kernel: Floats, seen: Observations) -> Prior:
        mean, noise, judged = self.mean(style, anchors), style.variances[-1], len(seen.judgements)
        trust = judged / (judged + _JUDGEMENTS_FOR_HALF_TRUST)
        return Prior(
            mean,
            kernel,
            own_variance=noise * _OWN_SHARE + _JUDGE_S_OWN * trust**2,
            noise=noise * (1 - _OWN_SHARE),
            offsets=_offsets(seen),
            sharpness=_SHARPNESS * trust,
            class_levels=class_levels(mean, seen),
        )

    def weights(self, style: Style, rows: Rows, anchors: Points, solved: Floats) -> Weights:
        scores, variances = self.prior_scores, style.variances
        learnt = variances[0] * (solved @ scores(anchors)) / len(scores.shares)
        dense = scores.directions @ (scores.expected(style) + learnt)
        width = anchors.surface_width
        dense[:width] += variances[1] * (solved @ anchors.surface) / width
        essays = np.zeros((4, len(self.features)))
        essays[:, rows] = np.outer(variances[2:-1], solved)
        return Weights(_UNKNOWN_LEVEL * solved.sum(), dense, essays)


@dataclass(frozen=True)
class Kernel:
    """A style's weighted sums. With thousands of marks, its six kernels are too large to keep."""

    linear: Floats
    radial: Floats

    @classmethod
    def of(cls, kernels: Iterable[Floats], style: Style) -> "Kernel":
        weighted = map(np.multiply, style.variances[:-1], kernels)
        return cls(reduce(iadd, islice(weighted, _LINEAR)), reduce(iadd, weighted))

    def whole(self, near: Floats | float = 1.0) -> Floats:
        """With the radial part multiplied by `near`."""
        total = self.radial * near
        total += self.linear
        total += _UNKNOWN_LEVEL
        return total


def _offsets(seen: Observations) -> Floats:
    """Their covariance. They average 0, so that quality is on the markers' mean standard."""
    says = seen.by_marker(np.ones(len(seen.marks))).clip(0.1, _MARKS_FOR_A_FULL_SAY) ** 2
    from_the_mean = np.eye(len(says)) - says / says.sum()
    covariance: Floats = _OFFSET_VARIANCE * from_the_mean @ from_the_mean.T
    return covariance
