"""What the referee makes of judgements, several markers and stray marks."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import mixedlm

from anchormark.essays.text import Text
from anchormark.methods import referee
from anchormark.methods.protocol import Rating, Settings, Task
from anchormark.methods.referee import inference

WORDS = [a + b + c for a in "bcdfglmprst" for b in "aeiou" for c in ("n", "tter", "ll", "nding")]


def fitted(task):
    fit = referee.fit([task], [], Settings("fast"))
    return fit, fit.model.estimate(task.texts, 0)


def generated(count, seed=0):
    """Essays and their quality on 0:30, of which the length shows about two thirds."""
    random = np.random.default_rng(seed)
    shown, hidden = random.normal(size=(2, count))
    lengths = (90 * np.exp(shown / 3)).astype(int)
    texts = [Text.of(" ".join(random.choice(WORDS, length)) + ".") for length in lengths]
    return texts, 15 + 3.3 * shown + 2.2 * hidden


def rated(texts, ratings):
    positions = np.full(len(texts), np.nan)
    for row in {each.row for each in ratings}:
        positions[row] = np.mean([each.position for each in ratings if each.row == row])
    return Task(texts, positions, 31, ratings=ratings)


def sureness(markers):
    return markers.severity / np.sqrt(markers.covariance.diagonal())


@pytest.fixture(scope="module")
def example_task(example):
    rows = [row for row, text in enumerate(example.texts) if text]
    positions = np.array([example.marks[row] for row in rows], float) - 1
    return Task([Text.of(example.texts[row]) for row in rows], positions, 6)


def test_one_judgement_changes_next_to_nothing(example_task):
    _, before = fitted(example_task)
    best, worst = before.argmax(), before.argmin()
    for pair in [(best, worst), (worst, best), (8, 13)]:
        _, after = fitted(replace(example_task, judgements=[pair]))
        assert 0 < np.abs(after - before).mean() < 0.02


@pytest.mark.parametrize("honest", [True, False])
def test_many_judgements_help_and_are_checked_without_themselves(honest):
    (texts, quality), random = generated(40), np.random.default_rng(1)
    task = Task(texts, np.where(np.arange(40) < 6, quality.round(), np.nan), 31)
    pairs = [(a, b) for a in range(40) for b in range(a) if random.random() < 0.25]
    order = (lambda row: -quality[row]) if honest else (lambda row: random.random())
    fit, judged = fitted(replace(task, judgements=[sorted(pair, key=order) for pair in pairs]))
    agreed = np.mean(fit.held_out_gaps[0] > 0)
    if honest:
        assert agreed > 0.8
        assert np.std(judged - quality) < 0.7 * np.std(fitted(task)[1] - quality)
    else:
        assert agreed < 0.6


def test_a_harsh_and_a_generous_marker_are_found_through_the_texts():
    texts, quality = generated(150)
    offsets = [-3, 3, 0, 0, 0]
    ratings = [Rating(row, f"m{row % 5}", quality[row] + offsets[row % 5]) for row in range(120)]
    fit, estimates = fitted(rated(texts, ratings))
    assert fit.markers[0].names == ("m0", "m1", "m2", "m3", "m4")
    assert fit.markers[0].severity == pytest.approx(np.negative(offsets), abs=1)
    assert (np.abs(sureness(fit.markers[0])) > 2.5).tolist() == [True, True, False, False, False]
    assert estimates.mean() == pytest.approx(quality.mean(), abs=0.4)


def test_a_marker_who_has_only_begun_hardly_moves_the_standard():
    texts, quality = generated(60)
    ratings = [Rating(row, f"m{row % 2}", quality[row]) for row in range(40)]
    _, before = fitted(rated(texts, ratings))
    _, after = fitted(rated(texts, [*ratings, Rating(0, "new", quality[0] - 4)]))
    assert abs(np.mean(after - before)) < 0.2


def test_a_top_set_does_not_make_its_teacher_look_generous():
    named = []
    for seed in range(6):
        texts, quality = generated(100, seed)
        ability = quality + np.random.default_rng(seed + 100).normal(0, 2, 100)
        sets = ability.argsort().argsort() // 20
        fit, _ = fitted(rated(texts, [Rating(r, str(sets[r]), quality[r]) for r in range(100)]))
        named += list(np.abs(sureness(fit.markers[0])) > 1.8)
    assert np.mean(named) <= 0.1


def test_where_everyone_marks_everything_severity_is_the_mixed_model_s():
    (texts, quality), random = generated(30), np.random.default_rng(1)
    marks = quality[:, None] + [-2, 0.5, 3, 0] + random.normal(size=(30, 4)) * [1, 1, 1, 2.5]
    ratings = [Rating(row, str(m), mark) for (row, m), mark in np.ndenumerate(marks)]
    markers = fitted(rated(texts, ratings))[0].markers[0]
    model = mixedlm("position ~ 0 + marker", pd.DataFrame(ratings), groups="row").fit()
    levels = model.fe_params.to_numpy()
    assert markers.severity == pytest.approx(levels.mean() - levels, abs=0.06)
    assert markers.scatter[:3] == pytest.approx([1, 1, 1], abs=0.45)
    assert 1.8 < markers.scatter[3] < 3


def test_markers_are_moderated_past_the_size_of_an_exact_process(monkeypatch):
    texts, quality = generated(300)
    task = rated(texts, [Rating(r, str(r % 2), quality[r] + 4 * (r % 2)) for r in range(260)])
    _, exact = fitted(task)
    monkeypatch.setattr(inference, "MOST_EXACT", 250)
    monkeypatch.setattr(inference, "SPARSE_ANCHORS", 150)
    fit, estimates = fitted(task)
    assert fit.markers[0].severity == pytest.approx([2, -2], abs=0.5)
    assert np.abs(estimates - exact)[260:].mean() < 0.4


def test_one_named_marker_is_the_same_as_none(example_task):
    ratings = [Rating(row, "Ann", example_task.positions[row]) for row in example_task.marked]
    fit, estimates = fitted(replace(example_task, ratings=ratings))
    assert fit.markers == [None]
    assert estimates == pytest.approx(fitted(example_task)[1])


@pytest.mark.parametrize(("count", "mark"), [(1, 8), (1, 54), (3, -1)])
def test_stray_marks_move_nobody_else(example_task, count, mark):
    rows = np.sort(example_task.marked[example_task.positions[example_task.marked] >= 4][:count])
    with_strays, without = (example_task.positions.copy() for _ in range(2))
    with_strays[rows], without[rows] = mark, np.nan
    fit, estimates = fitted(replace(example_task, positions=with_strays))
    assert fit.strays[0].tolist() == rows.tolist()
    assert estimates == pytest.approx(fitted(replace(example_task, positions=without))[1])
    assert fit.held_out[0][rows] == pytest.approx(estimates[rows])


def test_the_few_right_answers_among_many_wrong_ones_are_no_strays():
    positions = np.array([3.0] * 3 + [1] * 2 + [0] * 35)
    assert not len(fitted(Task(generated(40)[0], positions, 4))[0].strays[0])


def test_a_marker_who_rewards_concision_is_followed_from_a_few_marks():
    texts, quality = generated(60)
    positions = np.where(np.arange(60) < 8, (30 - quality).round(), np.nan)
    _, estimates = fitted(Task(texts, positions, 31, shorter_is_better=True))
    assert np.corrcoef(estimates, 30 - quality)[0, 1] > 0.7
