import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import cohen_kappa_score

from anchormark import AnchormarkError, evaluate, example, fit, read_essays
from anchormark.cli import main
from anchormark.evaluation.figures import Undefined
from anchormark.outputs.evaluation_report import evaluation_report
from anchormark.outputs.evaluation_text import evaluation_json, summary_lines

CLASS = read_essays(example.CLASS_FILE)
TEXTS = [essay.text for essay in CLASS.essays if essay.marks["mark"]]
MARKS = [int(essay.marks["mark"]) for essay in CLASS.essays if essay.marks["mark"]]


def audit(marks, scores, scale="1:6", **more):
    return evaluate([""] * len(marks), marks, scores=scores, scale=scale, **more)


def first_system(evaluation):
    return evaluation.sections[0].systems[0]


def verdicts(evaluation):
    return {check.name: check.verdict for check in first_system(evaluation).checks}


def test_known_answers_with_absent_levels():
    system = first_system(audit([1, 1, 2, 2, 6, 6], [1, 2, 1, 6, 2, 6]))
    assert system.rounded.qwk == pytest.approx(0.393, abs=5e-4)
    assert (system.rounded.exact, system.rounded.adjacent) == pytest.approx((2 / 6, 4 / 6))
    cells = {(cell.mark, cell.score): cell.essays for cell in system.confusion}
    assert cells == dict.fromkeys([(1, 1), (1, 2), (2, 1), (2, 6), (6, 2), (6, 6)], 1)


def test_a_method_gets_the_agreement_that_its_scorer_reports():
    evaluation = evaluate(CLASS, preset="fast", curve=False)
    assert [system.name for system in evaluation.sections[0].systems] == ["referee", "length"]
    assert evaluation.qwk == pytest.approx(fit(CLASS, preset="fast").agreement.qwk)
    assert evaluation.sections[0].essays == 24


@pytest.mark.parametrize("folds", [None, 4])
def test_shuffled_marks_cannot_be_predicted(folds):
    marks = np.random.default_rng(1).permutation(MARKS)
    evaluation = evaluate(TEXTS, marks, preset="fast", folds=folds, curve=False)
    assert evaluation.qwk < 0.35
    assert first_system(evaluation).verdict == "fail"
    assert first_system(evaluation).checked_by.startswith("4-fold" if folds else "leave-one-out")


def test_an_essays_mark_on_one_trait_is_kept_from_its_estimate_on_another():
    marks = np.random.default_rng(1).permutation(MARKS)
    assert evaluate(TEXTS, {"a": marks, "b": marks}, preset="fast", curve=False).qwk < 0.35


def test_an_essay_that_would_be_held_still_counts_and_an_empty_one_is_declared():
    french = "Je pense que les cours devraient commencer plus tard, car les élèves dorment peu. "
    usual = evaluate(TEXTS, MARKS, method="length")
    more = evaluate([*TEXTS, french + "Il faut changer.", ""], [*MARKS, 6, 1], method="length")
    assert more.sections[0].essays == 25
    assert more.qwk < usual.qwk
    assert "no text to estimate from: 1" in " ".join(more.sections[0].notes)


def test_each_prompt_has_its_own_scale_and_the_mean_is_plain():
    marks = [*MARKS, *(10 * mark for mark in MARKS[:15]), None]
    prompts = ["a"] * 24 + ["b"] * 15 + ["unmarked"]
    texts = [*TEXTS, *TEXTS[:15], TEXTS[0]]
    evaluation = evaluate(texts, marks, prompts=prompts, method="length", scale={"b": "10:60:10"})
    assert [(s.prompt, str(s.scale)) for s in evaluation.sections] == [
        ("a", "1:6"),
        ("b", "10:60:10"),
    ]
    alone = [evaluate(TEXTS[:n], MARKS[:n], method="length", scale="1:6").qwk for n in (24, 15)]
    assert evaluation.qwk == pytest.approx(np.mean(alone))
    assert len(LexborHTMLParser(evaluation_report(evaluation)).css(".matrix")) == 2


def test_each_trait_is_set_against_its_own_second_rater():
    second = {"ideas 2": MARKS, "style 2": [max(mark - 1, 1) for mark in MARKS]}
    traits = {"ideas": MARKS, "style": MARKS}
    sections = evaluate(TEXTS, traits, second=second, method="length").sections
    assert [section.raters.exact for section in sections] == pytest.approx([1, 2 / 24])
    with pytest.raises(AnchormarkError, match="one column of second marks for each"):
        evaluate(TEXTS, traits, second=MARKS, method="length")


def test_the_interval_covers_the_true_kappa():
    random = np.random.default_rng(0)
    marks = random.integers(1, 7, 20_000)
    scores = np.clip(marks + random.integers(-2, 3, len(marks)), 1, 6)
    true = cohen_kappa_score(marks, scores, weights="quadratic")
    parts = (slice(start, start + 100) for start in range(0, 2000, 100))
    intervals = [first_system(audit(marks[part], scores[part])).qwk_interval for part in parts]
    assert sum(each.low <= true <= each.high for each in intervals) >= 17
    assert max(each.high - each.low for each in intervals) < 0.25


def test_a_biased_system_fails_the_standard_that_it_breaks():
    marks = np.tile([2, 3, 4, 5], 60)
    groups = np.repeat(["a", "b"], 120)
    fair = audit(marks, marks, second=marks, groups=groups)
    assert set(verdicts(fair).values()) == {"pass"}
    for scores, broken in (
        (marks + 0.3, "SMD"),
        (marks + np.where(groups == "a", 0.2, -0.2), "Difference by group"),
    ):
        found = verdicts(audit(marks, scores, second=marks, groups=groups))
        assert [name for name in found if found[name] == "fail"] == [broken]
    noisy = audit(marks, marks + np.tile([1, 0, -1], 80), second=marks)
    assert (verdicts(noisy)["QWK"], verdicts(noisy)["QWK degradation"]) == ("pass", "fail")


def test_a_small_group_is_marked_and_fails_only_when_chance_cannot_explain_it():
    marks = np.tile([2, 3, 4, 5], 53)
    groups = ["Large"] * 100 + [" large"] * 100 + ["small"] * 12
    for shift, verdict in ((np.tile([1.0, -0.6], 6), "pass"), (np.full(12, -1.0), "fail")):
        evaluation = audit(marks, marks + np.pad(shift, (200, 0)), groups=groups)
        large, small = first_system(evaluation).fairness[0].groups
        assert (large.essays, large.small, small.small) == (200, False, True)
        assert abs(small.difference) > 0.1
        assert verdicts(evaluation)["Difference by group"] == verdict


def test_the_curve_rises_with_marks_and_ends_at_the_headline_figure():
    evaluation = evaluate(TEXTS, MARKS, preset="fast")
    curve = evaluation.sections[0].curve
    assert [point.marks for point in curve.measured] == [6, 10, 15, 24]
    assert curve.measured[0].qwk < curve.measured[-1].qwk == pytest.approx(evaluation.qwk)


def test_an_undefined_figure_says_why():
    evaluation = audit([3, 3, 3], [3, 3, 3])
    assert evaluation.qwk == Undefined("every mark and score is the same")
    rounded = json.loads(evaluation_json(evaluation))["sections"][0]["systems"][0]["rounded"]
    assert (rounded["qwk"], rounded["exact"]) == (None, 1)
    assert rounded["undefined"]["correlation"] == "every essay has the same mark"
    assert first_system(evaluation).verdict == "not judged"


def nulls_have_reasons(value):
    if isinstance(value, dict):
        nulls = {name for name, item in value.items() if item is None}
        return nulls == set(value.get("undefined", ())) and nulls_have_reasons([*value.values()])
    return all(map(nulls_have_reasons, value)) if isinstance(value, list) else True


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(1, 3),
            st.sampled_from([1, 2, 2.4, 9]),
            st.sampled_from([None, 1, 2]),
            st.sampled_from(["", "a", "<script>"]),
        ),
        min_size=1,
        max_size=9,
    )
)
def test_any_small_table_gives_strict_json_and_a_safe_page(rows):
    marks, scores, second, groups = zip(*rows, strict=True)
    evaluation = audit(marks, scores, "1:3", second=second, groups=groups)
    assert nulls_have_reasons(json.loads(evaluation_json(evaluation), parse_constant=pytest.fail))
    page = LexborHTMLParser(evaluation_report(evaluation))
    assert not page.css("script, link, [src]")
    assert "nan" not in (page.html + " ".join(summary_lines(evaluation))).lower()


def run(tmp_path, table, *options):
    (tmp_path / "table.csv").write_text(table)
    return main(["evaluate", str(tmp_path / "table.csv"), *options])


def test_the_command_audits_a_table_without_essays(tmp_path, capsys):
    table = "id,human,other,machine\n1,1,1,1.2\n2,2,NA,2.1\n3,3,3,2.9\n4,4,5,7\n5,2,2,\n"
    options = ("--scores", "Machine", "--second", "other", "-o", str(tmp_path / "audit.html"))
    assert run(tmp_path, table, *options) == 0
    said = capsys.readouterr().out.lower()
    assert "no score in 'machine': 1" in said and "ends of 1:5: 1" in said
    (section,) = json.loads((tmp_path / "audit.json").read_text())["sections"]
    assert (section["essays"], section["raters"]["essays"]) == (4, 3)
    assert section["systems"][0]["rounded"]["exact"] == 0.75
    assert LexborHTMLParser((tmp_path / "audit.html").read_text(encoding="utf-8")).css("svg")


def test_the_command_compares_methods_on_the_same_folds(tmp_path):
    options = ["--method", "length", "--method", "referee", "--preset", "fast", "--folds", "3"]
    options += ["--related", str(example.CLASS_FILE)]
    assert (
        main(["evaluate", str(example.CLASS_FILE), *options, "-o", str(tmp_path / "a.json")]) == 0
    )
    length, referee = json.loads((tmp_path / "a.json").read_text())["sections"][0]["systems"]
    assert length["checked_by"] == referee["checked_by"] == "3-fold cross-validation"
    assert referee["lead"] == pytest.approx(referee["rounded"]["qwk"] - length["rounded"]["qwk"])
    assert referee["lead"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scores", "machine"], "row 3: 'good' in the column 'machine'"),
        (["--scores", "robot"], "no column 'robot' of scores to audit. Choose from machine"),
        (["--scores", "mark"], "cannot be both the marks and the scores to audit"),
        (["--second", "machine", "--scale", "1:3"], "row 3: 'good' in the column 'machine'"),
        (["--judgements", "pairs.csv"], "Leave out --judgements"),
        (["--folds", "1"], "Choose from 2 to 20"),
        (["-o", "report.pdf"], "End it in .html or .json"),
        ([], "Mark at least 5"),
    ],
)
def test_bad_input_gets_a_message(tmp_path, capsys, options, message):
    table = "id,text,mark,machine\n1,One essay.,1,1\n2,Another essay.,3,good\n"
    assert run(tmp_path, table, *options) == 1
    assert message in capsys.readouterr().err
