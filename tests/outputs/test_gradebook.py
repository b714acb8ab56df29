"""A filled gradebook differs from the teacher's own only in blank grades."""

import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.scale import Scale
from anchormark.marks.result import Result
from anchormark.outputs.gradebook import check_gradebook, fill_gradebook
from anchormark.outputs.grades import parse_grade_map

MOODLE = (
    'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed","Online text",'
    '"Feedback comments"\r\n'
    '"Participant 1","Zoë Example","Late, ""very""\nlate",{},TOP,Yes,"<p>a,\nb</p>",=keep\r\n'
    '"Participant 2","Pat Placeholder",,0.00,TOP,Yes,,\r\n'
    '"Participant 3","Sam Sample",,,TOP,Yes,,\r\n'
    '"Participant 4","Kim Nobody",,,TOP,No,,\r\n'
    '"Participant 5","Lee Absent",,,TOP,Yes,,'
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Essay 1 (45),Essay 2 (46),Current Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,10.00,30.00,(read only)\n"
    '"Example, Zoë",1,007,A,B,{},\n'
    '"Placeholder, Pat",2,7,A,,EX,80\n'
    '"Sample, Sam",3,x,A,{}\n'
)


@pytest.fixture
def fill(tmp_path):
    def fill(text, marks, scale="0:20", encoding="utf-8", lms="", **options):
        source, output = tmp_path / "book.csv", tmp_path / "filled.csv"
        source.write_bytes(text.encode(encoding))
        gradebook = check_gradebook(source, output, Scale.parse(scale), **options)
        essays = tuple(
            Essay(id_, "", "", aliases=("Zoë Example",) * bool(lms), lms=lms) for id_ in marks
        )
        results = [
            Result(mark, 1.0, None, None, "held" if mark is None else "model")
            for mark in marks.values()
        ]
        report = fill_gradebook(gradebook, Collection("essays", essays), results)
        assert source.read_bytes() == text.encode(encoding)
        return output.read_bytes(), report

    return fill


def moodle(grade="", top="100.00"):
    return MOODLE.format(grade).replace("TOP", top)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252", "utf-16"])
def test_moodle_changes_only_blank_grades(fill, encoding):
    marks = {"1": 11, "2": 20, "3": None, "4": 9, "99": 3}
    written, report = fill(moodle(), marks, encoding=encoding)
    assert written == moodle("55").encode(encoding)
    assert report.filled == ("Zoë Example (Participant 1)",)
    assert report.kept == ("Pat Placeholder (Participant 2)", "Kim Nobody (Participant 4)")
    assert report.held == ("Sam Sample (Participant 3)",)
    assert report.students_without_essay == ("Lee Absent (Participant 5)",)
    assert report.essays_without_student == ("99",)
    assert "11 out of 20 is 55 out of 100" in str(report)


@pytest.mark.parametrize(
    ("top", "scale", "mark", "grade_map", "grade"),
    [
        ("100.00", "0:20", 0, "", "0"),
        ("100.00", "1:6", 4, "", "66.67"),
        ('"10,00"', "0:20:0.5", 14.5, "", '"7,25"'),
        ('"C\nB\nA"', "c,b,a", "b", "", "B"),
        ('"1\n2\n3"', "3:1", 1, "", "1"),
        ('"Fail\nPass"', "0:2", 1, "0=fail,1=pass,2=pass", "Pass"),
        ("50.00", "B,A", "A", "A=95%,B=40", "47.5"),
        ("100.00", "3:1", 1, "1=99,5;2=60;3=20", "99.5"),
    ],
)
def test_conversions(fill, top, scale, mark, grade_map, grade):
    mapping = parse_grade_map(grade_map) if grade_map else None
    written, _ = fill(moodle("", top), {"1": mark}, scale, grade_map=mapping)
    assert written.decode() == moodle(grade, top)


@pytest.mark.parametrize(
    ("top", "scale", "grade_map", "message"),
    [
        ("100", "C,B,A", None, "--grade-map"),
        ("100", "6:1", None, "--grade-map"),
        ("100", "-2:2", None, "--grade-map"),
        ('"Fail\nPass"', "0:20", None, "--grade-map"),
        ("100", "C,B,A", {"A": "90", "B": "80"}, "leaves out 'C'"),
        ("100", "B,A", {"A": "190", "B": "80"}, "cannot give '190'"),
        ("100", "B,A", {"A": "90", "Z": "80"}, "'Z' is repeated, or is not on the scale"),
    ],
)
def test_conversions_are_never_guessed(fill, top, scale, grade_map, message):
    with pytest.raises(AnchormarkError, match=message):
        fill(moodle("", top), {"1": 1}, scale, grade_map=grade_map)


@pytest.mark.parametrize(
    "ids", [["1", "2", "3"], ["007", "7", "x"], ["zoe_example", "", "Sam Sample"]]
)
def test_canvas(fill, ids):
    written, _ = fill(CANVAS.format("", ""), dict.fromkeys(ids, 11), column="essay 2")
    assert written.decode() == CANVAS.format("16.5", ",16.5")


def test_canvas_takes_letters_where_it_has_the_same_ones(fill):
    written, _ = fill(CANVAS.format("", ""), {"3": "A"}, "C,B,A", column="Essay 1 (45)")
    assert written.decode() == CANVAS.format("", "A")
    with pytest.raises(AnchormarkError, match="--grade-map"):
        fill(CANVAS.format("", ""), {"3": "A"}, "C,B,A", column="Essay 2")


def test_worksheet_of_another_assignment_is_not_filled_by_name(fill):
    with pytest.raises(AnchormarkError, match="same assignment"):
        fill(moodle(), {"71": 11}, lms="Moodle")


def test_namesakes_get_no_grade(fill):
    text = moodle().replace("Sam Sample", "Zoë Example")
    written, report = fill(text, {"Zoë Example": 11})
    assert (written.decode(), report.essays_without_student) == (text, ("Zoë Example",))


def test_checks_before_long_work(tmp_path):
    book, other, output = tmp_path / "book.csv", tmp_path / "other.csv", tmp_path / "filled.csv"
    book.write_text(CANVAS.format("", ""), "utf-8")
    other.write_text("id,mark\n1,2\n")
    stated = Scale.parse("0:20")
    for arguments, message in [
        ((book, output, None), "--scale"),
        ((book, output, Scale(0, 20, inferred=True)), "--scale"),
        ((book, output, stated), "several assignments"),
        ((book, output, stated, "Current Score"), "no assignment 'Current Score'"),
        ((book, book, stated, "Essay 1"), "also an input"),
        ((other, output, stated), "neither a Moodle"),
    ]:
        with pytest.raises(AnchormarkError, match=message):
            check_gradebook(*arguments)
    assert not output.exists()
