import subprocess
import sys

import pytest

from anchormark.example import CLASS_FILE
from tests.conftest import read_csv, write_csv


def test_score_marks_the_blanks_and_keeps_the_marker_s_own(run, example, tmp_path):
    status, said = run("score", CLASS_FILE, "-o", tmp_path / "marks.csv")
    rows = read_csv(tmp_path / "marks.csv")
    assert status == 0
    assert list(rows[0])[:7] == ["id", "mark", "estimate", "low", "high", "source", "flags"]
    assert [row["id"] for row in rows] == [row["id"] for row in example.rows]
    for given, row in zip(example.rows, rows, strict=True):
        if given["mark"]:
            assert (row["mark"], row["source"]) == (given["mark"], "marker")
        elif given["text"] in example.intended:
            assert row["source"] == "model"
            assert abs(int(row["mark"]) - example.intended[given["text"]]) <= 1
        else:
            assert (row["mark"], row["source"]) == ("", "held")
            assert row["flags"]
        assert bool(row["estimate"]) == bool(given["text"])
    assert "24 marked by you, 14 by the model, 2 held" in said
    assert "Scale: 1 to 6 in steps of 1 (inferred" in said
    assert "90% interval" in said


def test_fit_then_score_equals_scoring_at_once(run, tmp_path):
    run("score", CLASS_FILE, "--preset", "fast", "-o", tmp_path / "direct.csv")
    run("fit", CLASS_FILE, "--preset", "fast", "-o", tmp_path / "model")
    run("score", CLASS_FILE, "--model", tmp_path / "model", "-o", tmp_path / "saved.csv")
    assert (tmp_path / "saved.csv").read_bytes() == (tmp_path / "direct.csv").read_bytes()


def test_demo_writes_nothing_and_credits_its_essays(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, said = run("demo", "--preset", "fast")
    assert (status, list(tmp_path.iterdir())) == (0, [])
    assert "model-written" in said
    assert "40 essays: 24 marked by you, 14 by the model, 2 held" in said


def test_the_summary_says_why_every_mark_is_held(run, example, tmp_path):
    rows = [row | {"mark": row["mark"] and 1 + n % 6} for n, row in enumerate(example.rows)]
    table = write_csv(tmp_path / "class.csv", rows)
    status, said = run("score", table, "--preset", "fast", "-o", tmp_path / "marks.csv")
    assert status == 0
    assert "Every model mark is held. The model agrees too little" in said
    assert "0 by the model, 16 held" in said


def changed(**cells):
    return lambda rows: [rows[0], rows[1] | cells, *rows[2:]]


@pytest.mark.parametrize(
    ("spoil", "options", "words"),
    [
        (changed(mark="see me"), [], ["class.csv, row 3", "'see me'", "blank"]),
        (changed(mark="35"), [], ["class.csv, row 3", "'35'", "--scale"]),
        (changed(mark="7"), ["--scale", "1:6"], ["class.csv, row 3", "'7'", "1:6"]),
        (changed(id="001"), [], ["class.csv", "row 3", "001"]),
        (changed(), ["--text", "essay"], ["class.csv", "'essay'", "text"]),
        (
            lambda rows: [row | {"mark": row["mark"] and 3} for row in rows],
            [],
            ["mark 3", "weaker"],
        ),
        (lambda rows: rows[:3], [], ["only 3", "at least 5"]),
        (changed(), ["--model", "m", "--scale", "1:6"], ["cannot change a saved model"]),
    ],
)
def test_bad_input_gets_one_message_and_damages_nothing(
    run, example, tmp_path, spoil, options, words
):
    table, output = write_csv(tmp_path / "class.csv", spoil(example.rows)), tmp_path / "marks.csv"
    output.write_text("earlier")
    status, said = run("score", table, "--preset", "fast", "-o", output, *options)
    assert (status, len(said.splitlines())) == (1, 1)
    assert [word for word in words if word not in said] == []
    assert output.read_text() == "earlier"


def test_an_absent_student_is_listed_and_the_run_goes_on(run, example, tmp_path):
    table = write_csv(tmp_path / "class.csv", changed(mark="absent")(example.rows))
    status, said = run("score", table, "--preset", "fast", "-o", tmp_path / "marks.csv")
    assert (status, "given no mark: '002'" in said) == (0, True)


@pytest.mark.parametrize("command", ["score", "fit"])
def test_an_output_may_not_be_the_input_or_unwritable(run, example, tmp_path, command):
    table = write_csv(tmp_path / "class.csv", example.rows)
    (tmp_path / "link.csv").symlink_to(table)
    assert "also an input" in run(command, table, "-o", tmp_path / "link.csv")[1]
    assert "Cannot write" in run(command, table, "-o", tmp_path / "no/marks.csv")[1]
    assert read_csv(table) == example.rows


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ([], {"numpy"}),
        (["demo"], {"torch", "sklearn"}),
        (["demo", "--preset", "fast"], {"tokenizers", "huggingface_hub"}),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, unwanted):
    code = f"import sys; from anchormark.cli import main; main({arguments}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert unwanted.isdisjoint(done.stdout.splitlines()[-1].split())


def test_a_scale_may_start_below_zero(run, example, tmp_path):
    rows = [row | {"mark": row["mark"] and int(row["mark"]) - 3} for row in example.rows]
    table, output = write_csv(tmp_path / "class.csv", rows), tmp_path / "marks.csv"
    assert run("score", table, "--scale", "-2:3", "--preset", "fast", "-o", output)[0] == 0
    given = {row["mark"] for row in read_csv(output) if row["source"] == "model"}
    assert {"-1", "0", "1"} <= given


def test_a_class_on_another_subject_loses_only_the_agreement_from_its_summary(
    run, tmp_path, fast_scorer, other_subject
):
    fast_scorer.save(model := tmp_path / "9A.anchormark")
    rows = [{"id": id, "text": text} for id, text in enumerate(other_subject)]
    table = write_csv(tmp_path / "9B.csv", rows)
    _, printed = run("score", table, "--model", model, "-o", tmp_path / "marks.csv")
    assert "Scale: 1 to 6" in printed
    assert fast_scorer.welfare_check.description in printed
    assert "another subject" in printed.partition("Look at these first")[0]
    assert "QWK" not in printed
