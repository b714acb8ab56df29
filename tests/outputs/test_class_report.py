from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from anchormark import assess, example, fit, read_essays
from anchormark.assignment.observations import Checked, Marking
from anchormark.cli import main
from anchormark.essays.in_memory import collection_of
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.outputs.class_report import class_report, report_of

MARKUP = '<script>alert(1)</script><img src="x" onerror="alert(2)">'
CRY = "I want to kill myself."


@pytest.fixture(scope="module")
def collection():
    read = read_essays(example.CLASS_FILE)
    essays = [replace(essay, id=f"pupil-{essay.id}") for essay in read.essays]
    unmarked = [essay for essay in essays if essay.text and not essay.marks["mark"]]
    essays += [
        replace(unmarked[0], id="pupil-copy"),
        replace(unmarked[1], id="pupil-cry", original=f"{unmarked[1].text[:300]}. {CRY}"),
        replace(unmarked[2], id=MARKUP, original=f"{unmarked[2].text[:300]} {MARKUP}"),
    ]
    return replace(read, name=MARKUP, essays=tuple(essays))


@pytest.fixture(scope="module")
def page(collection):
    scorer = fit(collection, scale=example.SCALE, preset="fast")
    return LexborHTMLParser(class_report(collection, scorer))


def test_a_students_page_has_their_essay_and_nothing_of_anyone_else(collection, page):
    essays = {essay.id: essay for essay in collection.essays}
    sheets = {sheet.css_first(".name").text(): sheet for sheet in page.css(".student")}
    assert len(sheets) > 30 and sheets.keys().isdisjoint({"pupil-cry", "pupil-011"})
    for id, sheet in sheets.items():
        written = sheet.css(".writing")
        assert " ".join(each.text() for each in written).split() == essays[id].text.split()
        for each in written:
            each.decompose()
        for other in collection.essays:
            assert other.id == id or other.id not in sheet.html
            assert not other.text or other.text[:60] not in sheet.text()
        assert "wording is the same" not in sheet.text() and "%" not in sheet.text()
    assert page.css_first("#why").text().count("Just above it is essay pupil-") > 25


def test_it_names_students_and_drops_what_a_person_has_settled(collection):
    named = (replace(e, cells={"Name": f"Child {at}"}) for at, e in enumerate(collection.essays))
    assessment = assess(replace(collection, essays=tuple(named)), scale="1:6", method="length")

    def waiting(*observations):
        feedback = ClassFeedback(assessment.of(assessment.record.add(*observations)))
        return LexborHTMLParser(report_of(feedback)).css_first("#review").text()

    assert "Child 10 (pupil-011)" in waiting() and "pupil-cry" in waiting()
    settled = (
        Marking("pupil-011", "mark", "1", "accepted"),
        Marking("pupil-cry", "mark", "2", "accepted"),
    )
    assert "pupil-011" not in waiting(*settled) and "pupil-cry" in waiting(*settled)
    assert "pupil-cry" not in waiting(*settled, Checked("pupil-cry", ("welfare", "near-copy")))


def test_the_review_list_starts_with_a_cry_for_help_and_admits_its_misses(page):
    rows = [row.text() for row in page.css("#review tbody tr")]
    assert "pupil-cry" in rows[0]
    assert any("pupil-011" in row and "held" in row for row in rows)
    assert any("pupil-copy" in row and "wording is the same" in row for row in rows)
    assert "misses things" in page.css_first(".marker").text()


def test_a_held_essay_has_its_reason_and_no_mark(page):
    shown = page.css_first("#essay-11").text()
    assert "no student’s page" in shown and "There is no text to mark" in shown
    assert "Just above" not in shown


def test_the_distribution_counts_the_markers_marks(page):
    tips = [node.text() for node in page.css("svg rect title")]
    counts = [tip.removeprefix("Marked by you: ") for tip in tips if "by you" in tip]
    assert counts == ["2 with 1", "4 with 2", "6 with 3", "6 with 4", "4 with 5", "2 with 6"]


def test_users_text_stays_text_and_nothing_is_fetched(page):
    assert not page.css("script, img, link, iframe, [src], [onerror]")
    assert all(link.attributes["href"].startswith("#") for link in page.css("[href]"))
    assert "url(" not in page.css_first("style").text()


def test_prompts_and_traits_each_get_their_own_part():
    essays = [essay for essay in read_essays(example.CLASS_FILE).essays if essay.text]
    marks = [essay.marks["mark"] for essay in essays]
    texts, prompts = [e.text for e in essays] * 2, ["a"] * len(essays) + ["b"] * len(essays)
    traits = {"ideas": marks * 2, "style": marks + [None] * len(essays)}
    both = collection_of(texts, traits, prompts)
    page = LexborHTMLParser(class_report(both, fit(both, method="length")))
    assert [h.text() for h in page.css_first(".marker").css("h3")][:3] == [
        "a, ideas",
        "a, style",
        "b, ideas",
    ]
    assert len(page.css(".one-essay")) == len(texts)


def test_score_writes_the_report_and_refuses_a_bad_name_before_any_work(tmp_path, capsys):
    marks, report = tmp_path / "marks.csv", tmp_path / "class.html"
    command = ["score", str(example.CLASS_FILE), "--method", "length", "-o", str(marks)]
    assert main([*command, "--report", str(marks)]) == 1
    assert ".html" in capsys.readouterr().err and not marks.exists()
    assert main([*command, "--report", str(report)]) == 0
    assert len(LexborHTMLParser(report.read_text(encoding="utf-8")).css(".one-essay")) == 40
