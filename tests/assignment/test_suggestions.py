import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchormark.example import CLASS_FILE
from anchormark.review.pairing import next_pair
from anchormark.review.sampling import spread_sample
from tests.conftest import write_csv


def suggested(printed):
    return re.findall(r"^  (\S+)$", printed, re.MULTILINE)


@pytest.mark.parametrize("count", [5, 10, 25])
def test_any_number_of_suggestions_is_spread_over_the_class(count):
    places = np.sort(spread_sample(range(400), count, ())) / 400
    assert np.abs(places - (np.arange(count) + 0.5) / count).max() < 1 / count


def test_suggestions_make_up_for_marks_given_only_to_the_best():
    assert max(spread_sample(range(400), 8, set(range(390, 400)))) < 220


def test_suggestions_take_in_the_kinds_of_essay_that_no_mark_yet_speaks_for():
    kinds = np.arange(400) % 4
    marked = set(np.flatnonzero(kinds < 3)[::25].tolist())
    [chosen] = spread_sample(range(400), 1, marked, (), np.eye(4)[kinds])
    assert kinds[chosen] == 3


@given(st.integers(1, 30), st.sets(st.integers(0, 29)), st.sets(st.integers(0, 29)))
def test_every_free_essay_is_suggested_once_and_the_same_one_at_a_time(size, marked, skipped):
    chosen = spread_sample(range(size), 40, marked, skipped)
    assert sorted(chosen) == sorted(set(range(size)) - marked - skipped)
    assert spread_sample(range(size), 1, marked | set(chosen[:3]), skipped) == chosen[3:4]


@pytest.mark.parametrize("size", [0, 1, 2, 7])
def test_every_pair_is_shown_once(size):
    ranked, shown = [str(rank) for rank in range(size)], []
    while pair := next_pair(ranked, shown):
        shown.append(pair)
    assert sorted(tuple(sorted(pair)) for pair in shown) == list(combinations(ranked, 2))


def test_pairs_share_the_judgements_out_evenly():
    ranked, shown = list(range(50)), []
    for _ in range(150):
        shown.append(next_pair(ranked, shown))
    assert np.ptp(np.bincount(np.ravel(shown))) <= 3


def test_suggest_offers_only_unmarked_essays_that_can_be_marked(run, example):
    status, printed = run("suggest", CLASS_FILE, "-n", 30, "--preset", "fast")
    ordinary = {row["id"] for row in example.rows if row["text"] in example.intended}
    assert status == 0
    assert set(suggested(printed)) == ordinary
    assert "only 14 left" in printed
    assert "Agreement with your marks so far: QWK 0.9" in printed


@pytest.mark.parametrize("marks", [0, 2])
def test_suggest_needs_no_marks_and_ignores_the_order_of_the_file(run, example, tmp_path, marks):
    rows = [row | {"mark": row["mark"] * (at < marks)} for at, row in enumerate(example.rows)]
    first, second = (
        suggested(run("suggest", write_csv(tmp_path / "c.csv", own), "--preset", "fast")[1])
        for own in (rows, rows[::-1])
    )
    assert first == second
    assert len(set(first) - {row["id"] for row in rows[:marks]}) == 10


def test_essays_held_for_want_of_marks_near_them_are_suggested_first(run, example, tmp_path):
    true = {r["id"]: int(r["mark"] or example.intended.get(r["text"], 0)) for r in example.rows}
    rows = [row | {"mark": row["mark"] * (true[row["id"]] >= 4)} for row in example.rows]
    path = write_csv(tmp_path / "c.csv", rows)
    printed = run("suggest", path, "-n", 4, "--scale", "1:6", "--preset", "fast")[1]
    assert "Mark some of the weaker ones" in printed
    assert [1 <= true[id] <= 3 for id in suggested(printed)] == [True] * 4


def test_suggest_gives_each_prompt_its_own(run, example, tmp_path):
    rows = [
        {"id": f"{'ab'[at % 2]}{at}", "text": text, "task": "ab"[at % 2]}
        for at, text in enumerate(example.texts)
    ]
    path = write_csv(tmp_path / "c.csv", rows)
    printed = run("suggest", path, "--prompt", "task", "-n", 2, "--preset", "fast")[1]
    assert [id[0] for id in suggested(printed)] == ["a", "a", "b", "b"]


def test_suggest_refuses_a_count_of_nothing(run):
    assert run("suggest", CLASS_FILE, "-n", 0) == (
        1,
        "anchormark: -n is 0. Give a number from 1 to 1,000.\n",
    )
