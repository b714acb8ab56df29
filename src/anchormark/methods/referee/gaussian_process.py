"""Gaussian process regression on arrays. Equations are Rasmussen and Williams's (2006)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.linalg.lapack import dpotri

from anchormark.arrays import Floats

_ROUNDS = 5
_LONGEST_STEP, _SETTLED = 1.5, 0.15


@dataclass(frozen=True)
class Regression:
    weights: Floats
    """The posterior mean at any point is its kernel with the anchors, times these."""
    held_out: Floats
    """Each target's leave-one-out prediction."""


def inverse(matrix: Floats) -> tuple[Floats, float]:
    """A positive definite matrix's inverse and the log of its determinant. It is overwritten."""
    root = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    log_determinant = 2 * float(np.log(root.diagonal()).sum())
    lower, _ = dpotri(root, lower=True, overwrite_c=True)
    whole = np.add(lower, lower.T, order="C")
    np.fill_diagonal(whole, lower.diagonal())
    return whole, log_determinant


def exact_regression(kernel: Floats, noise: float, targets: Floats) -> Regression:
    """Equation 2.27 for the weights, and 5.12 for leave-one-out."""
    precision, _ = inverse(kernel + noise * np.eye(len(kernel)))
    weights = precision @ targets
    return Regression(weights, targets - weights / precision.diagonal())


def sparse_regression(
    among_anchors: Floats, to_anchors: Iterable[Floats], noise: float, targets: Floats
) -> Regression:
    """The subset of regressors (section 8.3.1), from blocks of the targets' kernel rows.

    It is ridge regression on whitened kernel rows, so leave-one-out follows from the leverages.
    """
    root = cholesky(among_anchors + 1e-6 * np.eye(len(among_anchors)), lower=True)
    blocks, information = [], noise * np.eye(len(among_anchors))
    for rows in to_anchors:
        block = solve_triangular(root, rows.T, lower=True, check_finite=False)
        information += block @ block.T
        blocks.append(block.astype(np.float32))
    parts = np.split(targets, np.cumsum([block.shape[1] for block in blocks])[:-1])
    covariance = np.linalg.inv(information)
    slopes = covariance @ sum(block @ part for block, part in zip(blocks, parts, strict=True))
    fitted = np.concatenate([slopes @ block for block in blocks])
    single = covariance.astype(np.float32)
    leverage = np.concatenate([np.sum(block * (single @ block), axis=0) for block in blocks])
    return Regression(
        solve_triangular(root, slopes, lower=True, trans="T"),
        targets - (targets - fitted) / (1 - leverage),
    )


def kernel_weights(
    kernels: Sequence[Floats], fixed: float, targets: Floats, usual: Floats, trust: float
) -> Floats:
    """The most probable weight of each kernel and, last, of the noise.

    Newton's method on their logs, with the marginal likelihood's gradient (equation 5.9) and
    Gilmour, Thompson and Cullis's (1995) average information for its curvature. Each weight is
    drawn towards its `usual` value as if that had been seen `trust` times.
    """
    weights, identity = usual, np.eye(len(targets))
    parts = [*kernels, identity]
    for _ in range(_ROUNDS):
        # Not SciPy's: its threads and NumPy's would take turns to spin against each other.
        precision = np.linalg.inv(sum(map(np.multiply, weights, parts)) + fixed)
        solved = precision @ targets
        pulls = weights[:, None] * [part @ solved for part in parts]
        degrees = weights * [np.vdot(part, precision) for part in parts]
        slopes = pulls @ solved - degrees + trust * (usual / weights - 1)
        curvatures = pulls @ precision @ pulls.T + np.diag(trust * np.maximum(usual / weights, 1))
        step = np.linalg.solve(curvatures, slopes).clip(-_LONGEST_STEP, _LONGEST_STEP)
        weights = weights * np.exp(step)
        if np.abs(step).max() < _SETTLED:
            break
    return weights
