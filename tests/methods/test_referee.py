from types import SimpleNamespace

import numpy as np
import pytest

import anchormark
from anchormark.marks.agreement import qwk
from anchormark.methods.referee import inference, space

FILLER = "we all know that a plant in the light will grow and make its own food each day"


def estimates(scorer, texts, **which):
    return np.array([result.estimate for result in scorer.score(texts, **which)])


def short_answers(count, seed):
    """Model-written answers whose mark is the number of key terms, whatever their length."""
    random = np.random.default_rng(seed)
    texts, marks = [], []
    for _ in range(count):
        terms = [term for term in ("water", "sugar", "oxygen") if random.random() < 0.5]
        filler = FILLER.split()[: random.integers(6, 19)]
        extra = random.choice(["soil", "garden", "summer", "green", "leaves"], 3 - len(terms))
        texts.append(" ".join([*filler, "with", *random.permutation([*terms, *extra])]) + ".")
        marks.append(len(terms))
    return texts, marks


@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_it_agrees_with_the_example_s_unseen_marks_better_than_length(example, preset):
    def agreement(**choices):
        scorer = anchormark.fit(example.texts, example.marks, scale="1:6", **choices)
        return qwk(estimates(scorer, example.intended), list(example.intended.values()))

    assert agreement(preset=preset) > max(0.9, agreement(method="length"))


def test_five_anchors_at_1_3_and_5_still_give_2_and_4(example):
    wanted, marks = [1, 1, 3, 5, 5], []
    for mark in example.marks:
        marks.append(wanted.pop(wanted.index(mark)) if mark in wanted else None)
    scorer = anchormark.fit(example.texts, marks, preset="fast")
    assert {2, 4} <= {result.mark for result in scorer.score(example.intended)}


def test_a_few_marks_overrule_the_prior_where_content_counts():
    scorer = anchormark.fit(*short_answers(40, seed=0), preset="fast")
    texts, marks = short_answers(60, seed=1)
    assert qwk(estimates(scorer, texts), marks) > 0.8


def test_more_marks_than_an_exact_process_holds_give_much_the_same(monkeypatch):
    known, (texts, marks) = short_answers(300, seed=0), short_answers(60, seed=1)
    exact = estimates(anchormark.fit(*known, preset="fast"), texts)
    monkeypatch.setattr(inference, "MOST_EXACT", 250)
    monkeypatch.setattr(inference, "SPARSE_ANCHORS", 150)
    scorer = anchormark.fit(*known, preset="fast")
    assert scorer.agreement.essays == 300
    assert 0 < np.abs(estimates(scorer, texts) - exact).mean() < 0.15
    assert qwk(exact, marks) > 0.9


@pytest.fixture
def vectors_with_two_standards(monkeypatch):
    """Essays whose encoder vectors hold a quality, and a habit that pays only in strong ones."""
    random, (texts, _) = np.random.default_rng(0), short_answers(700, seed=0)
    texts = [f"{text} {number}" for number, text in enumerate(texts)]
    vectors = random.standard_normal((len(texts), 40)).astype(np.float16)
    quality, habit = vectors.astype(float).reshape(-1, 2, 20).sum(axis=2).T / 20**0.5
    marks = 10 + 2 * quality + np.sign(quality) * habit + random.standard_normal(len(texts))

    def encode(texts, spec, device):
        rows, no_errors = [int(text.split()[-1]) for text in texts], np.zeros((1, 8))
        return [SimpleNamespace(vector=vectors[row], errors=no_errors) for row in rows]

    monkeypatch.setattr("anchormark.representations.features.encode", encode)
    return texts, marks.round()


def test_with_many_marks_essays_of_a_like_standard_count_for_more(
    vectors_with_two_standards, monkeypatch
):
    texts, marks = vectors_with_two_standards

    def fitted():
        scorer = anchormark.fit(texts[:400], marks[:400], scale="0:20")
        return scorer.agreement, np.mean((estimates(scorer, texts[400:]) - marks[400:]) ** 2)

    claimed, error = fitted()
    monkeypatch.setattr(space, "_WEIGHT_WHEN_FAR", 1)
    claimed_by_one_pass, error_of_one_pass = fitted()
    assert error < 0.97 * error_of_one_pass
    # The second pass has seen each mark through its neighbours, so it must not vouch for itself.
    assert claimed == claimed_by_one_pass


def test_traits_with_few_marks_and_with_many_are_saved_together(tmp_path):
    (texts, marks), (new, _) = short_answers(220, seed=0), short_answers(20, seed=1)
    traits = {"accuracy": marks[:15] + [None] * 205, "content": marks}
    options = {"share_traits": False}
    anchormark.fit(texts, traits, preset="fast", options=options).save(tmp_path / "model")
    loaded = anchormark.load(tmp_path / "model")
    alone = anchormark.fit(texts, marks, preset="fast")
    assert estimates(loaded, new, trait="content") == pytest.approx(estimates(alone, new), abs=1e-3)


def test_a_trait_with_few_marks_borrows_from_one_with_many():
    (texts, marks), (new, truth) = short_answers(150, seed=0), short_answers(60, seed=1)
    traits = {"content": marks, "accuracy": marks[:15] + [None] * 135}

    def error(**options):
        scorer = anchormark.fit(texts, traits, preset="fast", options=options)
        return np.abs(estimates(scorer, new, trait="accuracy") - truth).mean()

    assert error() < 0.8 * error(share_traits=False)


def test_related_marks_at_random_do_no_harm(example, fast_scorer):
    texts = [text for text in example.texts if text]
    noise = np.random.default_rng(0).integers(1, 7, len(texts))
    scorer = anchormark.fit(
        example.texts, example.marks, scale="1:6", preset="fast", related=[(texts, noise)]
    )
    assert estimates(scorer, texts) == pytest.approx(estimates(fast_scorer, texts), abs=0.25)


def test_with_no_marks_it_gives_an_order_and_no_marks(example):
    results = anchormark.fit(example.texts, preset="fast").score(example.intended)
    assert {(result.mark, result.source) for result in results} == {(None, "held")}
    order = [result.estimate for result in results]
    assert np.corrcoef(order, list(example.intended.values()))[0, 1] > 0.7


def test_length_leaves_one_out_as_refitting_would(example):
    texts, marks = list(example.intended), list(example.intended.values())
    for anchor in anchormark.fit(texts, marks, scale="1:6", method="length").standard().anchors[:3]:
        others = [None if str(row) == anchor.id else mark for row, mark in enumerate(marks)]
        refitted = anchormark.fit(texts, others, scale="1:6", method="length")
        expected = estimates(refitted, [texts[int(anchor.id)]])[0]
        assert anchor.held_out + 1 == pytest.approx(expected, abs=1e-3)
