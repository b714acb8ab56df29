import io
import re

import openpyxl
import pytest

import anchormark
from anchormark.example import CLASS_FILE
from tests.web.teacher import row_shown, table


def true_mark(row, example):
    return row["mark"] or example.intended[row["text"]]


def checked_on(teacher):
    return int(re.search(r"from (\d+) marks", teacher.open("status").source)[1])


def test_a_class_marked_from_scratch_gets_the_marks_that_the_api_gives(teacher, example):
    page, given = teacher.open_example(marks=[], prompt_text=""), {}
    assert "0 of 40" in page.text("#status")
    for _ in range(12):
        row = row_shown(page, example.rows)
        assert row["id"] not in given
        given[row["id"]] = true_mark(row, example)
        page = page.mark(given[row["id"]], comment=f"=on {row['id']}")
        assert f"has the mark {given[row['id']]}" in page.text(".saved")
    assert len(set(map(int, given.values()))) >= 5, "the suggestions span the scale"
    assert checked_on(teacher) == 12

    marks = [given.get(row["id"]) for row in example.rows]
    scorer = anchormark.fit(example.texts, marks, scale="1:6", preset="fast")
    exported = teacher.exported()
    assert list(exported) == [row["id"] for row in example.rows]
    for row, result in zip(exported.values(), scorer.score(example.texts), strict=True):
        if row["id"] in given:
            expected = str(given[row["id"]]), "marker", f"'=on {row['id']}"
        else:
            expected = str(result.mark or ""), result.source, ""
        assert (row["mark"], row["source"], row["comment"]) == expected


def test_the_marking_and_comparing_pages_show_no_name(teacher, example):
    rows = [
        (f"pupil{n}", f"Testname Surname{n}", f"{text} I, Testname Surname{n}, agree.\nTestname")
        for n, text in enumerate(filter(None, example.texts[:9]))
    ]
    teacher.upload({"c.csv": table([("id", "name", "text"), *rows])}).set_up(worst=1, best=6)
    for page in (teacher.open("mark"), teacher.open("compare")):
        assert "I, [name hidden], agree. [name hidden]" in page.text(".essay")
        assert not re.search("pupil[0-9]|Testname|Surname", page.source)


def test_only_marks_given_blind_count_towards_agreement(teacher):
    page = teacher.open_example()
    assert page.fields("[data-marking]").get("mark-0") is None
    page = page.mark(3)
    assert checked_on(teacher) == 25

    # Seeing the model's mark in review sways a later mark, on whichever page that is given.
    assert "The model gives" in teacher.get(page.url.replace("/mark/", "/review/")).text(".guess")
    page = teacher.get(page.url)
    assert "You have seen the model’s mark" in page.text()
    page = page.mark(3)
    assert checked_on(teacher) == 25
    teacher.exported()
    page.mark(3)
    assert checked_on(teacher) == 25
    assert "27 of 40" in teacher.get("status").text("#status")


def test_keeping_a_blind_mark_in_review_leaves_it_counted(teacher):
    page = teacher.open_example()
    page.mark(3)
    review = teacher.open(page.url.replace("/mark/", "/review/"))
    assert review.text(".guess") == "You gave 3"
    review.mark(comment="Looked again")
    assert checked_on(teacher) == 25


def test_the_model_learns_from_a_change_and_never_alters_an_accepted_mark(
    teacher, example, fast_scorer
):
    teacher.open_example()
    queue = teacher.open("review")
    assert "There is no text to mark" in queue.text(".rows")
    first, *others = (link.attributes["href"] for link in queue.html.css(".chips a"))
    page = teacher.open(first)
    accepted = row_shown(page, example.rows, ".subject")["id"]
    assert page.text(".anchor .essay")
    offered = page.fields("[data-marking]")["mark-0"]
    page.mark()
    for address in others[:4]:
        teacher.open(address).mark(6)
    after = teacher.exported()
    assert (after[accepted]["mark"], after[accepted]["source"]) == (*offered, "marker")
    before = dict(zip(after, fast_scorer.score(example.texts), strict=True))
    left = [id for id, row in after.items() if row["source"] == "model"]
    assert sum(float(after[id]["estimate"]) - before[id].estimate for id in left) > 1
    assert first not in [a.attributes["href"] for a in teacher.open("review").html.css("a")]


def test_undo_goes_back_one_mark_at_a_time_and_offers_what_was_typed(teacher):
    first = teacher.open_example()
    second = first.mark(2, comment="Two\nlines")
    page = second.mark(5).undo()
    assert page.url.startswith(second.url)
    page = page.undo()
    assert page.url.startswith(first.url)
    fields = page.fields("[data-marking]")
    assert (fields["mark-0"], fields["comment"]) == (["2"], ["Two\nlines"])
    assert "24 of 40" in page.text("#status")
    assert not page.html.css(".saved")


def test_a_skipped_essay_is_left_for_review(teacher):
    page = teacher.open_example()
    assert page.skip().url != page.url
    assert f"{page.text('h1')} You skipped it." in teacher.open("review").text(".rows")


@pytest.mark.parametrize("mark", ["", "7", "3.5", "<b>"])
def test_a_mark_off_the_scale_is_refused_and_the_comment_kept(teacher, mark):
    page = teacher.open_example().mark(mark, comment="Keep me")
    assert page.status == 400
    assert page.text(".danger").startswith("Not saved.")
    assert page.fields("[data-marking]")["comment"] == ["Keep me"]
    assert "24 of 40" in page.text("#status")


def test_judgements_overrule_the_first_order_and_anchors_turn_it_into_marks(teacher, example):
    rows = [row for row in example.rows if row["mark"]][:10]
    essays = table([("id", "text"), *((row["id"], row["text"]) for row in rows)])
    teacher.upload({"c.csv": essays}).set_up(worst=1, best=6)
    page = teacher.open("compare")
    at_first = [cell.text() for cell in teacher.open("essays").html.css("tbody th")]
    favourite, shown = at_first[5], set()
    while page.html.css(".rival"):
        assert page.url not in shown
        shown.add(page.url)
        pair = [row_shown(page, rows, f".rival:nth-child({side})")["id"] for side in (1, 2)]
        better = min(pair, key=lambda id: (id != favourite, at_first.index(id)))
        page = page.send("form:has(.rival)", better=page.url.split("/")[pair.index(better) - 2])
    assert len(shown) == 45
    order = [cell.text() for cell in teacher.open("essays").html.css("tbody th")]
    assert order.index(favourite) <= 2
    assert {row["source"] for row in teacher.exported().values()} == {"held"}

    page = teacher.open("mark")
    for _ in range(7):
        page = page.mark(6 - order.index(row_shown(page, rows)["id"]) // 2)
    assert sorted(row["source"] for row in teacher.exported().values())[-3:] == ["model"] * 3


def test_a_trait_added_later_is_held_until_it_has_marks_of_its_own(teacher, example):
    page = teacher.open_example(traits="Ideas = low,middle,high")
    for number in range(8):
        row = row_shown(page, example.rows)
        mark = int(true_mark(row, example))
        assert page.fields("[data-marking]").get("mark-0", [""]) == [row["mark"]]
        page = page.mark(mark, ("low", "middle", "high")[(mark - 1) // 2])
        if number == 0:
            rows = teacher.exported().values()
            assert sum(row["Ideas_source"] == "marker" for row in rows) == 1
            assert sum(row["mark_source"] == "model" for row in rows) > 10
            for path in ("results", "review", "essays", "review/1", "export/report.html"):
                assert teacher.open(path).status == 200
    assert "Ideas" in teacher.open("status").text(".agreement")


def test_marks_on_an_upside_down_scale_are_pointed_out_and_marking_goes_on(teacher):
    page = teacher.open_example(worst=6, best=1)
    assert "If you reward concision, tick that in the set-up" in page.text("#advice")
    assert "model" not in {row["source"] for row in teacher.exported().values()}
    assert page.mark(3).status == 200
    teacher.get("setup").set_up(concision="yes")
    assert "concision" not in teacher.open("mark").text("#advice")


def test_the_workbook_report_and_model_file_can_be_opened(teacher, example, tmp_path):
    teacher.open_example(title='A "b"\\ü')
    workbook, report, model = (
        teacher.client.get(f"{teacher.base}export/{name}")
        for name in ("marks.xlsx", "report.html", "model.anchormark")
    )
    assert openpyxl.load_workbook(io.BytesIO(workbook.content)).active.max_row == 41
    assert report.headers["content-disposition"].endswith("''A-b-%C3%BC-report.html")
    assert "Dear Head Teacher" in report.text
    (tmp_path / "model").write_bytes(model.content)
    marks = [result.mark for result in anchormark.load(tmp_path / "model").score(example.texts)]
    for row, mark in zip(teacher.exported().values(), marks, strict=True):
        assert row["source"] != "model" or row["mark"] == str(mark)


def test_the_app_and_the_command_line_suggest_the_same_essay(teacher, run, example):
    printed = run("suggest", CLASS_FILE, "-n", 1, "--preset", "fast", "--scale", "1:6")[1]
    assert (
        row_shown(teacher.open_example(prompt_text=""), example.rows)["id"] == printed.split()[-1]
    )
