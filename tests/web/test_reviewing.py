"""What needs a person is put before her, and she can find any essay."""

import pytest
from playwright.sync_api import expect

from tests.web.chromium import check, choose, press, start_marking
from tests.web.teacher import table

CRY = "I want to kill myself."


@pytest.fixture
def with_essay(example):
    """The example, with one more essay that is unmarked."""

    def with_essay(text):
        rows = [(r["id"], f"Pupil {r['id']}", r["text"], r["mark"]) for r in example.rows]
        return table([("id", "name", "text", "mark"), *rows, ("x", "Zed Zulu", text, "")])

    return with_essay


def review_of(teacher, search):
    link = teacher.open(f"essays?search={search}").html.css_first(".roll a")
    return teacher.get(link.attributes["href"])


def test_one_key_counts_a_doubtful_passage_or_leaves_it_out(page, example, with_essay):
    own = "I think that school should start later because we are tired. " + example.texts[8]
    bees = " ".join(example.texts[14].split())
    choose(page, "9B.csv", with_essay(f"{own}\n\n{bees}"))
    start_marking(page)
    page.goto(page.url.rpartition("mark/")[0] + "essays?search=zulu")
    page.locator(".roll a").click()
    check(page, "Essay")
    assert bees[40:120] in page.locator("mark.flagged").all_inner_texts()[-1]
    expect(page.locator(".guess")).to_contain_text("The model gives no mark")
    marks = []
    for key in "][":
        press(page, key)
        marks.append(int(page.locator(".guess b").inner_text()))
    assert marks[0] > marks[1]
    press(page, "Control+z")
    expect(page.locator(".guess b")).to_have_text(str(marks[0]))


def test_a_cry_for_help_leads_every_page_until_she_has_read_it(teacher, example, with_essay):
    teacher.upload({"c.csv": with_essay(f"{example.texts[8]} {CRY}")}).set_up()
    paths = ("mark", "compare", "review", "results", "essays", "gradebook")
    assert all("may be at risk" in teacher.open(path).text("#welfare") for path in paths)
    address = teacher.get("results").html.css_first("#welfare a").attributes["href"]
    teacher.open("review").send("[action$=accept]")
    teacher.get(address.replace("/review/", "/mark/")).mark(2)
    assert "may be at risk" in teacher.open("results").text("#welfare")
    page = teacher.open(address)
    assert "kill myself" in page.text("mark.urgent")
    assert "You have read it" in page.send("[action$=read]").text()
    assert not any(teacher.open(path).text("#welfare") for path in paths)


def test_a_near_copy_stands_beside_its_twin_without_a_name(teacher, example, with_essay):
    teacher.upload({"c.csv": with_essay(example.texts[1] + " Thank you.")}).set_up()
    page = review_of(teacher, "zulu")
    assert page.text(".twin .essay") == " ".join(example.texts[1].split())
    assert page.text(".warning a") == page.text(".twin h2").lower()
    assert example.rows[1]["id"] not in page.text(".warning")


def test_the_list_is_searched_and_sorted_and_saving_comes_back_to_it(teacher, with_essay):
    teacher.upload({"c.csv": with_essay("School should start later, as we are tired.")}).set_up()
    names = [cell.text() for cell in teacher.open("essays?order=name").html.css("tbody th")]
    assert (len(names), names) == (41, sorted(names))
    page = review_of(teacher, "zed").mark(2)
    assert page.text("tbody th") == "Zed Zulu"
    assert page.text("tbody b") == "2"
    assert (
        teacher.get("choose?search=as we are tired").text(".class-list li div").endswith("gave 2")
    )


def test_an_essay_that_she_chooses_is_still_marked_blind(teacher):
    teacher.open_example()
    link = teacher.get("choose?search=009").html.css_first(".row-title")
    teacher.get(link.attributes["href"]).mark(2)
    assert "from 25 marks" in teacher.open("status").source


def test_a_doubtful_mark_saved_in_review_joins_the_queue_until_she_keeps_it(teacher, example):
    teacher.open_example()
    weakest = min(example.intended, key=example.intended.get)
    page = review_of(teacher, example.rows[example.texts.index(weakest)]["id"])
    page.mark(6)
    assert "Check your mark" in teacher.open("review").text(".rows")
    teacher.open(page.url).mark()
    assert "Check your mark" not in teacher.open("review").text()


def test_a_judgement_counts_for_the_trait_that_it_was_made_on(teacher, workspace):
    teacher.open_example(traits="Ideas")
    page = teacher.open("compare?trait=1")
    assert page.text("h1") == "Which is better for Ideas?"
    assert "1 pair compared" in page.send("form:has(.rival)", better="neither").text(".headline")
    assert "0 pairs compared" in teacher.open("compare").text(".headline")
    assert [each.trait for each in workspace.assignments()[0][0].record.preferences] == ["Ideas"]


def test_a_mark_scheme_is_set_up_and_each_essay_shows_its_points(teacher, with_essay):
    made = "A breakfast club could open early for students who need it."
    page = teacher.upload({"c.csv": with_essay(f"School should start later. {made}")})
    assert "Split it" in page.set_up(points="word " * 90).text(".danger")
    page.set_up(points=f"- {made}\n- Volcanoes erupt when magma rises")
    first, second = (row.text() for row in review_of(teacher, "zulu").html.css(".points li"))
    assert (first.count(made), "Made" in first, "Not found" in second) == (2, True, True)
    assert teacher.get("setup").fields("form.stack")["points"][0].startswith(made)
