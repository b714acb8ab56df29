"""Takes the manual's pictures of the example class: python -m docs.take_pictures"""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

import anchormark
from anchormark.example import CLASS_FILE
from anchormark.web.workspace import Workspace
from tests.conftest import read_csv
from tests.web.conftest import Served
from tests.web.teacher import Teacher, row_shown, table

IMAGES = Path(__file__).with_name("images")
OFFSETS = {"Marker A": -4, "Marker B": 0, "Marker C": 4}


def labelled():
    intended = read_csv(Path(__file__).parent.parent / "tests/example_marks.csv")
    marks = {row["id"]: row["mark"] for row in intended}
    rows = (row | {"mark": row["mark"] or marks.get(row["id"])} for row in read_csv(CLASS_FILE))
    return [row for row in rows if row["mark"]]


def one_class(teacher, take):
    rows = labelled()[:30]
    upload = table([["id", "text"], *([row["id"], row["text"]] for row in rows)])
    teacher.upload({"9B.csv": upload}).set_up(worst=1, best=6, preset="standard")
    numbers = {}
    for count in range(8):
        page = teacher.open("mark")
        if count == 5:
            take("mark", teacher.base + "mark")
        mark = row_shown(page, rows)["mark"]
        numbers[mark] = page.url.rpartition("/")[2]
        page.mark(mark, comment="You give your view at once. Now back each reason with an example.")
    first = teacher.open("review").html.css(".chips a")[0].attributes["href"]
    take("review", teacher.link.removesuffix("/token/") + first)
    take("student", f"{teacher.base}feedback/{numbers.get('2') or numbers['3']}")


def department(teacher, take):
    rows = [["id", "text", "mark", "teacher"]]
    for number, row in enumerate(sorted(labelled(), key=lambda row: row["mark"])):
        marker = list(OFFSETS)[number % 3]
        mark = "" if number % 4 == 3 else 8 + 4 * int(row["mark"]) + OFFSETS[marker]
        rows.append([row["id"], row["text"], mark, marker])
    teacher.upload({"Year 9.csv": table(rows)}).set_up(worst=0, best=40, marker="teacher")
    page = teacher.open("moderation")
    take("moderation", page.url)
    page.send("#apply")
    teacher.exported()
    teacher.open("second/1").send("#second", name="Marker D", **{"mark-0": 20})
    take("history", teacher.open("essays/1/history").url)


def main(folder):
    with closing(Workspace(folder)) as workspace, sync_playwright() as playwright:
        teacher, server = Teacher.of(workspace), Served(workspace)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 700})

        def take(name, address):
            page.goto(address.replace(teacher.link, server.link))
            page.screenshot(path=IMAGES / f"{name}.png")

        try:
            one_class(teacher, take)
            department(teacher, take)
            evaluation = anchormark.evaluate(anchormark.read_essays(CLASS_FILE), scale="1:6")
            evaluation.write(folder / "report.html")
            take("evaluation", (folder / "report.html").as_uri())
        finally:
            server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
