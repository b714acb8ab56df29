"""The class pass. The statements and essays here are model-written."""

from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from anchormark import fit
from anchormark.essays.in_memory import collection_of
from anchormark.essays.text import Text
from anchormark.review.class_review import ClassReview
from anchormark.review.near_copies import NearCopies


def reviewed(scorer, texts, marks=None, ids=None):
    essays = collection_of(texts, marks, ids=ids)
    return scorer.review(essays)["mark"]


def flagged(results, code):
    return {row: f.message for row, r in enumerate(results) for f in r.flags if f.code == code}


def reworded(text, every):
    return " ".join("quite" if at % every == 3 else word for at, word in enumerate(text.split()))


def made_up(seed, words=80):
    random = Random(seed)
    return " ".join(f"w{random.randrange(3000)}" for _ in range(words))


def added(index, ids, texts):
    return index.add(ids, [*map(Text.of, texts)])


def test_the_example_class_raises_nothing_and_keeps_every_mark(fast_scorer, example):
    essays = collection_of(example.texts, example.marks)
    before = fast_scorer.mark(essays)["mark"]
    after = reviewed(fast_scorer, example.texts, example.marks)
    assert [replace(result, review=0) for result in after] == [replace(r, review=0) for r in before]
    assert all(new.review >= old.review for new, old in zip(after, before, strict=True))


def test_welfare_comes_first_even_on_a_marked_essay_or_in_text_left_out(fast_scorer, example):
    texts = [*example.texts, "I want to end my life."]
    marked = next(row for row, mark in enumerate(example.marks) if mark)
    texts[marked] += " My father hits me."
    results = reviewed(fast_scorer, texts, [*example.marks, None])
    ranked = sorted(range(len(texts)), key=lambda row: -results[row].review)
    assert set(ranked[:2]) == set(flagged(results, "welfare")) == {marked, len(texts) - 1}
    assert results[ranked[1]].review > results[ranked[2]].review
    assert (results[marked].mark, results[marked].source) == (example.marks[marked], "marker")


def test_score_and_explain_alone_report_welfare_and_the_class_pass_keeps_it(fast_scorer, example):
    text = example.texts[1] + " My father hits me."
    for result in (*fast_scorer.score([text]), fast_scorer.explain(text).result):
        assert ([flag.code for flag in result.flags], result.review) == (["welfare"], 2)
    for result in reviewed(fast_scorer, [text, text]):
        assert [flag.code for flag in result.flags] == ["welfare", "near-copy"]


def test_a_slip_is_pointed_out_and_kept(example):
    best = example.marks.index(6)
    marks = [1 if row == best else mark for row, mark in enumerate(example.marks)]
    results = reviewed(fit(example.texts, marks, scale="1:6", preset="fast"), example.texts, marks)
    assert list(flagged(results, "slip")) == [best]
    assert flagged(results, "slip")[best].startswith("You gave 1, and your other marks suggest")
    assert (results[best].mark, results[best].review) == (1, 0.98)


def test_a_new_file_that_reuses_an_id_is_judged_on_its_own_essay(fast_scorer, example):
    best, worst = example.marks.index(6), example.marks.index(1)
    texts, ids = [example.texts[best]], [worst]
    assert not flagged(reviewed(fast_scorer, texts, [6], ids), "slip")
    assert flagged(reviewed(fast_scorer, texts, [1], ids), "slip")


def test_near_copies_name_each_other(fast_scorer, example):
    results = reviewed(fast_scorer, [*example.texts, reworded(example.texts[1], 12)])
    assert flagged(results, "near-copy") == {
        1: "Much of its wording is the same as in 40",
        40: "Much of its wording is the same as in 1",
    }


def test_a_copy_in_a_later_batch_names_the_earlier_essay(fast_scorer, example):
    review = ClassReview(fast_scorer.standards, fast_scorer.prompt_of)
    for ids, texts in ((["a", "b"], example.texts[1:3]), (["c"], example.texts[2:3])):
        essays = collection_of(texts, ids=ids)
        results = review.add(essays, fast_scorer.mark(essays))["mark"]
    assert flagged(results, "near-copy") == {0: "Much of its wording is the same as in b"}


def test_short_answers_that_agree_are_not_copies():
    assert added(NearCopies(), ["a", "b", "c"], ["The cell wall is rigid."] * 2 + [""]) == {}


def test_copies_are_found_in_every_earlier_batch():
    index = NearCopies()
    texts = [made_up(seed, 50) for seed in range(2600)]
    assert added(index, [str(row) for row in range(len(texts))], texts) == {}
    assert added(index, ["x", "y"], [texts[3], reworded(texts[2555], 25)]) == {0: "3", 1: "2555"}
    assert added(index, ["\ud800"], [made_up(-5000)]) == added(index, ["short"], ["Bees."]) == {}
    assert added(index, ["p", "q"], [made_up(-5000), texts[700]]) == {0: "\ud800", 1: "700"}


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([3, 20, 100])), max_size=6))
def test_copies_agree_with_the_exact_resemblance(recipes):
    texts = [reworded(made_up(seed), every) for seed, every in recipes]
    phrases = [set(zip(w, w[1:], w[2:], strict=False)) for w in map(str.split, texts)]
    found = added(NearCopies(), [str(row) for row in range(len(texts))], texts)
    for row, own in enumerate(phrases):
        others = [other for at, other in enumerate(phrases) if at != row]
        likest = max((len(own & other) / len(own | other) for other in others), default=0)
        assert row in found if likest > 0.6 else likest > 0.25 or row not in found
