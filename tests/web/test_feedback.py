"""The rubric, comments and the students' pages, without scripts and then in Chromium."""

import io
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from anchormark.web.state import State
from tests.conftest import read_csv
from tests.web.chromium import check, choose, download, go_to, press, start_marking
from tests.web.teacher import table

RUBRIC = [
    ("", "3", "2", "1"),
    ("Ideas (x2)", "Weighs both sides", "Some reasons", "Few reasons"),
    ("Style", "Lively and exact", "Some variety", "Plain sentences"),
    ("Grades: A 8, B 6, C 0",),
]
PASTED = "\n".join("\t".join(row) for row in RUBRIC)
ODD = "😀 作文 first line\r\nsecond line, and <b>these words</b> here.\r\n\r\n"


@pytest.fixture
def marked(example):
    thirds = (row["mark"] and (int(row["mark"]) + 1) // 2 for row in example.rows)
    rows = [(r["id"], r["text"], m, m) for r, m in zip(example.rows, thirds, strict=True)]
    return table([("id", "text", "ideas", "style"), *rows])


def set_up(teacher, marked, rubric=PASTED):
    page = teacher.upload({"class.csv": marked})
    assert page.set_up(rubric=rubric, title="9B").status == 200


def number_of(workspace, id):
    return State(workspace.assignments()[0][0].record).numbers[id]


def pages(teacher):
    packed = teacher.client.get(f"{teacher.base}feedback/files/pages.zip").content
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_browser_and_the_command_give_the_same_totals_and_pages(teacher, marked, tmp_path, run):
    set_up(teacher, marked)
    (tmp_path / "class.csv").write_bytes(marked)
    (tmp_path / "rubric.txt").write_text(PASTED)
    options = "--rubric", tmp_path / "rubric.txt", "--feedback", tmp_path / "pages"
    run("score", tmp_path / "class.csv", "--preset", "fast", "-o", tmp_path / "out.csv", *options)
    totals = [
        {row["id"]: [row[name] for name in ("total", "total_low", "grade")] for row in rows}
        for rows in (read_csv(tmp_path / "out.csv"), teacher.exported().values())
    ]
    assert totals[0] == totals[1] and len({total for total, *_ in totals[0].values()}) > 3
    written = {path.name: path.read_text("utf-8") for path in (tmp_path / "pages").iterdir()}
    assert written == {n: page.replace(": <bdi>9B</bdi>", "") for n, page in pages(teacher).items()}


def test_handing_out_feedback_gives_the_marks_out(teacher, workspace, marked):
    set_up(teacher, marked)
    teacher.open("feedback")
    ((assignment, _),) = workspace.assignments()
    assert not any(own.given_out for own in assignment.record.essays.values())
    unmarked = {name[:-5] for name in pages(teacher)} - assignment.record.marked
    assert unmarked and all(assignment.record.essays[id].given_out for id in unmarked)


def test_a_criterion_that_is_added_later_leaves_the_marks_standing(teacher, marked):
    set_up(teacher, marked)
    before, counts = teacher.exported(), teacher.open("results").text(".totals")
    wider = PASTED.replace("Grades", "Spelling\tSecure\tUneven\tWeak\nGrades")
    teacher.get("setup").set_up(rubric=wider)
    results = teacher.open("results")
    assert results.text(".totals") == counts and "Those marks stand" in results.text()
    after = teacher.exported()
    assert all(after[id]["ideas_mark"] == row["ideas_mark"] for id, row in before.items())


def test_a_rubric_that_comes_after_overall_marks_leaves_them_standing(teacher):
    teacher.open_example()
    before = teacher.exported()
    assert teacher.get("setup").set_up(rubric=PASTED).status == 200
    assert {id: row["mark_mark"] for id, row in teacher.exported().items()} == {
        id: row["mark"] for id, row in before.items()
    }


def test_a_rubric_that_cannot_be_read_is_refused_and_kept_in_its_box(teacher):
    page = teacher.add_example().set_up(rubric="x\tOak\tAsh\nIdeas\ta\tb")
    assert page.status == 400 and "not clear which" in page.text("[role=alert]")
    assert page.fields("form.stack")["rubric"] == ["x\tOak\tAsh\nIdeas\ta\tb"]


def test_she_sees_who_gets_an_attached_comment_and_they_get_it(teacher, marked):
    set_up(teacher, marked)
    glance = teacher.open("feedback")
    glance = glance.send("#group-2 form", text="Add a counter-argument.")
    listed = {f"{link.text()}.html" for link in glance.html.css("#group-2 .students a")}
    reached = {name for name, page in pages(teacher).items() if "counter-argument." in page}
    assert reached == listed and listed
    assert teacher.client.get(f"{teacher.base}comments").json() == ["Add a counter-argument."]
    teacher.open_example()
    assert teacher.client.get(f"{teacher.base}comments").json() == ["Add a counter-argument."]


def test_underlines_can_be_removed_and_switched_off(teacher, workspace, marked):
    set_up(teacher, marked)
    counts = {name[:-5]: page.count("<u ") for name, page in pages(teacher).items()}
    id = max(counts, key=counts.get)
    preview = teacher.open(f"feedback/{number_of(workspace, id)}")
    assert len(preview.html.css("u")) == counts[id] > 1
    preview = preview.send(".rulings .with-button")
    assert len(preview.html.css("u")) == counts[id] - 1
    assert len(preview.undo().html.css("u")) == counts[id]
    assert not preview.send(".rulings form:last-child").html.css("u")
    assert any("<u " in page for page in pages(teacher).values())
    teacher.open("feedback").send("#options", underlines=[], language="de")
    assert all("<u " not in page and "Dein Text" in page for page in pages(teacher).values())


def test_without_scripts_a_passage_is_found_by_its_words(teacher, workspace, marked):
    set_up(teacher, marked)
    page = teacher.open(f"review/{number_of(workspace, '001')}")
    assert page.send("[data-passages] form", words="e", text="Which?").status == 400
    words = " ".join(page.text(".subject .essay").split()[:6])
    page = page.send("[data-passages] form", words=words, text="Which?")
    assert page.text(".essay .commented") == words and "Which?" in pages(teacher)["001.html"]
    assert not page.send(".notes-on-passages form").html.css(".commented")


SELECT = """words => {
    const text = [...document.querySelectorAll(".paper .essay [data-start]")]
        .map(piece => piece.firstChild).find(text => text.data.includes(words));
    const at = text.data.indexOf(words);
    getSelection().setBaseAndExtent(text, at, text, at + words.length);
}"""


def test_from_a_rubric_s_file_to_the_printed_pages(page, example):
    book = openpyxl.Workbook()
    for row in RUBRIC:
        book.active.append(row)
    book.save(sheet := io.BytesIO())
    rows = [(row["id"], ODD + row["text"]) for row in example.rows[:4]]
    choose(page, "9B.csv", table([("id", "text"), *rows]))
    file = {"name": "rubric.xlsx", "mimeType": "application/zip", "buffer": sheet.getvalue()}
    page.set_input_files("[name=rubric_file]", file)
    page.get_by_role("button", name="Show how it reads").click()
    expect(page.locator(".rubric-read")).to_contain_text("The total is out of 9. Grade A from 8.")
    expect(page.get_by_label("Best mark")).to_be_hidden()
    check(page, "Set up")
    start_marking(page)

    page.evaluate(SELECT, "<b>these words")
    expect(page.get_by_label("The words")).to_have_value("<b>these words")
    page.keyboard.type("Say which, 2 times")
    page.get_by_role("button", name="Skip").click()
    expect(page.locator("[data-passages] [role=alert]")).to_contain_text("Add this comment")
    page.keyboard.press("Enter")
    expect(page.locator(".essay .commented")).to_have_text("<b>these words")
    page.evaluate(SELECT, "作文")
    expect(page.get_by_label("The words")).to_have_value("作文")
    page.keyboard.type("s")
    expect(page.get_by_role("option")).to_have_text("Say which, 2 times")
    check(page, "Essay")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".essay .commented")).to_have_text(["作文", "<b>these words"])

    page.get_by_role("radio", name="Weighs both sides").check()
    page.keyboard.type("1/wh")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Tab")
    press(page, "Control+Enter")
    expect(page.locator(".saved")).to_contain_text("the marks 3, 1")

    go_to(page, "Results")
    page.get_by_role("link", name="Prepare it").click()
    page.get_by_text("Weighs both sides").click()
    check(page, "Feedback")
    printed = download(page, "One file to print").read_text("utf-8")
    assert printed.count('class="sheet student"') == 1 and printed.count("Say which, 2 times") == 3
    page.locator(".group[open] .students a").click()
    check(page, "The page for essay")
    expect(page.locator(".score")).to_have_text(["Total 7 out of 9", "Grade B"])
    expect(page.locator(".writing .commented")).to_have_text(["作文", "<b>these words"])


def test_she_rules_on_a_point_in_the_preview(teacher, workspace):
    point = "volcanoes erupt molten basalt"
    teacher.open_example(points=point)
    teacher.open("feedback").send("#group-1 form", text="Read about lava.")
    id = next(name[:-5] for name, page in pages(teacher).items() if "Read about lava." in page)
    preview = teacher.open(f"feedback/{number_of(workspace, id)}")
    assert point in preview.text(".to-add") and not preview.text(".made")
    preview = preview.send(".rulings form", status="made")
    assert point in preview.text(".made") and "Read about lava." not in preview.text()
