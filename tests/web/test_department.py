"""Colleagues on their own laptops, moderation, and an appeal."""

from contextlib import closing

import pytest

from anchormark.assignment.observations import Marking
from anchormark.web.workspace import Workspace
from tests.web.chromium import check
from tests.web.teacher import Teacher, row_shown, table


def set_up(teacher, year, marked=True):
    rows = [[row["id"], row["text"], row["mark"] if marked else "", row["teacher"]] for row in year]
    page = teacher.upload({"year.csv": table([["id", "text", "mark", "teacher"], *rows])})
    page.set_up(worst=0, best=40, **({"marker": "teacher"} if marked else {}))


def fetch(teacher, path):
    return teacher.client.get(teacher.base + path).content


@pytest.fixture
def colleague(tmp_path):
    with closing(Workspace(tmp_path / "laptop")) as workspace:
        yield Teacher.of(workspace)


def test_a_share_is_marked_on_another_laptop_and_merged_back(teacher, colleague, year):
    set_up(teacher, year, marked=False)
    teacher.open("markers").send("#allocate", names="Ali\nBo")
    page = colleague.upload({"bo.assignment": fetch(teacher, "share?marker=Bo")})
    colleague.base = page.url.partition("/mark")[0] + "/"
    page, given = colleague.open("mark"), {}
    assert "Marking as Bo" in page.text()
    for _ in range(6):
        row = row_shown(page, year)
        given[row["id"]], page = str(row["fair"]), page.mark(row["fair"], comment="Seen")
    back = {"back.assignment": fetch(colleague, "share")}
    assert "Merged" in teacher.send_files("merge", back).text()
    assert "nothing new" in teacher.send_files("merge", back).text()
    assert "19 essays of their own; 6 marked" in teacher.get("markers").text()
    own = {id: row for id, row in teacher.exported().items() if row["source"] == "marker"}
    assert {id: row["mark"] for id, row in own.items()} == given
    assert {row["comment"] for row in own.values()} == {"Seen"}


def test_on_a_shared_laptop_a_second_share_asks_who_is_marking(teacher, colleague, year):
    set_up(teacher, year)
    colleague.upload({"ali.assignment": fetch(teacher, "share?marker=Ali")})
    page = colleague.upload({"cy.assignment": fetch(teacher, "share?marker=Cy")})
    assert "under the name of Ali" in page.text()
    colleague.base = page.url.partition("/markers")[0] + "/"
    page.send("#me")
    assert "Marking as Cy" in colleague.open("mark").text()


def test_a_file_from_another_assignment_is_not_merged(teacher, colleague, year):
    set_up(teacher, year)
    set_up(colleague, year)
    page = teacher.send_files("merge", {"other.assignment": fetch(colleague, "share")})
    assert (page.status, "Nothing was merged" in page.text()) == (400, True)


def test_moderation_changes_no_mark_until_it_is_applied_and_can_be_undone(teacher, year):
    set_up(teacher, year)
    before = teacher.exported()
    assert all(before[row["id"]]["mark"] == str(row["mark"]) for row in year if row["mark"])
    page = teacher.open("moderation")
    assert "Ali Harsh" in page.text("table")
    page.send("#apply")
    after = teacher.exported()
    assert [row["mark"] for row in after.values()] == [row["moderated"] for row in before.values()]
    assert {teacher.open(path).status for path in ("results", "essays", "review/1")} == {200}
    teacher.open("moderation").undo()
    assert [row["mark"] for row in teacher.exported().values()] == [
        r["mark"] for r in before.values()
    ]


def test_moderation_is_not_applied_over_a_mark_that_another_tab_has_just_saved(
    teacher, workspace, year, monkeypatch
):
    set_up(teacher, year)
    page = teacher.open("moderation")
    ((assignment, _),) = workspace.assignments()
    final, late = assignment.follower.final, [Marking("s0", "mark", "30", marker="Ali")]

    def overtaken():
        assessment = final()
        if late:
            assignment.add(late.pop())
        return assessment

    monkeypatch.setattr(assignment.follower, "final", overtaken)
    assert "none was moderated" in page.send("#apply").text()
    assert teacher.exported()["s0"]["mark"] == "30"


def test_common_essays_come_first_and_blind_and_move_no_student_s_mark(teacher, year):
    set_up(teacher, year)
    before = teacher.exported()
    teacher.open("moderation").send("#common")
    teacher.get("markers").send("#me", name="Dee")
    page, seen = teacher.open("mark"), []
    while "/second/" in page.url:
        assert not page.html.css("input[name=mark-0]")[0].attributes["value"]
        seen.append(row := row_shown(page, year))
        page = page.send("#second", **{"mark-0": row["fair"]})
    assert len(seen) == 5
    assert "Dee" in teacher.open("moderation").text("table")
    assert [r["mark"] for r in teacher.exported().values()] == [r["mark"] for r in before.values()]


def test_a_second_marker_must_be_someone_else(teacher, year):
    set_up(teacher, year)
    pages = (teacher.open(f"second/{number}") for number in range(1, 9))
    row = row_shown(page := next(own for own in pages if row_shown(own, year)["mark"]), year)
    assert page.send("#second", name=row["teacher"].lower(), **{"mark-0": 7}).status == 400
    history = page.send("#second", name="Dee", **{"mark-0": 7}).text()
    assert f"The mark is {row['mark']}." in history
    assert "Second-marked 7" in history


def test_the_pages_are_accessible_at_both_widths(page, server, teacher, year):
    set_up(teacher, year)
    teacher.open("moderation")
    base = server.link + teacher.base.removeprefix(teacher.link)
    pages = {"markers": "Markers", "moderation": "Moderation", "second/1": "Essay 1"}
    for path, heading in (pages | {"essays/1/history": "History"}).items():
        page.goto(base + path)
        check(page, heading)
