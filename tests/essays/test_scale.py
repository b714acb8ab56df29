import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchormark import AnchormarkError, Scale
from anchormark.essays.scale_inference import infer_scale


@pytest.mark.parametrize(
    ("scale", "mark", "position"),
    [
        ("0:10", "0", 0),
        ("-2:2", "−1", 1),
        ("0:10:0.5", "7,5", 15),
        ("0:10:0.5", "7½", 15),
        ("0:6", "4/6", 4),
        ("0:100", "80%", 80),
        ("0:1:0.1", 0.3, 3),
        ("6:1", "1", 5),
        ("C,B,B+,A", " b+ ", 2),
        ("1,2,4,8", 4.0, 2),
        ("0:5", "35", None),
        ("0:5", "absent", None),
        ("0:5", "2.5", None),
        ("0:6", "4/10", None),
        ("0:5", "nan", None),
    ],
)
def test_a_mark_has_its_place(scale, mark, position):
    assert Scale.parse(scale).position(mark) == position


@pytest.mark.parametrize(
    "text", ["", "5", "1:1", "0:10:3", "0:5:0", "0:5:-1", "a:b", "A,a", "A,,B"]
)
def test_an_impossible_scale_is_refused_with_examples(text):
    with pytest.raises(AnchormarkError, match="such as 0:10"):
        Scale.parse(text)


def test_a_list_of_even_numbers_is_a_range():
    assert Scale.parse("0,1,2,3") == Scale.parse("0:3")


@given(st.integers(-50, 50), st.integers(-40, 40).filter(bool), st.sampled_from([0.1, 0.25, 1, 40]))
def test_every_mark_reads_back_at_its_own_level(worst, steps, step):
    scale = Scale.parse(str(Scale(worst, worst + steps * step, step)))
    levels = list(range(abs(steps) + 1))
    assert [scale.position(scale.mark(level)) for level in levels] == levels


@pytest.mark.parametrize(
    ("marks", "scale"),
    [
        ("1 3 5 3 1", "1:5"),
        ("2 4 6 8 4", "2:8"),
        ("0 1,5 2 3", "0:3:0.5"),
        ("400 520 680 880 600", "400:880:40"),
        ("4/6 2/6 5/6", "0:6"),
        ("B1 A2 C1", "A2,B1,B2,C1"),
        ("A F C", "F,D,C,B,A"),
        ("a e", "E,D,C,B,A"),
        ("B+ C A-", "C,C+,B-,B,B+,A-"),
        ("0 1 2 3 4 5 3 2 35", "0:5"),
        ("2 3 4 3 2 -99", "2:4"),
        ("0 62 65 71 78 90", "0:90"),
        ("1 2 3 4 absent", "1:4"),
    ],
)
def test_the_scale_is_inferred_from_the_marks(marks, scale):
    assert str(infer_scale(marks.split())) == scale


def test_labels_with_no_known_order_are_not_guessed():
    assert infer_scale(["good", "fair", "poor"]) is None
