import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from anchormark import example, fit, load, read_essays
from anchormark.cli import main
from anchormark.essays.scale import Scale
from anchormark.essays.segmenting import words

CLASS = read_essays(example.CLASS_FILE)
TEXT_OF = {essay.id: essay.text for essay in CLASS.essays}
MARKED = {essay.id: int(essay.marks["mark"]) for essay in CLASS.essays if essay.marks["mark"]}
UNMARKED = [text for id, text in TEXT_OF.items() if id not in MARKED and text]


@pytest.fixture(scope="module", params=["referee", "length"])
def scorer(request):
    return fit(CLASS, scale=example.SCALE, preset="fast", method=request.param)


def test_neighbours_agree_with_the_marks_and_with_the_model(scorer):
    seen = 0
    for essay, explanation in zip(CLASS.essays, scorer.explain_all(CLASS)["mark"], strict=True):
        for side, other in ((1, explanation.above), (-1, explanation.below)):
            if other:
                seen += 1
                assert other.id != essay.id
                assert other.mark == MARKED[other.id]
                assert side * (other.mark - explanation.mark) >= 0
                assert side * (0.5 - other.probability) > 0
                if "028" not in (essay.id, other.id):  # Its ramble counts only as it is marked.
                    compared = scorer.compare(essay.text, TEXT_OF[other.id])
                    assert other.probability == pytest.approx(compared, abs=1e-3)
    assert seen > 60


def test_an_explanation_has_the_result_that_score_gives(scorer):
    assert [scorer.explain(text).result for text in UNMARKED] == scorer.score(UNMARKED)


def test_a_model_that_counts_words_gives_only_length_as_a_reason(monkeypatch):
    def count(texts):
        return np.array([len(words(text)) for text in texts], float)

    monkeypatch.setattr("anchormark.methods.length._lengths", count)
    scorer = fit(CLASS, scale=example.SCALE, method="length")
    whole = [text for text in UNMARKED if not scorer.explain(text).result.flags]
    given = [(text, reason) for text in whole for reason in scorer.explain(text).reasons]
    assert len(given) > 8
    for text, reason in given:
        assert reason.aspect == "Development"
        assert reason.value == len(words(text)) < reason.typical


def test_every_figure_is_that_of_an_essay_which_exists():
    few = {id: mark for id, mark in MARKED.items() if mark not in (4, 6)}
    scorer = fit(TEXT_OF.values(), [*map(few.get, TEXT_OF)], scale="1:6", preset="fast")
    lengths = {(mark, len(words(TEXT_OF[id]))) for id, mark in few.items()}
    doubled = [f"{text}\n\n{text}" for text in UNMARKED]
    seen = 0
    for text in UNMARKED + doubled:
        explanation = scorer.explain(text)
        for reason in explanation.reasons + explanation.strengths:
            mark = int(re.search(r"marked (\d)", reason.message)[1])
            assert mark in few.values()
            if reason.aspect == "Development":
                seen += 1
                assert reason.value == len(words(text))
                assert (mark, reason.typical) in lengths
    assert seen > 20


def test_a_model_file_of_format_1_explains_with_the_essay_s_own_figures_alone():
    scorer = load(Path(__file__).parents[1] / "storage/format_1/fast.anchormark")
    explained = [scorer.explain(text) for text in UNMARKED]
    messages = [reason.message for each in explained for reason in each.reasons]
    assert messages and not any("typical" in message for message in messages)
    assert any(each.above and each.below for each in explained)


def test_a_marker_who_rewards_only_spelling_gets_spelling_as_the_first_reason():
    def misspelt(text, every):
        parts = text.split(" ")
        for at in range(0, len(parts), every):
            parts[at] = re.sub(r"[a-z]", lambda letter: letter[0] + "q", parts[at], count=1)
        return " ".join(parts)

    texts = [text for text in TEXT_OF.values() if len(text) > 500]
    marks = [1 + number % 3 for number in range(len(texts))]
    spoilt = [misspelt(t, {1: 6, 2: 14, 3: 999}[m]) for t, m in zip(texts, marks, strict=True)]
    explained = fit(spoilt, marks, scale="1:3", preset="fast").explain(misspelt(texts[2], 6))
    assert explained.mark < 3
    assert explained.reasons[0].aspect == "Spelling"
    assert explained.influences[0].aspect == "errors" and explained.influences[0].steps < 0
    assert explained.reasons[0].value > explained.reasons[0].typical


def test_halving_an_essay_is_put_down_to_its_length(fast_scorer):
    text = max(UNMARKED, key=lambda text: fast_scorer.explain(text).mark or 0)
    whole, half = (
        fast_scorer.explain(each) for each in (text, text[: text.index(". ", len(text) // 2) + 1])
    )
    before, after = ({i.aspect: i.steps for i in each.influences} for each in (whole, half))
    falls = {aspect: before.get(aspect, 0) - after.get(aspect, 0) for aspect in before | after}
    assert falls["length"] == pytest.approx(max(falls.values()))
    fall = whole.result.estimate - half.result.estimate
    assert sum(falls.values()) == pytest.approx(fall, abs=0.4) and fall > 0.5


def test_no_aspect_is_both_praised_and_faulted_and_the_top_has_no_next_mark(scorer):
    explanations = scorer.explain_all(CLASS)["mark"]
    assert any(each.mark == 6 for each in explanations)
    for each in explanations:
        aspects = [reason.aspect for reason in each.reasons + each.strengths]
        assert len(aspects) == len(set(aspects))
        if each.mark == 6:
            assert (each.next_mark, each.reasons) == (None, ())


def test_a_held_essay_gets_its_hold_and_nothing_else(scorer):
    french = "Je pense que les cours devraient commencer plus tard le matin, car " * 2
    for text in ("", french + "les élèves dorment trop peu et travaillent mal."):
        explanation = scorer.explain(text)
        assert any(flag.holds for flag in explanation.result.flags)
        assert explanation == type(explanation)(explanation.result)
        assert explanation.mark is None


def test_the_model_gives_no_reasons_for_a_mark_that_it_would_not_give(scorer):
    weakest = min(MARKED, key=MARKED.get)
    essay = next(replace(e, marks={"mark": "5"}) for e in CLASS.essays if e.id == weakest)
    (explanation,) = scorer.explain_all(replace(CLASS, essays=(essay,)))["mark"]
    assert (explanation.mark, explanation.reasons, explanation.strengths) == (5, (), ())


@pytest.mark.parametrize("scale", ["6:1", "F,E,D,C,B,A"])
def test_up_means_better_on_any_scale(scale):
    name = Scale.parse(scale).mark
    marks = [name(MARKED[id] - 1) if id in MARKED else None for id in TEXT_OF]
    other = fit(TEXT_OF.values(), marks, ids=TEXT_OF, scale=scale, method="length")
    usual = fit(CLASS, scale="1:6", method="length").explain(TEXT_OF["016"])
    explained = other.explain(TEXT_OF["016"])
    assert explained.next_mark == name(usual.next_mark - 1)
    assert (explained.above.id, explained.below.id) == (usual.above.id, usual.below.id)


def test_a_saved_model_explains_alike(scorer, tmp_path):
    scorer.save(tmp_path / "model")
    assert load(tmp_path / "model").explain(TEXT_OF["016"]) == scorer.explain(TEXT_OF["016"])


def test_the_command_explains_one_essay_or_suggests_ids(capsys):
    command = ["explain", str(example.CLASS_FILE), "--method", "length"]
    assert main([*command, "016"]) == 0
    assert re.search(r"Just above it is essay \d+, marked \d", capsys.readouterr().out)
    assert main([*command, "011"]) == 0
    assert "held for a person.\n  There is no text" in capsys.readouterr().out
    assert main([*command, "0009"]) == 1
    assert "'009'" in capsys.readouterr().err
