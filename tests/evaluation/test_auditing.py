import json

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

import anchormark
from anchormark import AnchormarkError, EssayScorer, evaluate
from tests.conftest import write_csv
from tests.evaluation.test_evaluate import MARKS, TEXTS


def two_prompts(tmp_path, gap, vendor):
    rows = [
        {"id": row, "prompt": "ab"[row // 20], "human": mark, "vendor": vendor(row, mark)}
        for row in range(40)
        for mark in [row % 4 + gap * (row // 20)]
    ]
    return write_csv(tmp_path / "scored.csv", rows)


def test_a_constant_score_on_each_prompt_gets_no_pass(tmp_path, run):
    table = two_prompts(tmp_path, 6, lambda row, mark: 2 + 5 * (row // 20))
    audit = ("evaluate", table, "--mark", "human", "--scores", "vendor", "-o", tmp_path / "a.json")

    def verdicts():
        sections = json.loads((tmp_path / "a.json").read_text())["sections"]
        return [section["systems"][0]["verdict"] for section in sections]

    _, said = run(*audit)
    assert verdicts() == ["not judged"]
    assert "There is no verdict" in said and "pass" not in said and "meets" not in said
    run(*audit, "--prompt", "prompt")
    assert verdicts() == ["fail", "fail"]


def test_prompts_on_one_level_may_be_pooled(tmp_path, run):
    table = two_prompts(tmp_path, 0, lambda row, mark: mark)
    assert "meets all" in run("evaluate", table, "--mark", "human", "--scores", "vendor")[1]


@pytest.fixture(scope="module")
def both():
    ids = [f"e{row}" for row in range(len(MARKS))]
    scores = {"vendor": MARKS[::-1]}
    return evaluate(TEXTS, MARKS, ids=ids, scores=scores, method="referee", preset="fast")


def test_a_method_and_an_audited_column_are_each_named(both):
    assert both.verdicts == {"vendor": "fail", "referee": "pass"}
    assert "vendor (scores as given) fails" in str(both)
    assert "referee (leave-one-out) meets" in str(both)
    assert len(repr(both)) < 150 and "vendor QWK" in repr(both) and "referee QWK" in repr(both)
    with pytest.raises(AnchormarkError, match="each of vendor, referee"):
        _ = both.qwk


def test_the_predictions_give_the_figures(both):
    predictions, figures = both.predictions(), both.figures().set_index("system")
    assert list(figures.index) == ["vendor", "referee", "length"]
    for system, own in predictions.groupby("system"):
        assert (list(own.id[:2]), list(own.mark)) == (["e0", "e1"], MARKS)
        kappa = cohen_kappa_score(own.mark, own.score, labels=range(1, 7), weights="quadratic")
        assert figures.qwk[system] == pytest.approx(kappa)
    assert figures.prmse.isna().all()


def test_the_report_is_written_without_the_essays_ids(both, tmp_path):
    both.write(tmp_path / "report.html")
    assert "Operational standards for referee" in (tmp_path / "report.html").read_text("utf-8")
    saved = (tmp_path / "report.json").read_text()
    assert json.loads(saved)["mean_qwk"] == both.mean_qwk and '"e1"' not in saved


def test_an_estimator_is_cross_validated_as_scikit_learn_would():
    texts = [" ".join(["good"] * mark + [f"filler{'x' * row}"]) for row, mark in enumerate(MARKS)]
    marks, pipeline = 10 * np.array(MARKS), make_pipeline(CountVectorizer(), Ridge())
    evaluation = evaluate(texts[:20], marks[:20], method=pipeline, scale="10:60:10", folds=20)
    ours = evaluation.predictions().query("system == 'Pipeline'").estimate
    theirs = cross_val_predict(pipeline, texts[:20], marks[:20], cv=PredefinedSplit(range(20)))
    assert list(ours) == pytest.approx(theirs, abs=1e-2)


def test_estimators_and_methods_are_compared_on_the_same_folds():
    methods = {
        "ours": EssayScorer(method="length", seed=3),
        "mean": DummyRegressor(),
        "commonest": DummyClassifier(),
        "length": "length",
    }
    evaluation = evaluate(TEXTS, np.array(MARKS) / 2, method=methods)
    assert {s.checked_by for s in evaluation.sections[0].systems} == {"5-fold cross-validation"}
    found = evaluation.mean_qwk
    assert found["ours"] == pytest.approx(found["length"], abs=0.05)
    assert max(found["mean"], found["commonest"]) < 0.1
    with pytest.raises(AnchormarkError, match="'DummyRegressor' is taken"):
        evaluate(TEXTS, MARKS, method=[DummyRegressor(), DummyRegressor(strategy="median")])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"referee": {"depth": 1}}, "referee has no option 'depth'"),
        ({"referee.depth": 1}, "referee has no option 'depth'"),
        ({"depth": 1}, "length has no options"),
        ({"svr": {"C": 1}}, "'svr' is for no method that is being evaluated"),
    ],
)
def test_options_reach_the_method_that_they_name(options, message):
    with pytest.raises(AnchormarkError, match=message):
        evaluate(TEXTS, MARKS, method=["length", "referee"], preset="fast", options=options)


def test_the_estimator_passes_its_seed_on(monkeypatch):
    monkeypatch.setattr("anchormark.estimator.fit", lambda *essays, **choices: choices)
    assert EssayScorer(seed=7).fit(TEXTS, MARKS).scorer_["seed"] == 7


def test_a_table_of_one_column_is_scored_row_by_row(fast_scorer):
    frame = pd.DataFrame({"text": TEXTS[:3], "mark": MARKS[:3]})
    for table in (frame[["text"]], frame[["text"]].to_numpy()):
        assert fast_scorer.score(table) == fast_scorer.score(TEXTS[:3])
    for table in (frame, {"text": TEXTS}):
        with pytest.raises(AnchormarkError, match="texts as one column"):
            fast_scorer.score(table)
    with pytest.raises(AnchormarkError, match="prompts as one column"):
        anchormark.fit(TEXTS[:3], prompts=frame)
