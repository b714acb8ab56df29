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
