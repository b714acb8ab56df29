from itertools import combinations

import choix
import numpy as np
import pytest
from scipy.stats import spearmanr

from anchormark import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.judgements_file import read_judgements
from benchmarks.judgements import abilities
from tests.conftest import read_csv, write_csv

ESSAYS = Collection(
    "class.csv",
    (
        Essay("007", "One.", "", aliases=("First.docx", "twin")),
        Essay("b", "Two.", "", aliases=("twin",)),
        Essay("blank", "", ""),
        Essay("other", "Three.", "", prompt="2"),
    ),
)


def read(tmp_path, text):
    (tmp_path / "j.csv").write_text(text, encoding="utf-8")
    return read_judgements(tmp_path / "j.csv", ESSAYS)


@pytest.mark.parametrize(
    "text",
    [
        "better,worse\n007,b\n",
        "\ufeffJudge;Loser ID;Winner ID\r\nx; b ;007\r\n\r\n",
        "chosen,notChosen\nfirst.DOCX,B\n",
        "Candidate Chosen,Candidate Not Chosen\n007,b\n",
        "essay_a,essay_b,winner\nb,007,007\n",
        "left,right,better\nb,007,Right\n",
    ],
)
def test_the_usual_layouts_give_the_same_judgement(tmp_path, text):
    assert read(tmp_path, text) == [("007", "b")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n007,b\n", "does not say which essay won"),
        ("better,worse\n", "no rows"),
        ("better,winner,worse\n007,007,b\n", "seem to say the same thing"),
        ("better,worse\n007,b\n7,b\n", "row 3: class.csv has no essay called '7'"),
        ("better,worse\ntwin,b\n", "several essays called 'twin'"),
        ("better,worse\nb,b\n", "row 2: 'b' and 'b' are not two different essays"),
        ("better,worse\nb,\n", "not two different essays"),
        ("better,worse\nb,blank\n", "'blank' has no text"),
        ("better,worse\nb,other\n", "on the same prompt"),
        ("first,second,winner\n007,b,tie\n", "remove the row if it was a tie"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(tmp_path, text, cause):
    with pytest.raises(AnchormarkError, match=cause):
        read(tmp_path, text)


def test_the_fit_is_choixs_under_the_same_prior():
    np.random.seed(0)
    pairs = choix.generate_pairwise(np.linspace(-2, 2, 12), 80)
    expected = choix.opt_pairwise(12, pairs, alpha=0.5 / 4, tol=1e-10)
    assert abilities(12, pairs, variance=4) == pytest.approx(expected, abs=1e-5)


@pytest.fixture
def score_judged(run, example, tmp_path):
    rows = [row for row in example.rows if row["mark"]]

    def score(sign, anchors, *options):
        pairs = [
            sorted(pair, key=lambda row: sign * int(row["mark"]))
            for pair in combinations(rows, 2)
            if pair[0]["mark"] != pair[1]["mark"]
        ]
        judged = write_csv(
            tmp_path / "j.csv", [{"worse": a["id"], "better": b["id"]} for a, b in pairs]
        )
        given = [row | {"mark": row["mark"] * (at < anchors)} for at, row in enumerate(rows)]
        essays, output = write_csv(tmp_path / "c.csv", given), tmp_path / "out.csv"
        options = ("--judgements", judged, "--preset", "fast", "-o", output, *options)
        assert run("score", essays, *options)[0] == 0
        return read_csv(output), [int(row["mark"]) for row in rows]

    return score


@pytest.mark.parametrize("sign", [1, -1])
def test_judgements_alone_give_their_order_even_against_the_prior(score_judged, sign):
    scored, marks = score_judged(sign, 0)
    assert {row["source"] for row in scored} == {"held"}
    assert sign * spearmanr([float(row["estimate"]) for row in scored], marks).statistic > 0.9


def test_judgements_and_a_few_anchors_give_marks(score_judged):
    scored, marks = score_judged(1, 5, "--scale", "1:6")
    misses = [abs(int(row["mark"]) - mark) for row, mark in zip(scored, marks, strict=True)]
    assert max(misses) <= 1
    assert np.mean(misses) < 0.3


def test_a_judgement_may_name_its_trait(tmp_path):
    (tmp_path / "pairs.csv").write_text("better,worse,trait\na,b,style\nb,c,\n")
    assert read_judgements(tmp_path / "pairs.csv") == [("a", "b", "style"), ("b", "c")]
