import csv
import zipfile

import pytest
from selectolax.lexbor import LexborHTMLParser

import anchormark

CRY = "I want to kill myself."


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture
def folder(tmp_path, monkeypatch, example, rubric):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": row["id"], "name": f"Pupil {row['id']}", "text": row["text"], "age": 14}
        | {"ideas": row["mark"], "style": row["mark"], "Comments": f"Note for {row['id']}"}
        for row in example.rows
    ]
    rows[0]["text"] += f" {CRY}"
    write(tmp_path / "class.csv", rows)
    (tmp_path / "rubric.txt").write_text(rubric)
    return tmp_path


SCORE = ("score", "class.csv", "--rubric", "rubric.txt", "--preset", "fast", "-o", "out.csv")


def test_the_command_and_python_give_the_same_totals_and_pages(folder, run):
    status, said = run(*SCORE, "--feedback", "pages")
    assert status == 0, said
    rows = read(folder / "out.csv")
    for row in rows.values():
        if row["total"]:
            total = 2 * int(row["ideas_mark"]) + int(row["style_mark"])
            assert int(row["total_low"]) <= int(row["total"]) == total <= int(row["total_high"])
            assert row["grade"] == ("A" if total >= 15 else "B" if total >= 10 else "C")
            crosses = any(int(row["total_low"]) < n <= int(row["total_high"]) for n in (10, 15))
            assert crosses == ("its grade could be" in row["ideas_flags"])
    paged = {id for id, row in rows.items() if row["total"] and id != "001"}
    assert {path.stem for path in (folder / "pages").iterdir()} == paged and len(paged) > 30
    printable = LexborHTMLParser((folder / "pages-print.html").read_text(encoding="utf-8"))
    assert len(printable.css(".student")) == len(paged)

    essays = anchormark.read_essays("class.csv", anchormark.Columns(marks=("ideas", "style")))
    assessment = anchormark.assess(essays, rubric="rubric.txt", preset="fast")
    anchormark.write_feedback("again", anchormark.feedback_for(assessment, comments="Comments"))
    for id in paged:
        page = (folder / "pages" / f"{id}.html").read_text(encoding="utf-8")
        assert page == (folder / "again" / f"{id}.html").read_text(encoding="utf-8")
        assert f"Note for {id}" in page and f"Pupil {id}" in page


def test_kept_marks_keep_their_totals(folder, run):
    run(*SCORE)
    status, said = run(*SCORE[:-1], "new.csv", "--keep", "out.csv")
    assert status == 0, said
    before, after = read(folder / "out.csv"), read(folder / "new.csv")
    assert [row["total"] for row in before.values()] == [row["total"] for row in after.values()]


def test_a_welfare_flag_withholds_the_page_until_a_person_has_seen_it(folder, run):
    run(*SCORE, "--feedback", "pages", "--seen", "001")
    assert "welfare" not in (folder / "pages/001.html").read_text(encoding="utf-8")
    _, said = run(*SCORE, "--feedback", "pages")
    assert "--seen" in said and not (folder / "pages/001.html").exists()
    assert CRY not in (folder / "pages-print.html").read_text(encoding="utf-8")


def test_another_file_is_never_written_over(folder, run):
    (folder / "002.html").write_text("<p>An essay</p>")
    status, said = run(*SCORE, "--feedback", ".")
    assert status == 1 and "would be written over" in said and not (folder / "out.csv").exists()


def test_essays_typed_into_a_moodle_worksheet_get_the_zip_too(folder, run, example):
    rows = [
        {"Identifier": f"Participant {at}", "Grade": 1 + at % 2, "Online text": text}
        for at, text in enumerate(example.texts[:10], 71)
    ]
    write(folder / "sheet.csv", rows)
    run("score", "sheet.csv", "--method", "length", "-o", "o.csv", "--feedback", "pages")
    with zipfile.ZipFile(folder / "pages-moodle.zip") as archive:
        assert [name.split("_")[1] for name in archive.namelist()] == [*map(str, range(71, 81))]


def test_moodle_gets_a_zip_that_its_import_can_split(folder, run, example):
    with zipfile.ZipFile(folder / "moodle.zip", "w") as archive:
        for row in example.rows[:10]:
            name = f"Zoë_B {row['id']}_{int(row['id']) + 70}_assignsubmission_file/essay.txt"
            archive.writestr(name, row["text"])
    write(folder / "marks.csv", [{"id": n + 71, "mark": 1 + n % 2} for n in range(10)])
    command = ("score", "moodle.zip", "--marks", "marks.csv", "--method", "length", "-o", "o.csv")
    status, said = run(*command, "--feedback", "pages")
    assert status == 0, said
    with zipfile.ZipFile(folder / "pages-moodle.zip") as archive:
        assert len(archive.namelist()) == 10
        for name in archive.namelist():
            _, number, *rest = name.split("_", 4)
            assert rest == ["assignsubmission", "file", "feedback.html"]
            assert archive.read(name) == (folder / "pages" / f"{number}.html").read_bytes()
