from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact
from sklearn.linear_model import BayesianRidge

from anchormark.errors import AnchormarkError
from anchormark.methods.ease import blrr, ml_rho, svr
from anchormark.methods.ease.features import fisher_p_values, good_among, useful_ngrams
from anchormark.methods.ease.ridge import bayesian_ridge, correlated_ridge
from anchormark.methods.protocol import Settings
from anchormark.representations.ease_features import dense_features, prompt_words, read
from anchormark.representations.word_hashes import commonest, hashes_of
from tests.methods.made_up_essays import task


def test_lengths_and_prompt_words_counted_by_hand():
    essay = read("Yes, cars don't stop. An automobile goes!", "en")
    features = dense_features(essay, prompt_words("Write about cars.", "en"))
    assert features[:6].tolist() == [41, 10, 1, 1, 2, 4.1]
    assert features[8:].tolist() == [1, 2, 1 / 7, 2 / 7]
    assert dense_features(essay, prompt_words("", "en"))[8:].tolist() == [0, 0, 0, 0]


def test_scrambled_words_have_bad_tag_ngrams():
    assert read("She didn't take the old dog to the park.", "en").measures[6] == 0
    assert read("The the to didn't she old take park dog.", "en").measures[6] >= 3


def test_the_second_bag_is_corrected_and_stemmed():
    written, stemmed = read("Libaries helped", "en").bags
    assert written.tolist() == hashes_of(["libaries", "helped", "libaries helped"]).tolist()
    assert stemmed.tolist() == read("library helps", "en").bags[1].tolist()


def test_a_word_that_one_essay_alone_uses_is_never_kept():
    bags = [hashes_of(["name"] * 9 + ["the"]), hashes_of(["the"])]
    assert commonest(bags, 10).tolist() == hashes_of(["the"]).tolist()


def test_fisher_values_match_scipys():
    random = np.random.default_rng(0)
    good = random.random(40) < 0.5
    present = random.random((40, 60)) < np.linspace(0, 1, 60) + 0.2 * good[:, None]
    tables = [[[(c & g).sum(), (~c & g).sum()] for g in (good, ~good)] for c in present.T]
    assert fisher_p_values(present, good) == pytest.approx([fisher_exact(t)[1] for t in tables])


def test_useful_ngrams_are_the_most_telling_in_either_direction():
    good = good_among(np.array([0.1] * 4 + [0.2] * 2 + [0.3] * 4))
    assert good.sum() == 6
    bags = [hashes_of(["the", "thus" if is_good else "meh"]) for is_good in good]
    assert set(useful_ngrams(bags, good, 750, 2)) == set(hashes_of(["thus", "meh"]))


def regression(count, weights, seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, len(weights)))
    return rows, rows @ weights + random.normal(size=count)


def oracle(rows, marks):
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    return BayesianRidge(fit_intercept=False, tol=1e-10, max_iter=5000, **flat).fit(rows, marks)


WEIGHTS = np.random.default_rng(0).normal(size=(2, 30))


def test_blrr_matches_scikit_learn():
    rows, marks = regression(80, WEIGHTS[0], 1)
    assert bayesian_ridge(rows, marks).weights == pytest.approx(oracle(rows, marks).coef_, abs=1e-4)


@pytest.mark.parametrize("count", [10, 60])
@pytest.mark.parametrize("rho", [0, 0.6, 1])
def test_ml_rho_matches_ridge_on_the_augmented_features(rho, count):
    rows, marks = regression(count, WEIGHTS[0], 1)
    source, source_marks = regression(90, WEIGHTS[1], 2)
    augmented = np.block([[rows, 0 * rows], [rho * source, np.sqrt(1 - rho**2) * source]])
    expected = oracle(augmented, np.concatenate([marks, source_marks])).coef_[:30]
    found = correlated_ridge(rows, marks, source, source_marks, rho).weights
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("rho", [0, 0.7, 1])
def test_rho_is_recovered(rho):
    shared, other = np.linalg.qr(WEIGHTS.T)[0].T * 5
    source = regression(400, rho * shared + np.sqrt(1 - rho**2) * other, 2)
    assert correlated_ridge(*regression(200, shared, 1), *source).rho == pytest.approx(rho, abs=0.1)


def test_only_ml_rho_takes_related_prompts_and_it_needs_them():
    for method in (blrr, svr):
        with pytest.raises(AnchormarkError, match="cannot learn from related"):
            method.fit([task(8)], [task(8)], Settings())
    with pytest.raises(AnchormarkError, match="on another prompt"):
        ml_rho.fit([task(8)], [], Settings())


def test_another_language_is_learnt_with_a_notice(capsys):
    german = replace(task(24), language="de")
    assert np.corrcoef(blrr.fit([german], [], Settings()).held_out[0], german.positions)[0, 1] > 0.7
    assert "only for English" in capsys.readouterr().err
