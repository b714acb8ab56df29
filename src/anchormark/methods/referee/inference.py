"""One trait's latent quality, inferred in the way that suits the number of marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.referee.gaussian_process import sparse_regression
from anchormark.methods.referee.observations import Observations, Rows
from anchormark.methods.referee.posterior import Posterior, posterior
from anchormark.methods.referee.process import Kernel, Process, Weights
from anchormark.methods.referee.space import nearness
from anchormark.methods.referee.styles import Style

MOST_EXACT = 4000
SPARSE_ANCHORS = 3000
FEW_MARKS = 200
_MOST_TO_WEIGH = 1000
_BLOCK = 1500


@dataclass(frozen=True)
class Latent:
    weights: Weights
    held_out: Floats
    """NaN for an essay that is neither marked nor judged."""
    held_out_gaps: Floats
    offsets: Floats
    offset_covariance: Floats
    noises: Floats
    """These three are the markers'."""
    rough: Weights | None = None
    """A first pass. Anchors that it places near an essay count for more in the radial kernels."""


def infer(process: Process, seen: Observations, styles: Sequence[Style]) -> Latent:
    """The marks are standardised. Many of them fit the first style's variances instead."""
    if len(seen.essays) > MOST_EXACT and len(seen.judgements):
        raise AnchormarkError(
            f"Judgements work with up to {MOST_EXACT:,} judged or marked essays on a prompt, "
            f"and there are {len(seen.essays):,}. Use the marks alone, or split the essays."
        )
    marked = np.unique(seen.rows)
    if len(marked) <= FEW_MARKS:
        anchors, own = process.points(seen.essays), seen.renumbered()
        kernels = [*process.kernels(anchors, anchors)]
        priors = (process.prior(s, anchors, Kernel.of(kernels, s).whole(), own) for s in styles)
        fits = [posterior(prior, own) for prior in priors]
        return _averaged(process, seen.essays, styles, fits)
    sample = marked[:_MOST_TO_WEIGH]
    marks = seen.by_essay(seen.marks, len(process.features))[sample]
    return _in_two_passes(process, seen, process.fitted(styles[0], sample, marks))


def _averaged(
    process: Process, rows: Rows, styles: Sequence[Style], fits: Sequence[Posterior]
) -> Latent:
    """Average the styles by their evidence. What is left out has no say in that, either."""
    evidence = np.log([style.chance for style in styles]) + [fit.evidence for fit in fits]
    shares, anchors = np.exp(evidence - np.logaddexp.reduce(evidence)), process.points(rows)

    def left_out(values: list[Floats], surprises: list[Floats]) -> Floats:
        logs = evidence[:, None] + surprises
        mean: Floats = np.sum(np.exp(logs - np.logaddexp.reduce(logs)) * values, axis=0)
        return mean

    held_out = np.full(len(process.features), np.nan)
    held_out[rows] = left_out([fit.held_out for fit in fits], [fit.essay_surprise for fit in fits])
    parts = [
        process.weights(s, rows, anchors, fit.weights) for s, fit in zip(styles, fits, strict=True)
    ]
    offsets = np.array([fit.offsets for fit in fits])
    apart = offsets - shares @ offsets
    return Latent(
        Weights.mean_of(parts, shares),
        held_out,
        left_out([fit.held_out_gaps for fit in fits], [fit.judgement_surprise for fit in fits]),
        shares @ offsets,
        np.tensordot(shares, [fit.offset_covariance for fit in fits], 1) + apart.T * shares @ apart,
        shares @ [fit.noises for fit in fits],
    )


def _in_two_passes(process: Process, seen: Observations, style: Style) -> Latent:
    """The first places each anchor without its own mark, as a new essay will be placed.

    An anchor's mark then helps to place its neighbours, so the second pass would flatter itself:
    what is held out, and what is said of the markers, is the first pass's.
    """
    everyone = seen.essays
    rows = everyone if len(everyone) <= MOST_EXACT else everyone[:SPARSE_ANCHORS]
    anchors, own = process.points(rows), seen.keeping(seen.rows <= rows[-1]).renumbered()
    kernel = Kernel.of(process.kernels(anchors, anchors), style)
    prior = process.prior(style, anchors, kernel.whole(), own)
    first = posterior(prior, own)
    prior = replace(prior, kernel=kernel.whole(nearness(first.held_out, first.held_out)))
    del kernel
    latent = _averaged(process, rows, [style], [first])
    blocks = [everyone[at : at + _BLOCK] for at in range(len(rows), len(everyone), _BLOCK)]
    means = [process.mean(style, process.points(block)) for block in blocks]

    def to_anchors(block: Rows, mean: Floats) -> Floats:
        kernel = Kernel.of(process.kernels(process.points(block), anchors), style)
        return kernel.whole(nearness(mean + kernel.whole() @ first.weights, first.held_out))

    if blocks:
        moderated = seen.by_essay(seen.marks - first.offsets[seen.markers], len(process.features))
        unexplained = moderated[everyone] - np.concatenate([prior.mean, *means])
        kernel_rows = chain([prior.kernel], map(to_anchors, blocks, means))
        second = sparse_regression(prior.kernel, kernel_rows, style.variances[-1], unexplained)
        latent.held_out[everyone[len(rows) :]] = second.held_out[len(rows) :] + np.concatenate(
            means
        )
        solved = second.weights
    else:
        solved = posterior(prior, own).weights
    return replace(
        latent, weights=process.weights(style, rows, anchors, solved), rough=latent.weights
    )
