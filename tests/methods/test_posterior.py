from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF

from anchormark.methods.referee import posterior as module
from anchormark.methods.referee.class_levels import ClassLevels
from anchormark.methods.referee.observations import Observations
from anchormark.methods.referee.posterior import Prior, posterior

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(12, 2))
MEAN, KERNEL = POINTS[:, 0] / 2, RBF(1.5)(POINTS)
OWN, NOISE, OFFSETS, SHARPNESS = 0.1, 0.2, 0.5, 1.5
CENTRED = OFFSETS * (np.eye(3) - 1 / 3)
ROWS = np.array([0, 0, 0, 1, 1, 2, 3, 4, 5, 6])
MARKED = Observations(
    ROWS, np.arange(10) % 3, RANDOM.normal(size=10), ("a", "b", "c"), np.empty((0, 2), int)
)
JUDGED = replace(MARKED, judgements=np.array([RANDOM.permutation(12)[:2] for _ in range(25)]))


@pytest.fixture(autouse=True)
def every_marker_has_the_usual_noise(monkeypatch):
    monkeypatch.setattr(module, "_NOISE_ROUNDS", 0)


def fitted(seen):
    mixed = ClassLevels(*np.zeros((2, len(seen.rows))))
    return posterior(Prior(MEAN, KERNEL, OWN, NOISE, CENTRED, SHARPNESS, mixed), seen)


def shown(seen):
    return MEAN + KERNEL @ fitted(seen).weights


def covariance_of_marks(seen):
    offsets = OFFSETS * (np.equal.outer(seen.markers, seen.markers) - 1 / 3)
    qualities = (KERNEL + OWN * np.eye(12))[np.ix_(seen.rows, seen.rows)]
    return qualities + offsets + NOISE * np.eye(len(seen.rows))


def log_density(seen):
    return multivariate_normal.logpdf(seen.marks, MEAN[seen.rows], covariance_of_marks(seen))


def test_with_marks_alone_it_is_the_conditional_of_one_gaussian():
    fit, precision = fitted(MARKED), np.linalg.inv(covariance_of_marks(MARKED))
    solved = precision @ (MARKED.marks - MEAN[ROWS])
    across = CENTRED[:, MARKED.markers]
    assert shown(MARKED) == pytest.approx(MEAN + KERNEL[:, ROWS] @ solved, abs=1e-6)
    assert fit.offsets == pytest.approx(across @ solved, abs=1e-6)
    assert fit.offset_covariance == pytest.approx(CENTRED - across @ precision @ across.T, abs=1e-6)
    assert fit.evidence == pytest.approx(log_density(MARKED))


@pytest.mark.parametrize("essay", [0, 1, 2])
def test_all_of_an_essay_s_marks_are_left_out_as_refitting_would(essay):
    fit, others = fitted(MARKED), MARKED.keeping(essay != ROWS)
    assert fit.held_out[essay] == pytest.approx(shown(others)[essay], abs=1e-6)
    assert fit.evidence + fit.essay_surprise[essay] == pytest.approx(log_density(others))


def test_with_judgements_it_finds_the_most_probable_qualities():
    def cost(unknowns):
        text, own, offsets = np.split(unknowns, [12, 24])
        quality = text + own
        errors = JUDGED.marks - quality[ROWS] - (offsets - offsets.mean())[JUDGED.markers]
        squares = errors @ errors / NOISE + own @ own / OWN + offsets @ offsets / OFFSETS
        preferences = log_expit(SHARPNESS * quality[JUDGED.judgements] @ [1, -1]).sum()
        return squares / 2 - multivariate_normal.logpdf(text, MEAN, KERNEL) - preferences

    assert shown(JUDGED) == pytest.approx(minimize(cost, np.zeros(27)).x[:12], abs=1e-3)


def test_a_judgement_is_left_out_much_as_refitting_would():
    pairs, fit = JUDGED.judgements, fitted(JUDGED)
    without = [replace(JUDGED, judgements=np.delete(pairs, n, axis=0)) for n in range(len(pairs))]
    refitted = [shown(seen)[pair] @ [1, -1] for seen, pair in zip(without, pairs, strict=True)]
    assert fit.held_out_gaps == pytest.approx(refitted, abs=0.03)
    assert shown(JUDGED)[pairs] @ [1, -1] != pytest.approx(refitted, abs=0.1)
    gained = [fitted(seen).evidence - fit.evidence for seen in without]
    assert fit.judgement_surprise == pytest.approx(gained, abs=0.1)
