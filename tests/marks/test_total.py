import numpy as np
import pytest

from anchormark.essays.rubric_reading import parse_rubric
from anchormark.marks.result import Result
from anchormark.marks.total import TraitErrors, total_of

RUBRIC = parse_rubric(
    "Criterion|0-9|10-20\nIdeas (x2)|a|b\nOrder|a|b\nStyle|a|b\nGrades: A 60, B 40, C 0"
)
ERRORS = TraitErrors(dict.fromkeys(RUBRIC.scales, 3.29), 0.5)


def given(mark):
    return Result(mark, None, None, None, "marker")


def modelled(mark):
    return Result(mark, mark, max(mark - 3, 0), min(mark + 3, 20), "model")


def total(*results, errors=ERRORS):
    return total_of(RUBRIC, dict(zip(RUBRIC.scales, results, strict=False)), errors)


def test_a_person_s_marks_add_up_exactly():
    result = total(given(15), given(4.5), given(5))
    assert (result.mark, result.low, result.high, result.source) == (39.5, 39.5, 39.5, "marker")
    assert (RUBRIC.grade(result.mark), result.flags) == ("C", ())


def test_there_is_no_total_until_every_criterion_has_a_mark():
    held = Result(None, 9.0, 6, 12, "held")
    assert total(given(1), given(1), held).mark is total(given(1), given(1)).mark is None


def test_only_a_range_that_crosses_a_boundary_is_flagged():
    clear, close = (total(given(mark), given(10), modelled(10)) for mark in (15, 11))
    assert (clear.low, clear.high, clear.flags, clear.review) == (47, 53, (), 0)
    assert [flag.code for flag in close.flags] == ["grade-boundary"]
    assert "39 to 45" in close.flags[0].message and "C to B" in close.flags[0].message
    assert close.mark == 42 and close.review > 0


@pytest.mark.parametrize("correlation", [0, 0.4, 0.8])
def test_the_range_holds_nine_in_ten_simulated_totals(correlation):
    covariance = 4 * (correlation + (1 - correlation) * np.eye(3))
    marks = np.random.default_rng(0).multivariate_normal([10] * 3, covariance, 20_000)
    totals = (marks @ [2, 1, 1]).round()
    result = total(*[modelled(10)] * 3, errors=TraitErrors(ERRORS.reach, correlation))
    assert np.mean((result.low <= totals) & (totals <= result.high)) == pytest.approx(
        0.9, abs=0.025
    )
