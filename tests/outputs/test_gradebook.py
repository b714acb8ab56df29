"""A filled gradebook changes only what it says that it changed."""

import csv
import io
import re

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
    def fill(text, marks, scale="0:20", encoding="utf-8", lms="", asked=None, **options):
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
        report = fill_gradebook(gradebook, Collection("essays", essays), results, **asked or {})
        assert source.read_bytes() == text.encode(encoding)
        return output.read_bytes(), report

    return fill


def rows_of(written):
    return list(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline="")))


def moodle(grade="", top="100.00"):
    return MOODLE.format(grade).replace("TOP", top)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252", "utf-16"])
def test_moodle_changes_only_blank_grades(fill, encoding):
    marks = {"1": 11, "2": 20, "3": None, "4": 9, "99": 3}
    written, report = fill(moodle(), marks, encoding=encoding)
    assert written == moodle("55").encode(encoding)
    assert report.filled == ("Zoë Example (Participant 1)",)
    assert report.kept == ("Kim Nobody (Participant 4)",)
    assert report.differences == (("2", "Pat Placeholder (Participant 2)", "0.00", "100", False),)
    assert "(Participant 2): 0.00 in the gradebook, 100 here" in str(report)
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
        ("100", "C,B,A", None, "every mark's grade"),
        ("100", "6:1", None, "every mark's grade"),
        ("100", "-2:2", None, "every mark's grade"),
        ('"Fail\nPass"', "0:20", None, "every mark's grade"),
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
    assert rows_of(written) == [
        ["Student", "ID", "SIS User ID", "Section", "Essay 2 (46)"],
        ["    Points Possible", "", "", "", "30.00"],
        ["Example, Zoë", "1", "007", "A", "16.5"],
        ["Placeholder, Pat", "2", "7", "A", "EX"],
        ["Sample, Sam", "3", "x", "A", "16.5"],
    ]


def test_canvas_takes_letters_where_it_has_the_same_ones(fill):
    written, _ = fill(CANVAS.format("", ""), {"3": "A"}, "C,B,A", column="Essay 1 (45)")
    assert [row[-1] for row in rows_of(written)[2:]] == ["B", "", "A"]
    with pytest.raises(AnchormarkError, match="every mark's grade"):
        fill(CANVAS.format("", ""), {"3": "A"}, "C,B,A", column="Essay 2")


def test_worksheet_of_another_assignment_is_not_filled_by_name(fill):
    with pytest.raises(AnchormarkError, match="same assignment"):
        fill(moodle(), {"71": 11}, lms="Moodle")


def test_namesakes_get_no_grade(fill):
    text = moodle().replace("Sam Sample", "Zoë Example")
    written, report = fill(text, {"Zoë Example": 11})
    assert (written.decode(), report.essays_without_student) == (text, ("Zoë Example",))


def test_a_different_grade_is_written_only_when_asked(fill):
    marks = {"1": 11, "2": 20, "4": 9}
    written, report = fill(moodle("55.00"), marks, asked={"replace": {"1", "2", "4"}})
    assert written.decode() == moodle("55.00").replace(",0.00,", ",100,")
    assert [(each.essay, each.replaced) for each in report.differences] == [("2", True)]
    written, _ = fill(CANVAS.format("", ""), {"2": 9}, column="Essay 2", asked={"replace": {"2"}})
    assert rows_of(written)[3][-1] == "EX"


def test_a_person_settles_who_is_who(fill):
    text = moodle().replace("Sam Sample", "Zoë Example")
    _, report = fill(text, {"Zoë Example": 11})
    assert report.pairing.unclear == {"Zoë Example": (2, 4)}
    assert report.pairing.students[4] == "Zoë Example"
    written, _ = fill(text, {"Zoë Example": 11}, asked={"pairs": {"Zoë Example": 4}})
    assert [row[3] for row in rows_of(written)[1:4]] == ["", "0.00", "55"]
    with pytest.raises(AnchormarkError, match="chosen for two"):
        fill(text, {"a": 1, "b": 2}, asked={"pairs": {"a": 4, "b": 4}})


def test_comments_fill_only_empty_feedback_and_stay_text(fill):
    comments = {"1": "New", "2": "- a < b,\n=Łukasz", "3": "Held", "4": "Locked"}
    marks = {"1": 11, "2": 0, "3": None, "4": 9}
    written, _ = fill(
        moodle(), marks, encoding="cp1252", asked={"comments": comments, "replace": {"1"}}
    )
    feedback = [row[-1] for row in rows_of(written.decode("cp1252").encode())[1:]]
    assert feedback == ["=keep", "<p>- a &lt; b,<br>=&#321;ukasz</p>", "", "", ""]


ENGLISH = "Identifier,Full name,Grade,Maximum grade,Marking workflow state,Grade can be changed,On"
FRENCH = "Identifiant,Nom complet,Note,Note maximale,Flux,La note peut être modifiée,Le"
THAI = "ตัวระบุ,ชื่อเต็ม,คะแนน,คะแนนเต็ม,สถานะ,แก้ไขได้,วันที่"


def imported(written, headers):
    """What Moodle takes: columns by their headers, and numbers in range from open rows."""
    header, *rows = rows_of(written)
    id_, grade = (header.index(headers.split(",")[at]) for at in (0, 2))
    return {
        int(number[0]): float(row[grade].replace(",", "."))
        for row in rows
        if row[grade] and (number := re.search(r"\d+$", row[id_]))
    }


@pytest.mark.parametrize(
    ("headers", "who", "top", "yes", "no", "order"),
    [
        (ENGLISH, "student", "100", "Yes", "No", "0123456"),
        (ENGLISH, "Participant ", "100.00", "Yes", "No", "3150264"),
        (FRENCH, "Participant ", "100,0", "Oui", "Non", "0123456"),
        (FRENCH, "Participant ", "100", "Oui", "Non", "012356"),
        (FRENCH, "Participant ", "100", "Oui", "Non", "5132046"),
        (THAI, "ผู้เข้าร่วม ", "100.00", "ใช่", "ไม่", "0123456"),
        (THAI, "ผู้เข้าร่วม ", "100.00", "Bai", "Ez", "0123456"),
        (THAI, "ผู้เข้าร่วม ", "100.00", "Bai", "Ez", "012356"),
    ],
)
@pytest.mark.parametrize("totals", [[], [["Total", "", "40", "", "", "", ""]]])
def test_worksheets_in_other_languages_and_layouts(fill, headers, who, top, yes, no, order, totals):
    rows = [
        headers.split(","),
        [f"{who}1", "Pat", "", top, "Open", yes, "-"],
        [f"{who}2", "Sam", "", top, "Open", no, "-"],
        [f"{who}3", "Kim", "40", top, "Done", yes, "3 March 2026, 9:40"],
        *totals,
    ]
    csv.writer(text := io.StringIO()).writerows([row[int(at)] for at in order] for row in rows)
    written, report = fill(text.getvalue(), {"1": 11, "2": 20, "3": 8})
    assert imported(written, headers) == {1: 55, 3: 40}
    assert (len(report.filled), len(report.kept), report.students_without_essay) == (1, 2, ())


def test_canvas_columns_are_put_back_in_its_order(fill):
    text = "Essay (4),Section,ID,Student\n20,,,Points Possible\n,A,1,Pat\nN/A,A,2,Sam\n"
    assert rows_of(fill(text, {"1": 11, "2": 9})[0]) == [
        ["Student", "ID", "Section", "Essay (4)"],
        ["Points Possible", "", "", "20"],
        ["Pat", "1", "A", "11"],
        ["Sam", "2", "A", "N/A"],
    ]
    with pytest.raises(AnchormarkError, match="anonymous"):
        fill(text.replace("\n,A,1", "\nN/A,A,1"), {"1": 11})


def test_checks_before_long_work(tmp_path):
    book, other, output = tmp_path / "book.csv", tmp_path / "other.csv", tmp_path / "filled.csv"
    book.write_text(CANVAS.format("", ""), "utf-8")
    other.write_text("id,mark\n1,2\n")
    stated = Scale.parse("0:20")
    for arguments, message in [
        ((book, output, None), "scale stated"),
        ((book, output, Scale(0, 20, inferred=True)), "scale stated"),
        ((book, output, stated), "several assignments"),
        ((book, output, stated, "Current Score"), "no assignment 'Current Score'"),
        ((book, book, stated, "Essay 1"), "also an input"),
        ((other, output, stated), "neither a Moodle"),
    ]:
        with pytest.raises(AnchormarkError, match=message):
            check_gradebook(*arguments)
    assert not output.exists()
