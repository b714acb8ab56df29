"""Bayesian linear ridge regression, and its correlated form ML-ρ (Phandi, Chai and Ng 2015).

ML-ρ gives a target essay the row (x, 0) and a source essay the row (ρx, √(1 − ρ²)x). The source
essays' likelihood is then the same for every ρ, and given them the target's weights have mean ρm
and covariance I − ρ²(I − C), where m and C are the source's own posterior. So one decomposition
of the source serves every ρ and every noise level. Without a source, this is plain BLRR.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from anchormark.arrays import Floats

_LOG_NOISE = (-8.0, 16.0)


@dataclass(frozen=True)
class Ridge:
    weights: Floats
    """For a target essay's row."""
    rho: float
    noise: float
    """The noise's variance over the weights' prior variance."""


class _Evidence:
    def __init__(self, rows: Floats, marks: Floats, source: Floats, source_marks: Floats) -> None:
        self.count, self.source_count = len(marks), len(source_marks)
        spectrum, self.axes = np.linalg.eigh(source.T @ source)
        self.spectrum = spectrum.clip(0)
        self.source_pull = self.axes.T @ (source.T @ source_marks)
        self.source_squares = source_marks @ source_marks
        # However many target essays there are, at most one row for each feature is left.
        basis, self.rows = np.linalg.qr(rows @ self.axes)
        self.marks = basis.T @ marks
        self.unexplained = max(0.0, marks @ marks - self.marks @ self.marks)

    def solve(self, log_noise: float, rho: float) -> tuple[float, Floats]:
        """The log marginal likelihood at the best overall variance, and the target's weights."""
        noise = np.exp(log_noise)
        damped = self.spectrum + noise
        source_mean = self.source_pull / damped
        spread = 1 - rho**2 * self.spectrum / damped
        covariance = (self.rows * spread) @ self.rows.T + noise * np.eye(len(self.marks))
        factor = cho_factor(covariance)
        misfit = self.marks - self.rows @ (rho * source_mean)
        pull = cho_solve(factor, misfit)
        leftover = self.source_squares - self.source_pull @ source_mean + self.unexplained
        squares = leftover / noise + misfit @ pull
        total = self.count + self.source_count
        log_determinant = (
            np.log(damped / noise).sum()
            + 2 * np.log(factor[0].diagonal()).sum()
            + (total - len(self.marks)) * log_noise
        )
        likelihood = -(total * np.log(max(squares, 1e-300) / total) + log_determinant) / 2
        return likelihood, self.axes @ (rho * source_mean + spread * (self.rows.T @ pull))


def correlated_ridge(
    rows: Floats, marks: Floats, source: Floats, source_marks: Floats, rho: float | None = None
) -> Ridge:
    """Maximise the log marginal likelihood plus log(1.1 − 0.2ρ), over ρ too unless it is given."""
    evidence = _Evidence(rows, marks, source, source_marks)

    def cost(point: tuple[float, float]) -> float:
        return -evidence.solve(*point)[0] - float(np.log(1.1 - 0.2 * point[1]))

    rhos = (0.0, 1.0) if rho is None else (rho, rho)
    start = min(((noise, sum(rhos) / 2) for noise in np.linspace(*_LOG_NOISE, 7)), key=cost)
    log_noise, best_rho = minimize(cost, start, method="L-BFGS-B", bounds=[_LOG_NOISE, rhos]).x
    return Ridge(evidence.solve(log_noise, best_rho)[1], float(best_rho), float(np.exp(log_noise)))


def bayesian_ridge(rows: Floats, marks: Floats) -> Ridge:
    return correlated_ridge(rows, marks, rows[:0], marks[:0], rho=0.0)
