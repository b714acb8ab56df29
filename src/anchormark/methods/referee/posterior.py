"""Marks and judgements as evidence on the essays' quality and the markers' offsets.

    quality = what the text shows + what it does not, which is the essay's own
    mark = quality + the marker's offset + the level of their class + the marker's noise
    P(one essay is preferred to another) = logistic(sharpness × their gap in quality)

The last is Bradley and Terry's model, in the Laplace approximation of Chu and Ghahramani (2005).
With marks alone the posterior is exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array, diags_array
from scipy.special import expit, log_expit

from anchormark.arrays import Floats
from anchormark.methods.referee.class_levels import ClassLevels
from anchormark.methods.referee.gaussian_process import inverse
from anchormark.methods.referee.observations import Observations, Rows

_MOST_STEPS = 100
_SETTLED = 1e-7
_NOISE_ROUNDS = 3
_USUAL_NOISE_WORTH = 8
"""In marks."""
_LEVEL_VARIANCE = 0.4
"""Of the factor by which the classes' lifts differ from those expected."""


@dataclass(frozen=True)
class Prior:
    mean: Floats
    kernel: Floats
    """These two are of the quality that the text shows."""
    own_variance: float
    noise: float
    """The usual variance of a marker's noise."""
    offsets: Floats
    """The covariance of the markers' offsets."""
    sharpness: float
    class_levels: ClassLevels


@dataclass(frozen=True)
class Posterior:
    weights: Floats
    """The quality that any text shows is its prior mean, plus its kernel with these essays."""
    offsets: Floats
    offset_covariance: Floats
    noises: Floats
    held_out: Floats
    """The quality that each essay's text shows, without any of that essay's marks."""
    held_out_gaps: Floats
    """For each judgement, the gap that the two texts show without it."""
    evidence: float
    essay_surprise: Floats
    judgement_surprise: Floats
    """These three are logs: the marginal likelihood, and what leaving each out would add to it."""


@dataclass(frozen=True)
class _Design:
    """A line for each observation, as a few places among the unknowns and their coefficients."""

    places: Rows
    coefficients: Floats

    def __getitem__(self, lines: Rows | slice) -> "_Design":
        return _Design(self.places[lines], self.coefficients[lines])

    def matrix(self, unknowns: int) -> csr_array:
        lines = np.repeat(np.arange(len(self.places)), self.places.shape[1])
        cells = self.coefficients.ravel(), (lines, self.places.ravel())
        return csr_array(cells, shape=(len(self.places), unknowns))

    def between(self, matrix: Floats, other: "_Design") -> Floats:
        """For each group of lines, these lines × `matrix` × the other's, transposed."""
        cells = matrix[self.places[:, :, None, :, None], other.places[:, None, :, None, :]]
        product: Floats = np.einsum(
            "gia,gijab,gjb->gij", self.coefficients, cells, other.coefficients
        )
        return product


@dataclass(frozen=True)
class _Mode:
    """Of the unknowns: qualities, offsets, each class's further lift, and the lifts' weight."""

    values: Floats
    covariance: Floats
    log_determinant: float
    slopes: Floats
    curvatures: Floats
    """These two are the derivatives of each observation's log likelihood."""


def posterior(prior: Prior, seen: Observations) -> Posterior:
    """`seen` numbers its essays as the prior does."""
    essays, markers, marks = len(prior.mean), len(seen.names), len(seen.marks)
    design = _design(seen, prior)
    mean = np.concatenate([prior.mean, np.zeros(2 * markers), [1]])
    lines, offsets = design.matrix(len(mean)), slice(essays, essays + markers)
    precision, log_determinant = _precision(prior)
    noises = np.full(markers, prior.noise)
    mode = _mode(mean, precision, lines, seen.marks, noises[seen.markers])
    for _ in range(_NOISE_ROUNDS if markers > 1 else 0):
        noises = _noises(mode, design, seen, prior.noise)
        mode = _mode(mean, precision, lines, seen.marks, noises[seen.markers])

    weights = lines.T @ mode.slopes
    shown = mode.values[:essays] - prior.own_variance * weights[:essays]
    # How the quality that the texts show moves, when an observation pulls on the unknowns.
    response = lines.T @ diags_array(prior.own_variance * mode.curvatures) @ lines @ mode.covariance
    response += mode.covariance
    response[np.diag_indices(essays)] -= prior.own_variance
    held_out, essay_surprise = shown.copy(), np.zeros(essays)
    for group in _marks_of_each_essay(seen.rows):
        rows = seen.rows[group[:, 0]]
        pull, essay_surprise[rows] = _without_marks(mode, design, group)
        essay = _Design(rows[:, None, None], np.ones((len(rows), 1, 1)))
        held_out[rows] -= (essay.between(response, design[group])[:, 0] * pull).sum(axis=1)

    judged = design[np.arange(marks, len(mode.slopes))[:, None]]
    margins, variances = (
        lines[marks:] @ mode.values,
        judged.between(mode.covariance, judged).ravel(),
    )
    unexplained = 1 - mode.curvatures[marks:] * variances
    pull = mode.slopes[marks:] / unexplained
    gaps = shown[seen.judgements] @ [1, -1]
    # MacKay's approximation to a logistic function's mean under a Gaussian.
    odds = (margins - variances * pull) / np.sqrt(1 + np.pi / 8 * variances / unexplained)
    misfit = mode.slopes[:marks] ** 2 / mode.curvatures[:marks]
    misfit -= np.log(mode.curvatures[:marks] / (2 * np.pi))
    complexity = weights @ (mode.values - mean) + log_determinant + mode.log_determinant
    return Posterior(
        weights[:essays],
        mode.values[offsets],
        mode.covariance[offsets, offsets].copy(),
        noises,
        held_out,
        gaps - judged.between(response, judged).ravel() * pull / prior.sharpness,
        float(log_expit(margins).sum() - (misfit.sum() + complexity) / 2),
        essay_surprise,
        -log_expit(odds),
    )


def _design(seen: Observations, prior: Prior) -> _Design:
    essays, markers, ones = len(prior.mean), len(seen.names), np.ones(len(seen.rows), np.intp)
    offsets, levels = essays + seen.markers, prior.class_levels
    places = [seen.rows, offsets, offsets + markers, ones * (essays + 2 * markers)]
    preferences = np.tile([prior.sharpness, -prior.sharpness, 0, 0], (len(seen.judgements), 1))
    return _Design(
        np.vstack([np.column_stack(places), seen.judgements[:, [0, 1, 1, 1]]]),
        np.vstack([np.column_stack([ones, ones, levels.doubt, levels.expected]), preferences]),
    )


def _precision(prior: Prior) -> tuple[Floats, float]:
    each_marker = np.eye(len(prior.offsets))
    covariance = block_diag(
        prior.kernel, prior.offsets + 1e-8 * each_marker, each_marker, _LEVEL_VARIANCE
    )
    covariance[np.diag_indices(len(prior.mean))] += prior.own_variance
    return inverse(covariance)


def _mode(mean: Floats, precision: Floats, lines: csr_array, marks: Floats, noise: Floats) -> _Mode:
    """Newton's method, which needs one step where there are only marks."""

    def derivatives(values: Floats) -> tuple[Floats, Floats]:
        expected, margins = np.split(lines @ values, [len(marks)])
        upset = expit(-margins)
        return np.append((marks - expected) / noise, upset), np.append(1 / noise, upset - upset**2)

    values, only_marks = mean, lines.shape[0] == len(marks)
    for _ in range(_MOST_STEPS):
        slopes, curvatures = derivatives(values)
        covariance, log_determinant = inverse(lines.T @ diags_array(curvatures) @ lines + precision)
        step = covariance @ (lines.T @ slopes - precision @ (values - mean))
        moved = np.abs((lines @ step)[len(marks) :]).max(initial=0)
        values = values + step / max(moved / 3, 1)  # A full step can overshoot from far away.
        if only_marks or moved < _SETTLED:
            break
    return _Mode(values, covariance, log_determinant, derivatives(values)[0], curvatures)


def _noises(mode: _Mode, design: _Design, seen: Observations, usual: float) -> Floats:
    """MacKay's fixed point for each marker's noise, drawn towards the usual."""
    marks = len(seen.marks)
    each, precisions = design[np.arange(marks)[:, None]], mode.curvatures[:marks]
    freedom = 1 - precisions * each.between(mode.covariance, each).ravel()
    squares, worth = (mode.slopes[:marks] / precisions) ** 2, _USUAL_NOISE_WORTH
    shared = (squares.sum() + usual * worth) / (freedom.sum() + worth)
    noises: Floats = (seen.by_marker(squares) + shared * worth) / (seen.by_marker(freedom) + worth)
    if (again := np.bincount(seen.rows)[seen.rows] > 1).any():
        # A set's marks lie close together, so only essays that several marked show all the noise.
        in_full = (squares[again].sum() + usual * worth) / (freedom[again].sum() + worth)
        noises *= max(in_full / shared, 1)
    return noises


def _marks_of_each_essay(rows: Rows) -> Iterator[Rows]:
    """For each number of marks that an essay has, a line of marks for each such essay."""
    order = np.argsort(rows, kind="stable")
    counts = np.bincount(rows)[rows[order]]
    return (order[counts == count].reshape(-1, count) for count in np.unique(counts))


def _without_marks(mode: _Mode, design: _Design, group: Rows) -> tuple[Floats, Floats]:
    """The pull that each line of marks has on the unknowns, and its surprise given all the rest."""
    precisions, slopes = mode.curvatures[group], mode.slopes[group]
    variances = design[group].between(mode.covariance, design[group])
    unexplained = np.eye(group.shape[1]) - precisions[:, :, None] * variances
    pull = np.linalg.solve(unexplained, slopes[:, :, None])[:, :, 0].astype(float)
    determinant = np.linalg.slogdet(unexplained * precisions[:, None] / (2 * np.pi))[1]
    return pull, ((pull * slopes / precisions).sum(axis=1) - determinant) / 2
