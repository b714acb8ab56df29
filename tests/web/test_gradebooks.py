import csv
import io

from tests.web.teacher import table


def canvas(students, points="30"):
    head = [("Student", "ID", "Section", "Quiz (11)", "Essay (12)")]
    rows = [(f"Pupil {id}", id, "9B", "7", grade) for id, grade in students.items()]
    return {"g.csv": table([*head, ("Points Possible", "", "", "10", points), *rows])}


def filled(teacher):
    rows = csv.DictReader(io.StringIO(teacher.get("gradebook/filled").source))
    return {row["ID"]: row["Essay (12)"] for row in rows if row["ID"] and row["Essay (12)"]}


def test_it_asks_for_its_column_once_and_is_filled_in(teacher, example):
    teacher.open_example()
    gradebook = canvas({row["id"]: "" for row in example.rows})
    page = teacher.send_files("gradebook", gradebook)
    assert "Choose the assignment below." in page.text(".danger")
    page.send("#answers", column="Essay (12)")
    assert "ready for “Essay (12)”" in teacher.send_files("gradebook", gradebook).text()
    marks = {id: row["mark"] for id, row in teacher.exported().items()}
    assert filled(teacher) == {id: str(5 * int(mark)) for id, mark in marks.items() if mark}


def test_a_different_grade_is_shown_and_written_only_if_she_says(teacher, example):
    teacher.open_example()
    first, second = example.rows[:2]
    teacher.send_files("gradebook", canvas({first["id"]: "1", second["id"]: "2"}))
    page = teacher.get("gradebook").send("#answers", column="Essay (12)")
    assert f"Pupil {first['id']}" in page.text("#differences")
    assert str(5 * int(first["mark"])) not in filled(teacher).values()
    page.send("#differences", replace=[first["id"]])
    written = filled(teacher)
    assert (written[first["id"]], written.get(second["id"], "2")) == (
        str(5 * int(first["mark"])),
        "2",
    )


def test_an_essay_is_given_its_student_by_hand(teacher, example):
    teacher.open_example()
    first, second = example.rows[:2]
    teacher.send_files("gradebook", canvas({first["id"]: "", "777": ""}))
    page = teacher.get("gradebook").send("#answers", column="Essay (12)")
    page.send("#pairing", **{"pair-essay": second["id"], "pair-row": "4"})
    assert filled(teacher)["777"] == str(5 * int(second["mark"]))


def test_a_grade_map_is_offered_again_for_the_next_class(teacher):
    rows = [("id", "text", "mark"), ("1", "One essay.", "A"), ("2", "Another essay.", "B")]
    for offered in ("", "A=28,B=20"):
        teacher.upload({"c.csv": table(rows)}).set_up(kind="grades", grades="B,A")
        page = teacher.send_files("gradebook", canvas({"1": "", "2": ""}))
        page = page.send("#answers", column="Essay (12)")
        assert page.fields("#answers")["grade_map"] == [offered]
        page.send("#answers", grade_map="A=28,B=20")
        assert filled(teacher) == {"1": "28", "2": "20"}


def test_a_canvas_gradebook_gives_the_students_their_real_names(teacher):
    files = {"wilsonjack_7101_9001_essay.txt": b"One.", "leeann_7102_9002_essay.txt": b"Two."}
    teacher.upload(files).set_up(worst=1, best=6)
    teacher.open("mark/1").mark(3)
    teacher.send_files("gradebook", canvas({"7101": "", "7102": ""}))
    assert sorted(row["name"] for row in teacher.exported().values()) == [
        "Pupil 7101",
        "Pupil 7102",
    ]
    assert "replaced" not in teacher.open("review").text()
