import random
import textwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import anchormark
from anchormark import AnchormarkError
from anchormark.essays.in_memory import collection_of
from anchormark.marks.agreement import Agreement, qwk


def fit(texts, marks, **choices):
    return anchormark.fit(texts, marks, preset="fast", **choices)


def codes(result):
    return [flag.code for flag in result.flags]


def relabelled(example, new):
    return [None if mark is None else new(mark) for mark in example.marks]


def test_kappa_is_right_when_a_middle_level_is_absent():
    first, second = [1, 1, 2, 2, 6, 6], [1, 2, 1, 6, 2, 6]
    expected = cohen_kappa_score(first, second, labels=range(1, 7), weights="quadratic")
    assert qwk(first, second) == pytest.approx(expected) == pytest.approx(0.393, abs=5e-4)


def test_the_interval_of_agreement_holds_the_truth_nine_times_in_ten():
    draws = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (1000, 25))
    intervals = [Agreement.between(*draw.T, "") for draw in draws]
    assert 0.86 < np.mean([each.low < 0.7 < each.high for each in intervals]) < 0.95


def test_one_exemplar_for_each_point_of_a_short_scale_is_enough(example):
    wanted, marks = {1: "fail", 3: "pass", 4: "merit", 6: "distinction"}, []
    scale = ",".join(wanted.values())
    for mark in example.marks:
        marks.append(wanted.pop(mark, None))
    results = fit(example.texts, marks, scale=scale).score(example.intended)
    estimates = [result.estimate for result in results]
    assert np.corrcoef(estimates, list(example.intended.values()))[0, 1] > 0.8


def test_the_order_of_rows_changes_nothing(example, fast_scorer):
    rows = random.Random(0).sample(list(zip(example.texts, example.marks, strict=True)), 40)
    shuffled = fit(*zip(*rows, strict=True), scale="1:6")
    assert shuffled.score(example.texts) == fast_scorer.score(example.texts)


@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_a_saved_model_gives_one_result_alone_or_in_any_batch(example, tmp_path, preset):
    scorer = anchormark.fit(example.texts, example.marks, preset=preset)
    scorer.save(tmp_path / "model")
    alone = anchormark.load(tmp_path / "model")
    expected = [alone.score([text])[0] for text in example.texts]
    assert anchormark.load(tmp_path / "model").score(example.texts[::-1])[::-1] == expected
    assert scorer.score(example.texts) == expected


def test_results_are_the_same_when_batches_overlap_in_two_threads(
    example, fast_scorer, monkeypatch
):
    texts = [*example.texts, "", "I want to kill myself. " + example.texts[0]]
    expected = fast_scorer.score(texts)
    monkeypatch.setattr("anchormark.scoring.batches._ESSAYS_PER_BATCH", 7)
    assert fast_scorer.score(texts) == expected and "welfare" in codes(expected[-1])


def test_what_one_model_found_in_its_fit_is_not_taken_for_another_s(example, fast_scorer):
    texts = [*example.texts, "Far too long. " * 3 + " ".join(example.texts[:12])]
    essays = collection_of(texts, [*example.marks, max(filter(None, example.marks))])
    own = fit(essays, None)
    assert not own.screen(essays.essays, "")[-1].held
    fit(essays, None)
    assert fast_scorer.screen(essays.essays, "")[-1].flags[0].code == "too-long"


def test_how_an_essay_was_typed_does_not_change_its_mark(example, fast_scorer):
    texts = list(example.intended)
    retyped = [textwrap.fill(t, 60).replace("'", "’").replace(" a ", "\u00a0a ") for t in texts]
    assert fast_scorer.score(retyped) == fast_scorer.score(texts)


def test_comparison_is_symmetric_and_follows_quality(example, fast_scorer):
    worst, *_, best = sorted(example.intended, key=example.intended.get)
    assert fast_scorer.compare(best, worst) > 0.99
    assert fast_scorer.compare(best, best) == 0.5
    first, second = list(example.intended)[:2]
    assert fast_scorer.compare(first, second) + fast_scorer.compare(second, first) == pytest.approx(
        1
    )


@settings(max_examples=40)
@given(st.text())
def test_any_text_gets_a_consistent_result(fast_scorer, text):
    [result] = fast_scorer.score([text])
    if result.source == "held":
        assert result.mark is None
        assert any(flag.holds for flag in result.flags)
    else:
        assert 1 <= result.low <= result.mark <= result.high <= 6


def test_shuffled_marks_are_not_trusted(example):
    texts = [text for text, mark in zip(example.texts, example.marks, strict=True) if mark]
    marks = [mark for mark in example.marks if mark]
    held = 0
    for seed in range(20):
        results = fit(texts, random.Random(seed).sample(marks, len(marks))).score(example.intended)
        held += all(r.mark is None and "low-agreement" in codes(r) for r in results)
    assert held >= 18


def test_labels_and_reversed_scales_give_the_same_marks(example, fast_scorer):
    texts = list(example.intended)[1:]  # The first rambles, and is held.
    expected = [result.mark for result in fast_scorer.score(texts)]
    levels = ["A1", "A2", "B1", "B2", "C1", "C2"]
    by_label = fit(example.texts, relabelled(example, lambda m: levels[m - 1]), scale=levels)
    assert [levels.index(r.mark) + 1 for r in by_label.score(texts)] == expected
    german = fit(example.texts, relabelled(example, lambda m: 7 - m), scale="6:1")
    results = german.score(texts)
    assert [7 - result.mark for result in results] == expected
    assert all(result.low <= result.mark <= result.high for result in results)


@pytest.mark.parametrize("scale", [None, "1:6"])
def test_marks_where_1_is_best_are_refused_with_the_right_scale(example, scale):
    with pytest.raises(AnchormarkError, match="scale='6:1', or shorter_is_better=True"):
        fit(example.texts, relabelled(example, lambda mark: 7 - mark), scale=scale)


def test_an_essay_well_beyond_the_marked_range_is_held_not_capped(example):
    marks = relabelled(example, lambda mark: mark if mark <= 4 else None)
    best = max(example.intended, key=example.intended.get)
    [inferred] = fit(example.texts, marks).score([best])
    assert (inferred.mark, inferred.source) == (None, "held")
    assert "beyond-marks" in codes(inferred)
    assert inferred.estimate > 4.75


def test_each_prompt_has_its_own_scale(example, fast_scorer):
    marks = example.marks + relabelled(example, lambda mark: 10 * mark)
    scales = {"a": "1:6", "b": "10:60:10"}
    scorer = fit(example.texts * 2, marks, prompts=["a"] * 40 + ["b"] * 40, scale=scales)
    text = list(example.intended)[-1]
    mark = fast_scorer.score([text])[0].mark
    assert [r.mark for r in scorer.score([text, text], prompts=["b", "a"])] == [10 * mark, mark]
    with pytest.raises(AnchormarkError, match="does not know the prompt 'c'"):
        scorer.score([text], prompts=["c"])


def test_data_frame_columns_with_gaps_work_like_lists(example, fast_scorer):
    frame = pd.DataFrame({"text": example.texts, "mark": example.marks}).replace("", None)
    for marks in (frame["mark"], frame["mark"].astype("Int64"), frame[["mark"]]):
        scorer = fit(frame["text"], marks, scale=(1, 6))
        assert scorer.score(frame["text"]) == fast_scorer.score(example.texts)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"texts": "one essay"}, "as a list"),
        ({"marks": [1, 2]}, "40 texts and 2 marks"),
        ({"method": "magic"}, "Choose from referee"),
        ({"preset": "quick"}, "standard or fast"),
        ({"options": {"depth": 3}}, "no option 'depth'"),
        ({"scale": {"essay 2": "1:6"}}, "no prompt or mark column called 'essay 2'"),
        ({"prompt_text": {"mark": "Why?"}}, "no prompt called 'mark'"),
        ({"points": {"mark": ["Sleep helps"]}}, "no prompt called 'mark'"),
        ({"ids": ["a"] * 40}, "40 essays have the id 'a'"),
    ],
)
def test_misuse_is_explained(example, change, message):
    given = {"texts": example.texts, "marks": example.marks, "preset": "fast"}
    with pytest.raises(AnchormarkError, match=message):
        anchormark.fit(**given | change)


def test_the_estimator_works_in_a_pipeline(example):
    marked = {t: m for t, m in zip(example.texts, example.marks, strict=True) if m}
    marked |= example.intended
    pipeline = clone(make_pipeline(anchormark.EssayScorer(scale="1:6", preset="fast")))
    assert cross_val_score(pipeline, list(marked), list(marked.values()), cv=3).min() > 0.75


def test_an_english_essay_in_a_german_class_is_held(example):
    sentences = [
        "Ich finde, dass die Schule am Morgen später beginnen sollte.",
        "Viele Kinder sind in der ersten Stunde noch sehr müde.",
        "Wer genug schläft, kann dem Unterricht besser folgen.",
        "Allerdings müssen die meisten Eltern früh zur Arbeit fahren.",
        "Deshalb könnte die Bibliothek schon um sieben Uhr öffnen.",
        "Ich hoffe, dass Sie über meinen Vorschlag nachdenken werden.",
    ]
    marks = [1, 2, 3, 4, 5, 6] * 2
    texts = [" ".join(random.Random(n).sample(sentences, mark)) for n, mark in enumerate(marks)]
    english = (
        "I think that the school day should start later because we are all so tired in the "
        "morning and do not like it."
    )
    [result] = fit(texts, marks).score([english])
    assert (result.mark, result.flags[0].code) == (None, "language")
