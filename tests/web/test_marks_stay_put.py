"""A mark that was given out moves only when she moves it."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from anchormark.web.workspace import Workspace
from tests.web.teacher import Teacher, row_shown, table

FORMAT_1 = Path(__file__).parents[1] / "storage/workspace_1"
LATE = "I think school should start later, because we are all too tired to learn before nine. " * 2


def marks(teacher, column="mark"):
    return {id: row[column] for id, row in teacher.exported().items()}


def differing(before, after):
    return {id for id in before.keys() | after.keys() if before.get(id) != after.get(id)}


def number_of(teacher, id):
    link = teacher.get(f"choose?search={id}").html.css_first(".row-title")
    return link.attributes["href"].split("/")[-1]


def marked_by(teacher, source):
    return [id for id, row in teacher.exported().items() if row["source"] == source]


def test_she_sees_what_later_marks_would_change_and_chooses(teacher):
    teacher.open_example()
    before, raised = marks(teacher), []
    for id in marked_by(teacher, "marker"):
        if before[id] != "6" and len(raised) < 14:
            teacher.get(f"mark/{number_of(teacher, id)}").mark(int(before[id]) + 1)
            raised.append(id)
    after = marks(teacher)
    assert differing(before, after) == set(raised)
    assert "Later evidence would change" in teacher.open("results").text()
    page = teacher.open("changes")
    offered = [box.attributes["value"] for box in page.html.css("[name=take]")]
    assert len(offered) >= 2
    page.send("form.card", take=offered[:1])
    (moved,) = differing(after, marks(teacher))
    assert offered[0] == f"{number_of(teacher, moved)}/0/{marks(teacher)[moved]}"
    assert "Later evidence" not in teacher.open("results").text()


@pytest.mark.parametrize("action", ["all", "none"])
def test_a_hold_that_was_downloaded_stays_until_she_decides(teacher, example, action):
    teacher.open_example(prompt_text=example.texts[18])
    assert marks(teacher)["019"] == ""
    teacher.get("setup").set_up(prompt_text="")
    assert marks(teacher)["019"] == ""
    assert "would now give" in teacher.open(f"review/{number_of(teacher, '019')}").text()
    page = teacher.open("changes")
    assert "019 Held" in page.text("table")
    page.send("form.card", action=action)
    assert bool(marks(teacher)["019"]) == (action == "all")
    assert "Later evidence" not in teacher.open("results").text()


def test_a_model_s_agreement_is_not_shown_for_a_class_on_another_subject(
    teacher, fast_scorer, other_subject, tmp_path
):
    fast_scorer.save(model := tmp_path / "9A.anchormark")
    page = teacher.upload({"9B.csv": table([("text",), *zip(other_subject)])})
    page.set_up(worst=1, best=6, files={"model": (model.name, model.read_bytes())})
    assert "another subject" in teacher.open("results").text("#status")
    assert "does not suit this class" in teacher.open("mark").text("#advice")
    for path in ("results", "export/report.html"):
        assert "Agreement with you" not in teacher.open(path).source


def test_accepting_all_moves_no_mark_leaves_flagged_essays_and_can_be_undone(teacher):
    teacher.open_example()
    before, stale = marks(teacher), teacher.open("review")
    page = stale.send("[action$=accept]")
    assert marks(teacher) == before
    assert len(marked_by(teacher, "marker")) > 30
    assert marked_by(teacher, "held")
    assert "none was accepted" in stale.send("[action$=accept]").text()
    page.undo()
    assert len(marked_by(teacher, "marker")) == 24


def test_a_penalty_or_an_absence_changes_that_student_alone(teacher):
    teacher.open_example()
    before = marks(teacher, "estimate")
    late, away = marked_by(teacher, "model")[:2]
    page = teacher.get(f"essays/{number_of(teacher, late)}")
    assert "'9' is not a mark" in page.send("#override", **{"mark-0": "9"}).text(".danger")
    page.send("#override", **{"mark-0": "1"})
    assert marks(teacher, "estimate") == before
    teacher.get(f"essays/{number_of(teacher, away)}").send("#absence")
    rows = teacher.exported()
    assert (rows[late]["mark"], rows[late]["source"]) == ("1", "override")
    assert (rows[away]["mark"], rows[away]["source"]) == ("", "absent")
    for path in ("results", "essays", f"review/{number_of(teacher, away)}", "export/report.html"):
        assert teacher.open(path).status == 200


def test_work_is_added_replaced_and_removed_without_losing_a_mark(teacher, example):
    page = teacher.open_example()
    id = row_shown(page, example.rows)["id"]
    page.mark(5, comment="Mine")
    before, number = marks(teacher), number_of(teacher, id)
    rows = [(r["id"], LATE if r["id"] == id else r["text"]) for r in example.rows]
    page = teacher.send_files("add", {"c.csv": table([("id", "text"), *rows, ("late", LATE[9:])])})
    assert "unchanged: 39 essays" in page.text()
    page.send("form.card")
    assert differing(before, marks(teacher)) == {"late"}
    assert (number_of(teacher, id), number_of(teacher, "late")) == (number, "41")
    review = teacher.open(f"review/{number}")
    assert "Its text was replaced" in review.text()
    assert (review.text(".subject .essay"), review.text("textarea")) == (LATE.strip(), "Mine")

    page = teacher.send_files("add", {"other.txt": b"The right essay."}, replacing="41")
    page.send("form.card")
    assert teacher.get("mark/41").text(".essay") == "The right essay."
    page = teacher.get(f"essays/{number}").send("#remove")
    assert id not in marks(teacher)
    page.undo()
    assert marks(teacher)[id] == "5"


@pytest.mark.parametrize("from_file", [False, True])
def test_an_earlier_class_sets_the_standard_and_may_be_deleted(teacher, example, from_file):
    teacher.open_example()
    earlier, model = teacher.base, teacher.client.get(f"{teacher.base}export/model.anchormark")
    page = teacher.upload({"9B.csv": table([("text",), *zip(example.intended)])})
    if from_file:
        page.set_up(worst=1, best=6, files={"model": ("9A.anchormark", model.content)})
    else:
        choice = {f"earlier-{earlier.split('/')[-2]}": "same"}
        assert "only on the same scale" in page.set_up(worst=0, best=20, **choice).text(".danger")
        page.set_up(worst=1, best=6, **choice)
    before = teacher.exported()
    given = zip(before.values(), example.intended.values(), strict=True)
    assert sum(row["mark"] != "" and abs(int(row["mark"]) - true) <= 1 for row, true in given) >= 12
    assert "earlier class" in teacher.open("review/1").text(".anchor")
    page = teacher.get(f"{earlier}delete")
    assert ("The marks in 9B will not change" in page.text()) != from_file
    page.send("form")
    teacher.get("setup").set_up()
    assert teacher.exported() == before


def test_a_workspace_of_format_1_opens_whole_and_can_keep_the_marks_handed_out(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "old")
    pinned = json.loads((FORMAT_1 / "exported.json").read_text(encoding="utf-8"))
    with closing(Workspace(tmp_path / "old")) as workspace:
        teacher = Teacher.of(workspace)
        links = [link.attributes["href"] for link in teacher.get().html.css(".row-title")]
        assert [teacher.get(link).status for link in links] == [200] * 3
        for key, rows in pinned.items():
            teacher.base = f"{teacher.link}assignments/{key}/"
            assert "Have you handed these marks out?" in teacher.open("results").text()
            teacher.send_files("keep", {"old.csv": table([rows[0], *(r.values() for r in rows)])})
            now = teacher.exported()
            for row in rows:
                own = [c for c in row if c.endswith(("mark", "comment")) and row[c]]
                assert [now[row["id"]][c] for c in own] == [row[c] for c in own]
