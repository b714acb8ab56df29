"""Several markers, one standard, and an assignment that travels between them."""

import json
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest

import anchormark
from anchormark import AnchormarkError
from anchormark.assignment import observations as seen
from anchormark.assignment.history import history
from anchormark.assignment.sharing import merged
from anchormark.methods.protocol import Rating
from anchormark.review.moderation import moderated
from tests.conftest import OFFSETS, read_csv, write_csv


@pytest.fixture
def score(run, tmp_path, year):
    table = write_csv(tmp_path / "year.csv", year)

    def score(output, *options):
        given = ("--mark", "mark", "--marker", "teacher", "--scale", "0:40", "--preset", "fast")
        status, printed = run("score", table, *given, "-o", tmp_path / output, *options)
        assert status == 0, printed
        return read_csv(tmp_path / output), printed

    return score


def gap(rows, marker, column):
    own = [row for row in rows if row["teacher"] == marker and row["source"] != "model"]
    return fmean(float(row[column]) - float(row["fair"]) for row in own if row[column])


def test_markers_who_are_off_are_named_and_their_students_put_on_one_standard(score, year):
    rows, printed = score("marks.csv")
    assert "Ali: harsh" in printed
    assert "Bo: cannot tell" in printed
    assert "Cy: generous" in printed
    own = [(row["mark"], str(given["mark"])) for row, given in zip(rows, year, strict=True)]
    assert all(mark == given for mark, given in own if given)
    assert [gap(rows, name, "moderated") for name in OFFSETS] == pytest.approx([0, 0, 0], abs=1.2)
    assert not any("check that it is the mark you meant" in row["flags"] for row in rows)


def test_a_lead_sets_the_standard_for_the_model_s_marks_too(score):
    rows, _ = score("marks.csv", "--lead", "Ali")
    assert [gap(rows, name, "moderated") for name in OFFSETS] == pytest.approx([-4] * 3, abs=1.6)
    lowered = [int(row["moderated"]) - int(row["mark"]) for row in rows if row["source"] == "model"]
    assert fmean(lowered) == pytest.approx(-4, abs=1.2)


def test_applied_moderation_is_kept_like_any_mark_that_was_given_out(score, tmp_path):
    before, _ = score("before.csv")
    applied, _ = score("applied.csv", "--apply-moderation")
    kept, _ = score("kept.csv", "--keep", tmp_path / "applied.csv")
    expected = [row["moderated"] for row in before]
    assert [row["mark"] for row in applied] == [row["mark"] for row in kept] == expected


def test_an_adjustment_of_part_of_a_step_goes_to_the_essays_nearest_the_next_mark():
    ratings = [Rating(row, "Ali", 2) for row in range(8)]
    found = moderated(ratings, np.array([1, 8, 2, 3, 7, 4, 5, 6]) / 2, {"Ali": 0.25})
    assert [int(found[row] + 0.5) for row in range(8)] == [2, 3, 2, 2, 3, 2, 2, 2]


def test_the_report_keeps_text_as_text(score, year, tmp_path):
    odd = [row | {"teacher": row["teacher"].replace("Ali", "<b>Ali")} for row in year]
    write_csv(tmp_path / "year.csv", odd)
    score("marks.csv", "--moderation", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Ali" in page
    assert "<b>Ali" not in page
    assert "<b>Harsh</b>" in page


@pytest.fixture
def whole(score, tmp_path):
    score("marks.csv", "--save", tmp_path / "year.assignment")
    return anchormark.open_assignment(tmp_path / "year.assignment").add(seen.Allocation(("s0",)))


def share(whole, marker, folder):
    anchormark.save_assignment(folder / f"{marker}.assignment", whole, marker)
    return anchormark.open_assignment(folder / f"{marker}.assignment")


def test_a_saved_assignment_gives_the_same_marks_and_serves_next_year(whole, run, tmp_path, year):
    assert run("score", tmp_path / "year.assignment", "-o", tmp_path / "again.csv")[0] == 0
    assert read_csv(tmp_path / "again.csv") == read_csv(tmp_path / "marks.csv")
    assert "students' work" in (tmp_path / "year.assignment").read_text()[:200]
    unmarked = [row for row in year if not row["mark"]]
    later = anchormark.assess(
        [row["text"] for row in unmarked],
        scale="0:40",
        preset="fast",
        anchors=tmp_path / "year.assignment",
    )
    pairs = zip(later.results["mark"], unmarked, strict=True)
    assert abs(fmean(result.estimate - row["fair"] for result, row in pairs)) < 2


def test_next_year_s_anchors_are_on_the_standard_that_was_applied(score, tmp_path, year):
    saved = tmp_path / "year.assignment"
    score("marks.csv", "--lead", "Ali", "--apply-moderation", "--save", saved)
    unmarked = [row for row in year if not row["mark"]]
    texts = [row["text"] for row in unmarked]
    later = anchormark.assess(texts, scale="0:40", preset="fast", anchors=saved)
    pairs = zip(later.results["mark"], unmarked, strict=True)
    gaps = [result.estimate - row["fair"] for result, row in pairs]
    assert fmean(gaps) == pytest.approx(OFFSETS["Ali"], abs=2)


def test_a_share_holds_only_its_own_essays_and_the_common_ones_unmarked(whole, year, tmp_path):
    own = share(whole, "Bo", tmp_path)
    assert set(own.essays) == {"s0", *(row["id"] for row in year if row["teacher"] == "Bo")}
    assert (whole.essays["s0"].marks, own.essays["s0"].marks) == ({"mark": "8"}, {})
    saved = (tmp_path / "Bo.assignment").read_text()
    others = (row["text"] for row in year if row["id"] not in own.essays)
    assert not [text for text in others if json.dumps(text) in saved]


def test_shares_merge_alike_in_any_order_and_twice(whole, tmp_path):
    copies = [whole.add(seen.Comment("s0", "Seen by the head"))]
    for marker, id in (("Bo", "s7"), ("Cy", "s11")):
        second = seen.Marking("s0", "mark", "15", marker=marker, second=True)
        copies.append(share(whole, marker, tmp_path).add(second, seen.Marking(id, "mark", "20")))
    records = [merged(merged(a, b, ""), c, "") for a, b, c in permutations(copies)]
    records.append(merged(records[0], copies[1], ""))
    assert all(record.steps == records[0].steps for record in records)
    essays = records[0].essays
    assert [essays[id].marks["mark"] for id in ("s0", "s7", "s11")] == ["8", "20", "20"]
    assert (len(essays["s0"].markings), essays["s0"].comment) == (3, "Seen by the head")
    assert list(essays) == list(whole.essays)


def test_another_assignment_is_neither_merged_nor_overwritten(whole, score, run, tmp_path):
    score("other.csv", "--save", tmp_path / "other.assignment")
    files = tmp_path / "year.assignment", tmp_path / "other.assignment"
    status, printed = run("share", *files, "-o", tmp_path / "both.assignment")
    assert (status, "not a copy or a share" in printed) == (1, True)
    with pytest.raises(AnchormarkError, match="would lose"):
        anchormark.save_assignment(files[1], whole)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"anchormark_assignment": 1', '"anchormark_assignment": 9', "newer Anchormark"),
        ('"kind": "upload"', '"kind": "run"', "damaged"),
        ('"step": 1', '"step": 0', "damaged"),
        ('"id": "s1",', '"id": "s1", "heading": [[0, 99999999999]],', "damaged"),
        ('"preset": "fast"', '"encoder": "someone/else"', "may not choose"),
        ('{"notice"', "[" * 100_000, "damaged"),
    ],
    ids=range(6),
)
def test_a_file_that_is_not_sound_is_refused(whole, tmp_path, old, new, said):
    path = tmp_path / "year.assignment"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(AnchormarkError, match=said):
        anchormark.open_assignment(path)


def test_an_appeal_has_the_essay_s_whole_history(whole):
    record = whole.add(seen.Marking("s0", "mark", "11", marker="Bo", second=True))
    record = record.add(seen.Moderated("s0", "mark", 12), by="Head")
    record = record.undo(record.steps[-1].id)
    assert [(event.who, event.what, event.undone) for event in history(record, "s0")] == [
        ("", "Added to the assignment", False),
        ("Ali", "Marked 8, without seeing the model's mark", False),
        ("", "Given out: 8, from a marker", False),
        ("Bo", "Second-marked 11, without seeing the model's mark", False),
        ("Head", "Moderated to 12", True),
    ]
    assert anchormark.assess(record).results_of("s0")["mark"].mark == 8


def test_an_outsider_s_second_mark_on_appeal_moves_nobody_s_standard(whole):
    before = anchormark.assess(whole)
    after = anchormark.assess(
        whole.add(seen.Marking("s0", "mark", "30", marker="Dee", second=True))
    )
    assert after.changes == []
    assert after.moderation.marks == before.moderation.marks
    (comparison,) = after.moderation.comparisons
    assert comparison.severities == before.moderation.comparisons[0].severities
    assert comparison.disputes[0].marks["Dee"] == 30


def test_a_student_is_told_truly_who_gave_a_moderated_mark(year):
    texts, marks, markers = ([row[name] for row in year] for name in ("text", "mark", "teacher"))
    asked = {"scale": "0:40", "preset": "fast", "lead": "Ali", "apply_moderation": True}
    assessment = anchormark.assess(texts, marks, markers=markers, **asked)
    origins = {
        (row["teacher"] if row["mark"] else "model", page.origin)
        for id, row in enumerate(year)
        if (page := anchormark.feedback_for(assessment).page(str(id)))
    }
    expected = {"model": "unchecked", "Ali": "given", "Bo": "moderated", "Cy": "moderated"}
    assert origins == set(expected.items())
