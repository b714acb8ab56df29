"""Marks stay put from one run of the command to the next."""

import shutil

import openpyxl
import pytest

import anchormark
from tests.conftest import read_csv, write_csv


class Runs:
    """The example class on a long scale, where a small change in the model moves many marks."""

    def __init__(self, run, folder, example):
        self.run, self.folder = run, folder
        self.rows = [
            row | {"mark": row["mark"] and 5 * int(row["mark"]) - number % 3}
            for number, row in enumerate(example.rows)
        ]

    def score(self, output, *options, status=0):
        table = write_csv(self.folder / "class.csv", self.rows)
        options = [self.folder / o if str(o).endswith(".csv") else o for o in options]
        fast = ("--scale", "0:30", "--preset", "fast")
        code, self.printed = self.run("score", table, *fast, "-o", self.folder / output, *options)
        assert code == status, self.printed
        return None if status or not output.endswith(".csv") else self.read(output)

    def read(self, name):
        return {row["id"]: row for row in read_csv(self.folder / name)}

    def edit(self, name, id, **cells):
        rows = self.read(name)
        write_csv(self.folder / name, list((rows | {id: rows[id] | cells}).values()))

    def row(self, id):
        return next(row for row in self.rows if row["id"] == id)


@pytest.fixture
def runs(run, tmp_path, example):
    return Runs(run, tmp_path, example)


def by(source, rows):
    return [id for id, row in rows.items() if row["source"] == source]


def differing(first, second):
    return {id for id in first if first[id]["mark"] != second[id]["mark"]}


def corrected(runs):
    """The first output, with a middling model mark raised by hand."""
    first = runs.score("first.csv")
    id = min(by("model", first), key=lambda id: abs(int(first[id]["mark"]) - 15))
    runs.edit("first.csv", id, mark=int(first[id]["mark"]) + 6)
    return first, id


def test_a_correction_moves_no_other_mark_until_the_changes_are_accepted(runs):
    first, id = corrected(runs)
    second = runs.score("second.csv", "--keep", "first.csv")
    assert differing(first, second) == {id}
    assert second[id]["source"] == "marker"
    offered = {id for id, row in second.items() if "would now give" in row["flags"]}
    assert offered
    assert f"would change {len(offered)} of the marks" in runs.printed
    assert differing(second, runs.score("third.csv", "--keep", "second.csv")) == set()
    accepted = runs.score("fourth.csv", "--keep", "third.csv", "--accept-changes")
    assert differing(second, accepted) == offered


def test_a_hold_stays_until_she_decides(runs):
    (prompt := runs.folder / "prompt.txt").write_text(runs.row("019")["text"], encoding="utf-8")
    assert runs.score("first.csv", "--prompt-text", prompt)["019"]["source"] == "held"
    mark = runs.score("afresh.csv")["019"]["mark"]
    runs.score("second.csv", "--keep", "first.csv")
    assert runs.score("third.csv", "--keep", "second.csv")["019"]["source"] == "held"
    assert f"019: held to {mark}\n" in runs.printed
    assert runs.score("all.csv", "--keep", "third.csv", "--accept-changes")["019"]["mark"] == mark
    runs.edit("third.csv", "019", mark=17)
    assert runs.score("hers.csv", "--keep", "third.csv")["019"]["source"] == "marker"
    runs.row("019")["text"] += " That is why I think so."
    assert runs.score("new.csv", "--keep", "second.csv")["019"]["source"] == "model"


def test_more_marks_lift_a_hold_on_the_whole_class(runs):
    rows = runs.rows
    runs.rows = [row if at in (0, 1, 3) else row | {"mark": ""} for at, row in enumerate(rows)]
    essays = anchormark.read_essays(write_csv(runs.folder / "class.csv", runs.rows))
    early = anchormark.assess(essays, scale="0:30", preset="fast", so_far=True)
    anchormark.write_assessment(runs.folder / "first.csv", early)
    runs.rows = rows
    assert by("model", runs.read("first.csv")) == []
    assert runs.score("second.csv", "--keep", "first.csv")["019"]["source"] == "model"


def test_a_mistyped_correction_is_traced_to_the_file_that_has_it(runs):
    runs.score("first.csv")
    runs.edit("first.csv", "019", mark=177)
    runs.score("second.csv", "--keep", "first.csv", status=1)
    assert "first.csv: the mark of 019 was changed to '177'" in runs.printed


def test_python_keeps_the_same_marks(runs):
    corrected(runs)
    expected = runs.score("second.csv", "--keep", "first.csv")
    essays = anchormark.read_essays(runs.folder / "class.csv")
    found = anchormark.assess(essays, scale="0:30", preset="fast", keep=runs.folder / "first.csv")
    anchormark.write_assessment(runs.folder / "python.csv", found)
    assert runs.read("python.csv") == expected


def test_late_work_and_a_changed_mark_move_nobody_else(runs):
    late = runs.rows.pop()
    first = runs.score("first.csv")
    own = by("marker", first)[0]
    runs.rows.append(late | {"mark": ""})
    runs.row(own)["mark"] = 12
    second = runs.score("second.csv", "--keep", "first.csv")
    assert differing(first, second) == {own}
    assert (second[own]["mark"], second[late["id"]]["source"]) == ("12", "model")


def test_a_corrected_mark_of_her_own_stays_corrected_down_a_chain(runs):
    own = by("marker", runs.score("first.csv"))[0]
    runs.edit("first.csv", own, mark=13)
    runs.score("second.csv", "--keep", "first.csv")
    assert runs.score("third.csv", "--keep", "second.csv")[own]["mark"] == "13"
    assert f"other marks were not used: '{own}'" in runs.printed


def test_a_correction_is_learnt_however_the_output_comes_back(runs):
    first, id = corrected(runs)
    agreement = runs.printed.partition("leave-one-out on ")[2][:2]
    marks, edited = runs.rows, runs.read("first.csv")
    runs.rows = [{"id": row["id"], "text": row["text"]} for row in marks]
    as_marks = runs.score("second.csv", "--marks", "first.csv")
    runs.rows = [edited[row["id"]] | {"text": row["text"]} for row in marks]
    joined = runs.score("third.csv")
    assert by("marker", as_marks) == by("marker", joined) == sorted([id, *by("marker", first)])
    assert differing(as_marks, joined) == set()
    assert f"leave-one-out on {agreement}" in runs.printed


@pytest.mark.parametrize("source", ["model", "marker"])
def test_a_penalty_changes_only_its_own_mark(runs, source):
    first = runs.score("first.csv")
    id = max(by(source, first), key=lambda id: int(first[id]["mark"]))
    runs.rows = [row | {"penalty": 0 if row["id"] == id else ""} for row in runs.rows]
    second = runs.score("second.csv", "--override", "penalty")
    assert differing(first, second) == {id}
    assert (second[id]["mark"], second[id]["source"]) == ("0", "override")
    assert [row["estimate"] for row in first.values()] == [r["estimate"] for r in second.values()]


def test_a_penalty_typed_as_her_mark_too_teaches_nothing(runs):
    first = runs.score("first.csv")
    id = max(by("model", first), key=lambda id: int(first[id]["mark"]))
    runs.rows = [row | {"penalty": ""} for row in runs.rows]
    runs.row(id).update(mark=0, penalty=0)
    assert differing(first, runs.score("second.csv", "--override", "penalty")) == {id}


def test_an_absence_ends_when_the_work_comes_in(runs):
    essay = runs.row(by("model", runs.score("first.csv"))[0])
    text = essay["text"]
    essay.update(text="", mark="abs")
    assert runs.score("first.csv")[essay["id"]]["source"] == "absent"
    essay.update(mark="")
    assert runs.score("second.csv", "--keep", "first.csv")[essay["id"]]["source"] == "absent"
    essay.update(text=text)
    assert runs.score("third.csv", "--keep", "second.csv")[essay["id"]]["source"] == "model"


@pytest.mark.parametrize("cells", [{"mark": 29}, {"flags": "Seen, and fine"}])
def test_an_edited_output_is_never_overwritten(runs, cells):
    runs.edit("marks.csv", by("model", runs.score("marks.csv"))[0], **cells)
    before = (runs.folder / "marks.csv").read_bytes()
    runs.score("marks.csv", status=1)
    assert "has been edited" in runs.printed
    assert "--keep" in runs.printed
    assert (runs.folder / "marks.csv").read_bytes() == before


def test_a_run_says_how_many_marks_differ_from_the_output_that_it_replaces(runs):
    first = runs.score("marks.csv")
    runs.row(by("marker", first)[0])["mark"] = 12
    count = len(differing(first, runs.score("marks.csv")))
    assert count > 1
    assert f"{count} marks differ from the earlier marks.csv" in runs.printed


@pytest.mark.parametrize("name", ["marks.xlsx", "marks.jsonl", "marks.tsv"])
def test_an_output_that_was_only_opened_and_saved_is_replaced(runs, name):
    runs.rows = [row | {"note": "=1+1 é\n007", "id": f"0{row['id']}"} for row in runs.rows]
    runs.score(name)
    if name.endswith(".xlsx"):
        openpyxl.load_workbook(runs.folder / name).save(runs.folder / name)
    runs.score(name)
    assert "No mark differs" in runs.printed
    shutil.copy(runs.folder / name, runs.folder / f"kept{name}")
    runs.score(name, "--keep", runs.folder / f"kept{name}")
    assert "No mark differs" in runs.printed


def test_another_class_s_marks_are_not_kept(runs):
    runs.score("first.csv")
    texts = [row["text"] for row in runs.rows]
    runs.rows = [row | {"text": text} for row, text in zip(runs.rows, texts[::-1], strict=True)]
    runs.score("second.csv", "--keep", "first.csv", status=1)
    assert "another class's marks" in runs.printed
