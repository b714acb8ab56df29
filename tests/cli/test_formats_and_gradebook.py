"""From the files that a teacher has to a filled gradebook, through the command line."""

import csv
import html
import json
import zipfile
from importlib.resources import files

import pytest

from anchormark import example
from anchormark.cli import main
from anchormark.outputs.table import write_table

QUICK = ["--preset", "fast", "--scale", example.SCALE]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


CLASS = rows_of(files(example) / "class.csv")


def score(folder, *arguments):
    assert main(["score", *map(str, arguments), "-o", str(folder / "out.csv")]) == 0
    return rows_of(folder / "out.csv")


@pytest.fixture
def moodle(tmp_path):
    """A download in three formats, and a worksheet out of 60 that has the marked essays' rows."""
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for at, row in enumerate(CLASS):
            text = f"Name: Pupil {at}\nDate: 3 March 2026\n\n{row['text']}"
            page = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
            name, content = [("a.txt", text), ("a.md", text), ("a.html", page)][at % 3]
            archive.writestr(f"Pupil {at}_{100 + at}_assignsubmission_file/{name}", content)
        archive.writestr("Pupil X_99_assignsubmission_file/a.pages", "x")
    marks = [(100 + at, row["mark"]) for at, row in enumerate(CLASS)]
    write_table(tmp_path / "mine.xlsx", ["id", "mark"], marks)
    students = [(99, "X"), *((100 + at, at) for at in range(len(CLASS)))]
    write_table(
        tmp_path / "book.csv",
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Grade can be changed"],
        [(f"Participant {id_}", f"Pupil {name}", "", "60.00", "Yes") for id_, name in students],
    )
    return [tmp_path / "download.zip", "--marks", tmp_path / "mine.xlsx"]


def test_download_gets_the_tables_marks_and_fills_the_gradebook(tmp_path, moodle, capsys):
    lines = [json.dumps({**row, "id": 100 + at}) for at, row in enumerate(CLASS)]
    (tmp_path / "class.jsonl").write_text("\n".join(lines))
    from_table = score(tmp_path, tmp_path / "class.jsonl", *QUICK)
    results = score(tmp_path, *moodle, *QUICK, "--gradebook", tmp_path / "book.csv")
    by_id = {row["id"]: row for row in results}
    assert all(by_id[row["id"]]["mark"] == row["mark"] for row in from_table)
    # One essay has a title, which is part of the heading when it stands under a name.
    moved = [row["id"] for row in from_table if by_id[row["id"]]["estimate"] != row["estimate"]]
    assert moved == ["114"]
    assert "title page or heading" in by_id["114"]["flags"]
    assert "model" in {row["source"] for row in results}
    assert (by_id["99"]["source"], "unsupported" in by_id["99"]["flags"]) == ("held", True)
    grades = {r["Identifier"].split()[1]: r["Grade"] for r in rows_of(tmp_path / "book-filled.csv")}
    assert grades == {id_: row["mark"] and row["mark"] + "0" for id_, row in by_id.items()}
    assert "4 out of 6 is 40 out of 60" in capsys.readouterr().out


def test_saved_model_fills_a_gradebook_only_if_its_scale_was_stated(tmp_path, moodle, capsys):
    model = str(tmp_path / "a.anchormark")
    command = [moodle[0], "--model", model, "--gradebook", tmp_path / "book.csv"]
    assert main(["fit", *map(str, moodle), "--preset", "fast", "-o", model]) == 0
    assert main(["score", *map(str, command), "-o", str(tmp_path / "out.csv")]) == 1
    assert "needs the scale stated" in capsys.readouterr().err
    assert main(["fit", *map(str, moodle), *QUICK, "-o", model]) == 0
    given = sum(bool(row["mark"]) for row in score(tmp_path, *command))
    assert sum(bool(row["Grade"]) for row in rows_of(tmp_path / "book-filled.csv")) == given > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--gradebook", "book.csv"], "needs the scale stated"),
        (["--grade-map", "A=1"], "--grade-map needs --gradebook"),
        ([*QUICK, "--gradebook", "book.csv", "--gradebook-output", "out.csv"], "would both be"),
        ([*QUICK, "--gradebook", "book.csv", "--mark", "a", "--mark", "b"], "one mark per student"),
    ],
)
def test_refused_before_any_work(tmp_path, moodle, options, message, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["score", *map(str, moodle), *options, "-o", "out.csv"]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()
