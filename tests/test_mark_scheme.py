"""The mark scheme, end to end. The scheme and the answers are model-written."""

from itertools import combinations

import pytest

import anchormark
from anchormark import AnchormarkError
from anchormark.essays.scheme import points_in
from tests.conftest import read_csv, write_csv

POINTS = (
    "Leaves take in carbon dioxide from the air",
    "Chlorophyll absorbs light energy",
    "Water moves from roots to leaves",
)
MAKING = (
    "The leaves take in carbon dioxide from the air.",
    "Their chlorophyll absorbs the light energy.",
    "Water moves up from roots to leaves.",
)
WAFFLE = (
    "Plants are green and grow in our garden.",
    "We did this topic in the spring with seeds.",
    "Some plants are tall and others are small.",
    "A plant is a thing that people like to grow.",
)
RIGHT = "The  leaves take in carbon dioxide from the air.\nTheir chlorophyll absorbs light energy."
WRONG = "The leaves never take in carbon dioxide from the air. Chlorophyll absorbs no light energy."
DENIAL = "I do not know what leaves do with carbon dioxide. I do not know what chlorophyll is."
# All are three sentences long, so only the points tell them apart.
CLASS = [
    (" ".join([*made, *(WAFFLE * 2)[start : start + 3 - count]]), count)
    for count in range(3)
    for made in combinations(MAKING, count)
    for start in range(3)
] + [(" ".join(MAKING), 3), (" ".join(MAKING[::-1]), 3)]
TEXTS, MARKS = map(list, zip(*CLASS, strict=True))


@pytest.fixture(scope="module", params=["standard", "fast"])
def scorer(request):
    return anchormark.fit(TEXTS, MARKS, scale="0:3", points=POINTS, preset=request.param)


def test_each_point_is_made_by_its_own_sentence_or_not_found(scorer):
    (found,) = scorer.points_found([RIGHT])
    assert [(each.point, each.status) for each in found] == [
        *zip(POINTS, ("made", "made", "missed"), strict=True)
    ]
    assert [RIGHT[slice(*each.span)] for each in found[:2]] == RIGHT.splitlines()
    assert [each.status for each in scorer.points_found([""])[0]] == ["missed"] * 3


def test_a_sentence_is_not_credited_with_the_words_of_the_one_before(scorer):
    answer = "Chlorophyll is green. A black roof absorbs light energy."
    assert scorer.points_found([answer])[0][1].status != "made"


def test_a_wrong_fact_or_a_denial_makes_no_point(scorer):
    right, wrong, denial = scorer.score(f"{own} {WAFFLE[0]}" for own in (RIGHT, WRONG, DENIAL))
    assert right.mark == 2
    assert denial.estimate < right.estimate - 0.5
    (flag,) = (flag for flag in wrong.flags if flag.code == "contradicts")
    assert wrong.source == "held"
    assert "no light energy" in WRONG[slice(*flag.spans[-1])]
    reversed_ = "Water moves from leaves to roots."
    for found in scorer.points_found([WRONG, DENIAL, reversed_]):
        assert "made" not in [each.status for each in found]


def test_the_model_file_keeps_the_scheme_and_no_result_depends_on_the_batch(scorer, tmp_path):
    scorer.save(tmp_path / "model")
    loaded, answers = anchormark.load(tmp_path / "model"), [RIGHT, WRONG, TEXTS[5]]
    assert [loaded.score([answer])[0] for answer in answers] == scorer.score(answers)
    assert [loaded.points_found([each])[0] for each in answers] == scorer.points_found(answers)


def test_a_scheme_on_another_subject_changes_next_to_nothing(fast_scorer, example):
    scorer = anchormark.fit(example.texts, example.marks, scale="1:6", preset="fast", points=POINTS)
    before, after = (own.score(example.texts[:10]) for own in (fast_scorer, scorer))
    assert [r.estimate for r in after] == pytest.approx([r.estimate for r in before], abs=0.05)


@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_it_works_in_another_language(preset):
    answers = [
        "Die Blätter nehmen Kohlendioxid aus der Luft auf. Das ist wichtig für die Pflanze.",
        "Die Blätter nehmen kein Kohlendioxid aus der Luft auf. Das ist ganz sicher so.",
        "In unserem Garten wachsen viele schöne Blumen, und wir gießen sie jeden Tag.",
    ]
    points = ["Blätter nehmen Kohlendioxid aus der Luft auf"]
    assessment = anchormark.assess(answers, points=points, preset=preset, so_far=True)
    found = [assessment.points_of(id)[0] for id in "012"]
    assert [(each.status, each.contradicted) for each in found] == [
        *(("made", False), ("unsure", True), ("missed", False))
    ]


def test_the_command_line_takes_a_scheme_for_each_prompt(run, tmp_path):
    rows = [
        {"id": f"{prompt}{number}", "prompt": prompt, "text": text, "mark": mark}
        for prompt in "ab"
        for number, (text, mark) in enumerate([(WRONG, ""), *CLASS])
    ]
    (scheme := tmp_path / "scheme").write_text("\n".join(f"- {point}" for point in POINTS))
    command = "score", write_csv(tmp_path / "class.csv", rows), "--preset", "fast"
    command += "--prompt", "prompt", "--points"
    status, said = run(*command, f"a={scheme}", "-o", tmp_path / "out.csv")
    assert status == 0, said
    opposed = [row["id"] for row in read_csv(tmp_path / "out.csv") if "opposite" in row["flags"]]
    assert opposed == ["a0"]
    status, said = run(*command, f"c={scheme}", "-o", tmp_path / "other.csv")
    assert status != 0
    assert "'c'" in said


@pytest.mark.parametrize(
    "text",
    [
        "It rains.\n\nRivers flood.\n",
        "Award a mark for each:\n1. It rains. (1 mark)\n• Rivers flood. [2]",
        "It rains. Rivers\nflood.",
    ],
)
def test_a_list_and_a_model_answer_give_the_same_points(text):
    assert points_in(text) == ("It rains.", "Rivers flood.")


@pytest.mark.parametrize("scheme", ["", " \n-\n", [f"point {n}" for n in range(61)], "word " * 81])
def test_an_empty_or_oversized_scheme_is_refused(scheme):
    with pytest.raises(AnchormarkError) as refusal:
        anchormark.fit(TEXTS, MARKS, points=scheme, preset="fast")
    assert refusal.value.setting == "points"


def test_a_method_that_cannot_use_a_scheme_refuses_it():
    with pytest.raises(AnchormarkError, match="mark scheme"):
        anchormark.fit(TEXTS, MARKS, points=POINTS, method="length")
