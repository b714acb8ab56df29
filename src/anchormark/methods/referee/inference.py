"""One trait's latent quality: a Gaussian process around the prior's scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.referee import gaussian_process as gp
from anchormark.methods.referee.class_levels import class_levels
from anchormark.methods.referee.observations import Observations, Rows
from anchormark.methods.referee.posterior import Posterior, Prior, posterior
from anchormark.methods.referee.prior_scores import PriorScores
from anchormark.methods.referee.space import Points, Space, linear, radial_kernels, shared_ngrams
from anchormark.methods.referee.styles import Style
from anchormark.representations.features import Features

MOST_EXACT = 4000
SPARSE_ANCHORS = 3000
FEW_MARKS = 200
_MOST_TO_WEIGH = 700
_BLOCK = 2000
_UNKNOWN_LEVEL = 4.0
_TRUST = 2.0
_OWN_SHARE = 0.5
"""Of a style's noise: what another marker would see in the essay too."""
_OFFSET_VARIANCE = 0.5
_SHARPNESS = 3.5
_JUDGEMENTS_FOR_HALF_TRUST = 6
"""A few judgements say little of how sure their judge is, so they count as hesitant ones."""


@dataclass(frozen=True)
class Latent:
    level: float
    dense_weights: Floats
    essay_weights: Floats
    """Every essay's weight in the n-gram kernel and in the radial ones; most are 0."""
    held_out: Floats
    """NaN for an essay with no mark."""
    held_out_gaps: Floats
    offsets: Floats
    offset_covariance: Floats
    noises: Floats
    """These three are the markers'."""


@dataclass(frozen=True)
class Process:
    features: Features
    space: Space
    prior_scores: PriorScores
    ngram_scales: Floats

    def infer(self, seen: Observations, styles: Sequence[Style]) -> Latent:
        """The marks are standardised. Many of them fit the first style's variances instead."""
        marked = np.unique(seen.rows)
        if len(seen.essays) > MOST_EXACT and len(seen.judgements):
            raise AnchormarkError(
                f"Judgements work with up to {MOST_EXACT:,} judged or marked essays on a prompt, "
                f"and there are {len(seen.essays):,}. Use the marks alone, or split the essays."
            )
        if len(marked) <= FEW_MARKS:
            return self._exact(seen, styles)
        style = self._fitted(styles[0], seen, marked[:_MOST_TO_WEIGH])
        return (
            self._exact(seen, [style]) if len(marked) <= MOST_EXACT else self._sparse(seen, style)
        )

    def points(self, rows: Rows) -> Points:
        points = self.space.place(self.features[rows])
        points.ngrams.data *= self.ngram_scales[points.ngrams.indices]
        return points

    def _kernels(self, first: Points, second: Points) -> list[Floats]:
        return [
            linear(self.prior_scores(first), self.prior_scores(second)),
            linear(first.surface, second.surface),
            shared_ngrams(first, second),
            *radial_kernels(first, second, self.prior_scores.overall),
        ]

    def _mean(self, style: Style, points: Points) -> Floats:
        return self.prior_scores(points) @ self.prior_scores.expected(style)

    def _fitted(self, style: Style, seen: Observations, rows: Rows) -> Style:
        points = self.points(rows)
        marks = seen.by_essay(seen.marks, len(self.features))[rows]
        variances = gp.kernel_weights(
            self._kernels(points, points),
            _UNKNOWN_LEVEL,
            marks - self._mean(style, points),
            np.array(style.variances),
            _TRUST,
        )
        return replace(style, variances=tuple(variances))

    def _exact(self, seen: Observations, styles: Sequence[Style]) -> Latent:
        """Average the styles by their evidence. What is left out has no say in that, either."""
        rows, own = seen.essays, seen.renumbered()
        anchors = self.points(rows)
        kernels = self._kernels(anchors, anchors)
        priors = [self._prior(style, anchors, kernels, own) for style in styles]
        del kernels
        fits = [posterior(prior, own) for prior in priors]
        evidence = np.log([style.chance for style in styles]) + [fit.evidence for fit in fits]
        shares = np.exp(evidence - np.logaddexp.reduce(evidence))

        def left_out(values: list[Floats], surprises: list[Floats]) -> Floats:
            logs = evidence[:, None] + surprises
            mean: Floats = np.sum(np.exp(logs - np.logaddexp.reduce(logs)) * values, axis=0)
            return mean

        held_out = np.full(len(self.features), np.nan)
        estimates = left_out([fit.held_out for fit in fits], [fit.essay_surprise for fit in fits])
        held_out[seen.rows] = estimates[own.rows]
        parts = [
            self._weights(style, rows, anchors, share * fit.weights, share)
            for style, fit, share in zip(styles, fits, shares, strict=True)
        ]
        level, dense_weights, essay_weights = (np.sum(own, 0) for own in zip(*parts, strict=True))
        return Latent(
            level,
            dense_weights,
            essay_weights,
            held_out,
            left_out([fit.held_out_gaps for fit in fits], [fit.judgement_surprise for fit in fits]),
            *_markers(fits, shares),
        )

    def _prior(
        self, style: Style, anchors: Points, kernels: list[Floats], seen: Observations
    ) -> Prior:
        mean, noise, judged = self._mean(style, anchors), style.variances[-1], len(seen.judgements)
        return Prior(
            mean,
            _summed(kernels, style),
            own_variance=noise * _OWN_SHARE,
            noise=noise * (1 - _OWN_SHARE),
            offset_variance=_OFFSET_VARIANCE,
            sharpness=_SHARPNESS * judged / (judged + _JUDGEMENTS_FOR_HALF_TRUST),
            class_levels=class_levels(mean, seen),
        )

    def _sparse(self, seen: Observations, style: Style) -> Latent:
        """The anchors settle the markers' offsets, and then every moderated mark is learnt from."""
        marked = np.unique(seen.rows)
        rows = marked[:SPARSE_ANCHORS]
        first = self._exact(seen.keeping(seen.rows <= rows[-1]), [style])
        anchors, blocks = self.points(rows), np.array_split(marked, len(marked) // _BLOCK + 1)
        means = np.concatenate([self._mean(style, self.points(block)) for block in blocks])
        moderated = seen.by_essay(seen.marks - first.offsets[seen.markers], len(self.features))
        fit = gp.sparse_regression(
            _summed(self._kernels(anchors, anchors), style),
            (_summed(self._kernels(self.points(block), anchors), style) for block in blocks),
            style.variances[-1],
            moderated[marked] - means,
        )
        held_out = np.full(len(self.features), np.nan)
        held_out[marked] = fit.held_out + means
        level, dense, essays = self._weights(style, rows, anchors, fit.weights, 1)
        return replace(
            first, level=level, dense_weights=dense, essay_weights=essays, held_out=held_out
        )

    def _weights(
        self, style: Style, rows: Rows, anchors: Points, solved: Floats, share: float
    ) -> tuple[float, Floats, Floats]:
        """Fold the linear kernels into plain weights, so that only the others need anchors."""
        scores, variances = self.prior_scores, style.variances
        learnt = variances[0] * (solved @ scores(anchors)) / len(scores.shares)
        dense = scores.directions @ (share * scores.expected(style) + learnt)
        width = anchors.surface_width
        dense[:width] += variances[1] * (solved @ anchors.surface) / width
        essay_weights = np.zeros((4, len(self.features)))
        essay_weights[:, rows] = np.outer(variances[2:-1], solved)
        return _UNKNOWN_LEVEL * solved.sum(), dense, essay_weights


def _markers(fits: Sequence[Posterior], shares: Floats) -> tuple[Floats, Floats, Floats]:
    """The mixture's mean and covariance of the offsets, and its mean of the noises."""
    offsets = np.array([fit.offsets for fit in fits])
    apart = offsets - shares @ offsets
    within = np.tensordot(shares, [fit.offset_covariance for fit in fits], 1)
    return shares @ offsets, within + apart.T * shares @ apart, shares @ [f.noises for f in fits]


def _summed(kernels: list[Floats], style: Style) -> Floats:
    total = np.full_like(kernels[0], _UNKNOWN_LEVEL)
    for kernel, variance in zip(kernels, style.variances[:-1], strict=True):
        total += variance * kernel
    return total
