import io
import zipfile

import openpyxl
import pytest

from anchormark.web import uploads
from tests.web.teacher import table

TEXT = "The school day should start later, since we would all be far more awake in lessons."


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, text in files.items():
            writer.writestr(name, text)
    return archive.getvalue()


def test_unclear_columns_are_asked_for_and_the_scale_is_guessed_from_the_marks(teacher):
    rows = [(f"p{n}", f"First. {TEXT}", f"Second. {TEXT}", n + 2) for n in range(4)]
    page = teacher.upload({"c.csv": table([("id", "one", "two", "second look"), *rows])})
    assert "could be 'one' or 'two'. Name the right one. Choose it under" in page.text(".warning")
    page = page.set_up(action="read", text="two", marks=["second look"])
    assert page.text(".lead") == "4 essays, 4 with a mark in the file."
    assert page.text(".preview tbody").startswith("p0Second.")
    assert (page.fields(".stack")["worst"], page.fields(".stack")["best"]) == (["2"], ["5"])


def test_a_workbook_with_two_sheets_asks_which(teacher):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for name, count in (("9A", 2), ("9B", 3)):
        sheet = workbook.create_sheet(name)
        for row in [("id", "text"), *((n, TEXT) for n in range(count))]:
            sheet.append(row)
    workbook.save(content)
    page = teacher.upload({"c.xlsx": content.getvalue()})
    assert "'9A' or '9B'" in page.text(".warning")
    page = page.set_up(action="read", sheet="9B")
    assert page.text(".lead").startswith("3 essays")
    page.set_up(worst=1, best=6)
    assert len(teacher.exported()) == 3


@pytest.mark.parametrize("as_zip", [False, True])
def test_documents_come_with_a_table_of_marks(teacher, as_zip):
    documents = {"aaa.txt": TEXT.encode(), "bbb.txt": TEXT.encode(), "ccc.png": b"picture"}
    files = {"class.zip": zipped(documents)} if as_zip else documents
    page = teacher.upload(files | {"given.csv": b"id,mark\nbbb,B\n"})
    assert page.text(".lead") == "3 essays, 1 with a mark in the file."
    assert "ccc.png is a picture" in page.text(".warning")
    page.set_up(kind="grades", grades="C, B, A")
    assert {id: row["mark"] for id, row in teacher.exported().items()} == {
        "aaa": "",
        "bbb": "B",
        "ccc": "",
    }


def test_a_moodle_download_is_recognised(teacher):
    folders = (f"Test Pupil{n}_10{n}_assignsubmission_file_/essay.txt" for n in range(3))
    page = teacher.upload({"moodle.zip": zipped(dict.fromkeys(folders, TEXT))})
    assert "a Moodle download" in page.text(".notes")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"c.csv": b""}, "c.csv is empty"),
        ({"c.zip": b"not a zip"}, "c.zip"),
        ({"c.pages": b"x"}, "unsupported format"),
        ({"a.csv": b"id,text\n1,a", "b.csv": b"id,text\n1,a"}, "belong together"),
        ({"a/x.txt": b"One.", "b/x.txt": b"Two."}, "More than one file is called 'x.txt'"),
        ({"x" * 300 + ".txt": b"One."}, "Check their names"),
        ({"c.csv": table([("essay_set", "text"), (1, TEXT), (2, TEXT)])}, "on 2 prompts"),
        ({"c.csv": table([("id", "text"), *enumerate([TEXT] * 4)])}, "more than 3 essays"),
    ],
)
def test_a_refused_upload_says_why_and_leaves_nothing(
    teacher, workspace, monkeypatch, files, cause
):
    monkeypatch.setattr(uploads, "MOST_ESSAYS", 3)
    before = set(workspace.folder.rglob("*"))
    page = teacher.upload(files)
    assert page.status == 400
    assert cause in page.text(".danger")
    assert set(workspace.folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"best": "5"}, "the mark '6' is not on the scale"),
        ({"best": "6", "worst": "1"}, "the mark '0' is not on the scale"),
        ({"traits": ""}, "marks for 'Ideas', so it has to stay"),
        ({"traits": "Ideas\nideas"}, "a name of its own"),
        ({"step": "4"}, "a step that fits"),
        ({"title": " "}, "Give the assignment a name"),
        ({"has_columns": "1", "marks": []}, "cannot be changed once marking has begun"),
    ],
)
def test_no_change_to_the_setup_can_strand_a_mark(teacher, change, cause):
    teacher.open_example(worst=0, traits="Ideas").mark(0, 2)
    before = teacher.exported()
    page = teacher.get("setup").set_up(**change)
    assert cause in page.text(".danger")
    assert "--" not in page.text()
    assert teacher.exported() == before


def test_a_workbook_opened_on_the_wrong_sheet_offers_the_others(teacher):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("id", "text"), (1, TEXT)]:
        workbook.active.append(row)
    sheet = workbook.create_sheet("9B")
    for row in [("Child", "What they wrote"), ("Ann Lee", TEXT), ("Bo Kim", TEXT)]:
        sheet.append(row)
    workbook.save(content)
    page = teacher.upload({"c.xlsx": content.getvalue()})
    assert "9B" in page.text("[name=sheet]")
    assert page.set_up(action="read", sheet="9B").text(".lead").startswith("2 essays")


def test_a_table_with_no_header_keeps_its_first_pupil(teacher):
    page = teacher.upload({"c.csv": table([("Ann Lee", TEXT, 3), ("Bo Kim", TEXT, 4)])})
    page = page.set_up(action="read", no_header="yes")
    page = page.set_up(action="read", marks=["column 3"])
    assert page.text(".lead") == "2 essays, 2 with a mark in the file."


def test_an_absence_and_a_shared_name_do_not_stop_her(teacher):
    rows = [("Ann Lee", TEXT, 3), ("Ann Lee", TEXT, 5), ("Bo Kim", "", "absent")]
    teacher.upload({"c.csv": table([("Your name", "text", "mark"), *rows])}).set_up()
    exported = [(row["mark"], row["source"]) for row in teacher.exported().values()]
    assert exported == [("3", "marker"), ("5", "marker"), ("", "absent")]


def test_no_tick_takes_no_marks_and_a_skip_leaves_the_columns_open(teacher):
    rows = [(n, f"Pupil {n}", f"First {n}. {TEXT}", f"Second {n}. {TEXT}", n) for n in range(1, 5)]
    page = teacher.upload({"c.csv": table([("id", "who", "one", "two", "mark"), *rows])})
    page = page.set_up(action="read", text="two", marks=[])
    assert page.text(".lead") == "4 essays, none with a mark in the file."
    page.set_up(worst=1, best=6)
    skipped = teacher.open("mark")
    skipped.skip(comment="Half a thought")
    teacher.get("setup").set_up(id="who")
    assert list(teacher.exported()) == [row[1] for row in rows]
    pages = [teacher.get(f"mark/{number}") for number in range(1, 5)]
    assert [p.text(".essay") for p in pages if p.text("textarea")] == [skipped.text(".essay")]


def test_a_quiz_s_zeros_are_asked_about(teacher):
    rows = [(n, TEXT, 4 * (n < 2)) for n in range(8)]
    page = teacher.upload({"c.csv": table([("id", "Response 1", "Grade/6.00"), *rows])})
    page = page.set_up(action="read", marks=["Grade/6.00"])
    page = page.set_up(action="read", zeros="unmarked")
    assert page.text(".lead") == "8 essays, 2 with a mark in the file."


def test_a_wrong_upload_is_discarded_or_gives_way_to_the_next(teacher, workspace):
    teacher.upload({"timetable.csv": b"day,room\n1,2\n3,4"})
    assert not teacher.client.get(teacher.link).text.count("timetable")
    page = teacher.upload({f"Macbeth essay {name}.txt": TEXT.encode() for name in ("Ann", "Bo")})
    assert page.fields("form.stack")["title"][0].startswith("Macbeth essay, ")
    assert page.send("#discard").html.css(".drop")
    assert not workspace.assignments()


def test_a_class_list_gives_names_and_she_corrects_the_pairing(teacher):
    files = {f"{name}.txt": f"{TEXT} {name}".encode() for name in ("Lee Ann essay", "untitled")}
    page = teacher.upload(files | {"class.csv": b"name\nAnn Lee\nBo Kim\nCy Ray"})
    assert "1 essay with no student" in page.text(".pairing")
    page = page.set_up(action="read", **{"pair-row": ["3", ""]})
    assert "untitled.txtBo Kim" in page.text(".pairing tbody")
    page = page.set_up(action="read", **{"pair-essay": "Lee Ann essay", "pair-row": "4"})
    page.set_up(worst=1, best=6)
    assert [row["name"] for row in teacher.exported().values()] == ["Cy Ray", "Bo Kim"]


def test_she_chooses_between_a_student_s_files_and_knows_whose_is_unreadable(teacher):
    folder = "{}_assignsubmission_file_/".format
    files = {folder("Ann Lee_101") + f"{name}.txt": f"{name}. {TEXT}" for name in ("One", "Two")}
    files |= {folder("Bo Kim_102") + "Essay.pdf": "damaged", folder("Cy Ray_103") + "a.txt": TEXT}
    page = teacher.upload({"moodle.zip": zipped(files)})
    assert "Bo Kim" in page.text(".warning")
    page.set_up(worst=1, best=6)
    more = teacher.get("choose?search=ann").html.css_first(".quiet").attributes["href"]
    teacher.get(more).send("[action$='versions/1']")
    assert teacher.get(more.replace("essays", "mark")).text(".essay") == f"Two. {TEXT}"
