import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from anchormark import AnchormarkError, feedback_for, read_essays
from anchormark.assignment.observations import (
    Absence,
    Comment,
    LevelComment,
    Marking,
    PassageComment,
    Submission,
    Upload,
)
from anchormark.essays.collection import Essay
from anchormark.essays.text import Span, Text
from anchormark.feedback.bank import likeliest, uses_in
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.glance import Glance
from anchormark.feedback.margins import Note, paragraphs_of
from anchormark.feedback.remarks import Remarks, comment_on
from anchormark.feedback.words import languages
from anchormark.outputs.student_pages import file_names, pages_html

MARKUP = '</p><script>alert(1)</script><img src="x" onerror="alert(2)">&amp;'
SCRIPTS = [
    "word ",
    "Ünï",
    "e\u0301",
    "作文。",
    "שלום ",
    "😀",
    "𝒜",
    "\r\n",
    "\n\n",
    "\r",
    ". ",
    "<b>",
    "&lt;",
]


def after(assessment, *observations):
    return ClassFeedback(assessment.of(assessment.record.add(*observations)))


def shown(page):
    return LexborHTMLParser(pages_html([page]))


def by_model(assessment):
    return next(id for id in assessment.record.essays if assessment.total_of(id).source == "model")


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SCRIPTS), min_size=1, max_size=30).map("".join), st.data())
def test_every_piece_is_shown_at_its_offset_and_marked_as_its_characters_are(
    assessment, original, data
):
    ends = st.lists(st.integers(0, len(original)), min_size=2, max_size=2, unique=True)
    spans = st.lists(ends.map(lambda pair: Span(*sorted(pair))), max_size=3)
    commented, underlined = data.draw(spans), data.draw(spans)
    notes = [Note(number, span, "c") for number, span in enumerate(commented, 1)]
    paragraphs = paragraphs_of(Text.of(original), notes, underlined)
    page = shown(replace(ClassFeedback(assessment).page("001"), paragraphs=paragraphs))
    covered = set()
    for node in page.css("[data-at]"):
        start = int(node.attributes["data-at"])
        assert original.startswith(node.text(), start)
        for at in range(start, start + len(node.text())):
            covered.add(at)
            assert (node.tag == "u") == any(a <= at < b for a, b in underlined)
            assert ("class" in node.attributes) == any(a <= at < b for a, b in commented)
    assert covered >= {at for at, character in enumerate(original) if not character.isspace()}
    assert len(page.css(".margin li")) == len(notes) * bool(original.strip())


@pytest.mark.parametrize(
    "name", ["essay.docx", "essay.odt", "essay.html", "essay.txt", "tagged.pdf"]
)
def test_a_comment_lands_on_its_words_whatever_the_format(assessment, tmp_path, name):
    (tmp_path / name).write_bytes(
        (Path(__file__).parents[1] / "files/libreoffice" / name).read_bytes()
    )
    (essay,) = read_essays(tmp_path, need_marks=False).essays
    start = essay.original.index("For these reasons")
    feedback = after(
        assessment,
        Upload((Submission.of(essay),)),
        *(Marking(essay.id, trait, "3", "accepted") for trait in ("Ideas", "Style")),
        comment_on(essay, start, start + 18, "Which?"),
    )
    page = shown(feedback.page(essay.id))
    assert [node.text() for node in page.css(".commented")] == ["For these reasons"]
    assert len(page.css(".writing")) > 2
    assert page.css_first(".commented").parent.parent.css_first(".margin").text() == "Which?"


def test_a_page_gives_the_level_reached_the_next_one_and_steps_on_the_weakest_criteria(assessment):
    id = by_model(assessment)
    marks = Marking(id, "Ideas", "4", "seen"), Marking(id, "Style", "2", "seen")
    page = after(assessment, *marks).page(id)
    assert (page.score.mark, page.score.out_of, page.grade) == (10, 18, "B")
    assert [node.text() for node in shown(page).css("dd")] == [
        *("Some reasons", "Weighs both sides", "Plain sentences", "Some variety")
    ]
    assert [(step.about, step.aim) for step in page.steps if step.about] == [
        *(("Style", "Some variety"), ("Ideas", "Weighs both sides"))
    ]


@pytest.mark.parametrize(
    ("sights", "origin"),
    [
        ((), "unchecked"),
        (("seen",), "partly"),
        (("seen", "blind"), "given"),
        (("accepted", "seen"), "accepted"),
    ],
)
def test_a_page_says_who_gave_the_mark(assessment, sights, origin):
    id = by_model(assessment)
    marks = (
        Marking(id, t, "3", sight) for t, sight in zip(("Ideas", "Style"), sights, strict=False)
    )
    assert after(assessment, *marks).page(id).origin == origin


def test_held_and_absent_students_get_no_page(assessment):
    feedback = after(assessment, Absence("002"))
    held = {id for id in feedback.essays if feedback.assessment.total_of(id).source == "held"}
    assert "011" in held and feedback.essays.keys() - feedback.pages.keys() == held | {"002"}


def test_an_attached_comment_reaches_just_the_students_whom_the_teacher_is_shown(assessment):
    feedback = after(assessment, LevelComment("Ideas", "3-4", "Add a counter-argument."))
    group = Glance.of(feedback).criteria["Ideas"][1]
    reached = {
        id for id, page in feedback.pages.items() if "counter-argument." in pages_html([page])
    }
    marks = {id: assessment.results_of(id)["Ideas"].mark for id in feedback.essays}
    assert reached == set(group.ids) == {id for id, mark in marks.items() if mark in (3, 4)}
    assert feedback.comments() == dict.fromkeys(group.ids, "Add a counter-argument.")


def test_all_text_stays_text(assessment):
    essay = Essay(MARKUP, f"An essay. {MARKUP}", "", cells={"name": MARKUP})
    page = after(
        assessment,
        Upload((Submission.of(essay),)),
        *(Marking(MARKUP, trait, "3", "accepted") for trait in ("Ideas", "Style")),
        comment_on(essay, 3, 20, MARKUP),
        Comment(MARKUP, MARKUP),
        LevelComment("Ideas", "3-4", MARKUP),
    ).page(MARKUP)
    level = replace(page.traits[0].level, name=MARKUP, descriptor=MARKUP)
    trait = replace(page.traits[0], trait=MARKUP, level=level, next_level=level)
    tree = shown(replace(page, title=MARKUP, grade=MARKUP, traits=(trait, trait)))
    assert not tree.css("script, img, [src], [href], [onerror]")
    assert tree.css_first(".writing").text() == essay.original
    for place in (".name", ".said", ".margin li", "dd"):
        assert tree.css_first(place).text() == MARKUP


def test_a_comment_follows_its_words_into_a_new_version_or_is_not_shown(assessment):
    first, second = (Essay("new", text, "") for text in ("Red hen. Old dog.", "A cat. Red hen."))
    record = assessment.record.add(Upload((Submission.of(first),)))
    record = record.add(comment_on(first, 0, 4, "Hen"), comment_on(first, 9, 12, "Dog"))
    own = Remarks.of(record.add(Upload((Submission.of(second),)))).essays["new"]
    assert own.notes == [Note(1, Span(7, 10), "Hen")]
    assert [comment.text for comment in own.adrift] == ["Dog"]
    with pytest.raises(AnchormarkError, match="Select some words"):
        comment_on(first, 10, 99, "Past the end")


def test_the_bank_offers_the_likeliest_first_and_forgets_what_was_reworded(assessment):
    def on(id, quote, text):
        return PassageComment(id, assessment.essay(id).original.index(quote), quote, text)

    record = assessment.record.add(
        *(on(id, "the", "Be specific") for id in ("001", "002", "003")),
        on("004", "and", "Split ths"),
        on("004", "and", "Split this"),
        Comment("001", "Well argued"),
    )
    earlier = uses_in(assessment.record.add(Comment("001", "Check your ending")))
    uses = uses_in(record)
    assert likeliest(uses, quote="was") == ["Be specific", "Split this", "Well argued"]
    assert likeliest(uses, quote="And")[0] == "Split this"
    assert likeliest(uses, [earlier]) == [
        "Well argued",
        "Be specific",
        "Check your ending",
        "Split this",
    ]


@pytest.mark.parametrize("code", ["cs", "de", "it", "pt"])
def test_a_translation_has_every_word_and_leaves_no_english(assessment, code):
    assert languages()[code].keys() == languages()["en"].keys()
    html = pages_html([*feedback_for(assessment, feedback_language=code).pages.values()])
    assert f'<html lang="{code}">' in html and languages()[code]["steps"] in html
    assert not any(words in html for words in languages()["en"].values() if len(words) > 9)


@given(
    st.sets(st.text(max_size=4) | st.sampled_from(["a", "A", "../a", "con", "é" * 200]), max_size=9)
)
def test_each_id_gets_a_file_of_its_own_inside_the_folder(ids):
    names = file_names(ids)
    assert len({name.casefold() for name in names.values()}) == len(ids)
    for id, name in names.items():
        assert not re.search(r'[/\\:*?"<>|]|^\.|^con\.', name) and len(name.encode()) < 200
        assert id in name or not (id.isalnum() and len(id) < 9)
