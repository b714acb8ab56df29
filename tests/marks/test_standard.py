"""The checks on a class, with simulated marks whose true agreement with the estimates is known."""

import re

import numpy as np
import pytest

import anchormark
from anchormark import Scale
from anchormark.essays.in_memory import collection_of
from anchormark.marks.advice import advice, marks_to_aim_at, scheme_advice
from anchormark.marks.fitting import fit_standard
from anchormark.marks.mixed_scales import on_a_larger_scale
from anchormark.marks.standard import Standard, error_and_reach
from anchormark.methods.protocol import Fit, Task

SCALE = Scale(0, 20)


def standard_of(marks, held_out, scale=SCALE, swayed=(), **reported):
    positions, held_out = np.array(marks, float), np.array(held_out, float)
    task = Task(["word " * (50 + row % 7) for row in range(len(marks))], positions, scale.levels)
    fit = Fit(None, [held_out], unaided=[held_out], **reported)
    ids = [str(row) for row in range(len(marks))]
    return fit_standard(task, "mark", scale, ids, fit, 0, held_out, set(map(str, swayed)))


def simulated(count, correlation, seed=0):
    covariance = 9 * np.array([[1, correlation], [correlation, 1]])
    marks, held_out = np.random.default_rng(seed).multivariate_normal([10, 10], covariance, count).T
    return np.rint(marks).clip(0, 20), held_out


def code(standard):
    return standard.doubt and standard.doubt.code


def refitted(example, count, seed, shuffle=False):
    random = np.random.default_rng(seed)
    rows = random.permutation([row for row, mark in enumerate(example.marks) if mark])[:count]
    sources = random.permutation(rows) if shuffle else rows
    marks = {row: example.marks[source] for row, source in zip(rows, sources, strict=True)}
    given = [marks.get(row) for row in range(len(example.texts))]
    try:
        return anchormark.fit(example.texts, given, scale="1:6", preset="fast").standard()
    except anchormark.AnchormarkError:
        return None


def test_eight_marks_give_drafts_unless_they_are_beside_the_wrong_essays(example):
    honest, shuffled = (
        [refitted(example, 8, seed, shuffle) for seed in range(12)] for shuffle in (False, True)
    )
    assert sum(each.draft and not each.doubt for each in honest) >= 11
    assert sum(not each or code(each) == "low-agreement" for each in shuffled) >= 6


@pytest.mark.parametrize(("correlation", "held"), [(0.3, True), (0.5, False)])
def test_many_marks_outweigh_what_is_usual(correlation, held):
    standard = standard_of(*simulated(2000, correlation))
    assert standard.likely_agreement == pytest.approx(correlation, abs=0.04)
    assert (bool(standard.doubt), standard.draft) == (held, False)


def test_judgements_count_for_and_against():
    marks, contrary, alike = [7, 9, 10, 12, 14], [13, 12, 9, 11, 7], [10, 8, 11, 10, 11]
    foreseen = [np.tile([3.0, 2.0, 4.0], 10)]
    assert code(standard_of(marks, contrary)) == "low-agreement"
    assert code(standard_of(marks, alike)) is None
    marks, contrary, alike = (
        [*each, *[fill] * 4] for each, fill in [(marks, np.nan), (contrary, 10), (alike, 10)]
    )
    assert code(standard_of(marks, contrary, held_out_gaps=foreseen)) is None
    assert code(standard_of(marks, alike, held_out_gaps=[-foreseen[0]])) == "low-agreement"


def test_marks_given_after_seeing_the_model_s_lift_a_hold_and_prove_nothing():
    marks, held_out = simulated(8, -0.5)
    blind = standard_of(marks, held_out)
    accepted = np.arange(4, 16)
    later = standard_of([*marks, *accepted], [*held_out, *accepted], swayed=range(8, 20))
    assert (code(blind), code(later)) == ("low-agreement", None)
    assert later.agreement == blind.agreement and later.draft
    assert later.reach > 0.95 * blind.reach
    alone = standard_of(accepted, accepted, swayed=range(12))
    assert (alone.result(10).mark, alone.agreement, alone.draft) == (10, None, True)
    assert alone.reach > accepted.std()


def test_ranges_widen_when_marks_are_few():
    assert (
        error_and_reach([1, -1] * 3, 1.3)[1] > 1.15 * error_and_reach([1, -1] * 300, 1.3)[1] > 1.85
    )


def test_ranges_from_eight_marks_hold_the_mark_nine_times_in_ten():
    covered = []
    for seed in range(100):
        marks, estimates = simulated(28, 0.7, seed)
        standard = standard_of(marks[:8], estimates[:8])
        results = map(standard.result, estimates[8:])
        covered += [r.low <= mark <= r.high for r, mark in zip(results, marks[8:], strict=True)]
    assert 0.88 < np.mean(covered) < 0.97


@pytest.mark.parametrize("noise", [0.35, 0.5, 1.5, 2])
def test_each_essay_s_own_range_holds_the_mark_nine_times_in_ten(noise):
    scale, random = Scale(0, 10), np.random.default_rng(0)
    centres = random.uniform(4, 6, 5000)
    errors = np.rint(centres + random.normal(0, noise, 5000)) - centres
    standard = Standard("", "mark", scale, (), None, *error_and_reach(errors, noise))
    covered = []
    for estimate in np.linspace(4, 5, 21):
        result, marks = standard.result(estimate), np.rint(random.normal(estimate, noise, 5000))
        covered.append(np.mean((result.low <= marks) & (marks <= result.high)))
    assert min(covered) > 0.88
    assert np.mean(covered) < 0.98


def test_far_beyond_the_marks_is_held_on_a_stated_scale_too():
    marks = np.linspace(5, 24, 25).round()
    standard = standard_of(marks, marks + 0.4, Scale(0, 30))
    assert [standard.result(at).mark for at in (-1, 0.4, 3, 26, 29)] == [None, None, 3, 26, None]
    assert "below the marks that you gave (5 to 24)" in standard.result(0).flags[0].message
    assert standard_of(marks - 5, marks - 5, Scale(0, 30)).result(-9).mark == 0


def test_a_stray_mark_stretches_no_one_else_s_mark_or_range():
    marks = np.tile(np.arange(6), 3)
    held_out = [*marks + 0.3, 4]
    slipped = standard_of([*marks, 8], held_out, Scale(1, 9, inferred=True), strays=[[18]])
    without = standard_of(marks, held_out[:-1], Scale(1, 6, inferred=True))
    for at in (0, 2.6, 5.6, 6.5):
        ours, right = slipped.result(at), without.result(at)
        assert (ours.mark, ours.low, ours.high) == (right.mark, right.low, right.high)


@pytest.mark.parametrize("count", [8, 10, 24])
def test_a_9_among_marks_up_to_6_gives_no_one_else_more_than_6(example, count):
    rows = [row for row, mark in enumerate(example.marks) if mark][:count]
    marks = [mark if row in rows else None for row, mark in enumerate(example.marks)]
    marks[slip := marks.index(6)] = 9
    essays = collection_of(example.texts, marks)
    results = anchormark.fit(essays, preset="fast").review(essays)["mark"]
    assert max(result.high for result in results if result.source == "model") <= 6
    assert "slip" in [flag.code for flag in results[slip].flags]


def test_marks_out_of_two_totals_hold_the_class_or_on_a_stated_scale_are_flagged(example):
    marks = [m and (round(m * 10 / 6) if row > 22 else m) for row, m in enumerate(example.marks)]
    results = anchormark.fit(example.texts, marks, preset="fast").score(example.intended)
    assert all(r.mark is None and "mixed-scales" in [f.code for f in r.flags] for r in results)
    essays = collection_of(example.texts, marks)
    stated = anchormark.fit(essays, preset="fast", scale="0:10").review(essays)["mark"]
    assert "model" in {result.source for result in stated}
    asked = [row for row, r in enumerate(stated) if any("larger" in f.message for f in r.flags)]
    assert len(asked) >= 7 and min(asked) > 17


def test_percentages_among_marks_out_of_20_are_found_in_any_order():
    marks, unaided = simulated(25, 0.7)
    ids, larger = [f"essay {row}" for row in range(25)], [2, 3, 11, 17, 20]
    assert on_a_larger_scale(ids, marks, unaided) == []
    order = np.argsort(marks)
    assert on_a_larger_scale(ids, marks[order], unaided[order]) == []
    three_poor = np.where(np.isin(range(25), [1, 9, 15]), 2, marks + 10)
    assert on_a_larger_scale(ids, three_poor, unaided) == []
    marks[larger] *= 5
    # The weakest percentage could be a mark out of 20.
    assert on_a_larger_scale(ids, marks, unaided) == [ids[r] for r in larger if marks[r] > 25]


def test_on_a_long_scale_review_is_not_flat(example):
    marks = [mark and 5 * mark - row % 5 for row, mark in enumerate(example.marks)]
    results = anchormark.fit(example.texts, marks, scale="0:30", preset="fast").score(example.texts)
    reviews = [result.review for result in results if result.source == "model"]
    assert np.subtract(*np.quantile(reviews, [0.9, 0.1])) > 0.08


@pytest.mark.parametrize("size", [12, 28, 200, 5000])
@pytest.mark.parametrize("correlation", [-0.3, 0.5, 0.9])
def test_she_is_told_to_stop_well_before_the_end(size, correlation):
    marks, held_out = simulated(120, correlation)
    aim, count = marks_to_aim_at(size), 5
    assert f"aim at {aim}" in advice([None], size)
    while more := re.search(
        r"(\d+) more", said := advice([standard_of(marks[:count], held_out[:count])], size)
    ):
        count += int(more[1])
    assert "stop" in said
    assert count <= (aim if correlation == 0.9 else min(2 * aim, size))


def test_the_aim_grows_slowly_with_the_class():
    assert [marks_to_aim_at(size) for size in (4, 12, 28, 200, 5000)] == [4, 6, 8, 21, 50]


def test_a_mark_scheme_is_suggested_where_the_model_misses_something():
    assert "mark scheme" in scheme_advice([standard_of(*simulated(50, 0.35))])
    assert scheme_advice([standard_of(*simulated(50, 0.8)), None]) == ""
