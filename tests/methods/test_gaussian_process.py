import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from anchormark.methods.referee import gaussian_process as gp

RANDOM = np.random.default_rng(0)
POINTS, NEW = RANDOM.normal(size=(30, 3)), RANDOM.normal(size=(5, 3))
TARGETS = np.sin(POINTS[:, 0]) + POINTS[:, 1] / 2 + RANDOM.normal(size=30) / 3
KERNEL, NOISE = RBF(1.5), 0.2
ALL = np.arange(30)


def oracle(rows):
    return GaussianProcessRegressor(KERNEL, alpha=NOISE, optimizer=None).fit(
        POINTS[rows], TARGETS[rows]
    )


def test_the_posterior_and_leave_one_out_match_scikit_learn():
    posterior = gp.exact_regression(KERNEL(POINTS), NOISE, TARGETS)
    assert KERNEL(NEW, POINTS) @ posterior.weights == pytest.approx(oracle(ALL).predict(NEW))
    refitted = [oracle(row != ALL).predict(POINTS[[row]])[0] for row in ALL]
    assert posterior.held_out == pytest.approx(refitted)


def test_the_sparse_posterior_is_exact_when_every_point_is_an_anchor():
    kernel = KERNEL(POINTS)
    sparse = gp.sparse_regression(kernel, np.array_split(kernel, 4), NOISE, TARGETS)
    assert KERNEL(NEW, POINTS) @ sparse.weights == pytest.approx(oracle(ALL).predict(NEW), abs=1e-3)


def test_sparse_leave_one_out_matches_refitting():
    among, across = KERNEL(POINTS[:8]), KERNEL(POINTS, POINTS[:8])
    refitted = [
        across[row]
        @ gp.sparse_regression(among, [across[row != ALL]], NOISE, TARGETS[row != ALL]).weights
        for row in ALL
    ]
    held_out = gp.sparse_regression(among, np.array_split(across, 3), NOISE, TARGETS).held_out
    assert held_out == pytest.approx(refitted, abs=1e-4)


def test_kernel_weights_maximise_the_likelihood_when_the_usual_ones_are_not_trusted():
    def cost(logs):
        return -multivariate_normal.logpdf(
            TARGETS, cov=np.exp(logs[0]) * KERNEL(POINTS) + np.exp(logs[1]) * np.eye(30)
        )

    found = gp.kernel_weights([KERNEL(POINTS)], 0.0, TARGETS, np.array([5.0, 5.0]), 0)
    assert found == pytest.approx(np.exp(minimize(cost, [0, 0]).x), rel=0.05)
