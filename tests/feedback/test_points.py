import pytest
from selectolax.lexbor import LexborHTMLParser

from anchormark import assess
from anchormark.assignment.observations import PointComment, PointRuling
from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Span, Text
from anchormark.feedback.class_feedback import ClassFeedback
from anchormark.feedback.glance import Glance
from anchormark.feedback.points import Point
from anchormark.outputs.student_pages import pages_html
from anchormark.representations.scheme import Scheme, read_against

LIGHT, WATER = "plants need light to make sugar", "roots take up water from the soil"
SAID = {
    LIGHT: "Plants need “light” to make <sugar>.",
    WATER: "The roots take up water from the soil.",
}
FILLERS = ["We grew beans in May.", "Mine grew very tall.", "Our pots stood by the door."]
ANSWERS = [
    (f"😀 {filler}\r\n\r\n{' '.join(SAID[point] for point in points)}", points)
    for filler in FILLERS
    for points in ((), (LIGHT,), (WATER,), (LIGHT, WATER))
]


@pytest.fixture(scope="module")
def answered():
    texts, marks = [text for text, _ in ANSWERS], [len(points) for _, points in ANSWERS]
    return assess(texts, marks, scale="0:2", points=[LIGHT, WATER], preset="fast")


def after(assessment, *observations):
    return ClassFeedback(assessment.of(assessment.record.add(*observations)))


def test_a_page_quotes_each_point_made_from_its_place_and_lists_the_rest(answered):
    feedback = ClassFeedback(answered)
    for page, (_, points) in zip(feedback.pages.values(), ANSWERS, strict=True):
        quotes = LexborHTMLParser(pages_html([page])).css("q")
        assert [q.text() for q in quotes] == [SAID[point] for point in points]
        original = feedback.essays[page.id].original
        assert all(original.startswith(q.text(), int(q.attributes["data-at"])) for q in quotes)
        assert {point.text for point in page.to_add} == {LIGHT, WATER} - {*points}


def test_a_comment_on_a_point_reaches_those_who_missed_it_as_the_teacher_rules(answered):
    feedback = after(answered, PointComment(LIGHT, "See page 9."), PointRuling("0", LIGHT, True))
    missed = {str(at) for at, (_, points) in enumerate(ANSWERS) if LIGHT not in points} - {"0"}
    groups = Glance.of(feedback).missed
    assert [group.name for group in groups] == [WATER, LIGHT] and set(groups[1].ids) == missed
    assert {id for id, p in feedback.pages.items() if "See page 9." in pages_html([p])} == missed
    assert feedback.comments() == dict.fromkeys(missed, "See page 9.")


def test_without_an_encoder_a_sentence_that_only_names_the_terms_does_not_make_the_point():
    point = "osmosis is the diffusion of water across the membrane"
    named = "Substances move across the cell membrane by diffusion, osmosis and transport."
    texts = [named, "Osmosis is water diffusing across a membrane.", *(t for t, _ in ANSWERS[:8])]
    marks = [1, 1, *[0, 2] * 4]
    feedback = ClassFeedback(assess(texts, marks, points=[point], preset="fast", so_far=True))
    assert [feedback.points(id)[0].status for id in "01"] == ["unsure", "made"]


@pytest.mark.parametrize(
    ("answer", "status", "quote"),
    [
        ("Plastic D stretched the most.", "unsure", "Plastic D stretched the most."),
        ("Plastic B stretched 1 mm.", "unsure", "Plastic B stretched 1 mm."),
        ("Plastic D stretched the most at first. Plastic B stretches most.", "made", "Plastic B s"),
    ],
)
def test_without_an_encoder_a_point_is_made_only_by_a_sentence_with_its_key_terms(
    answer, status, quote
):
    scheme = Scheme.of(["plastic B stretched the most", "plastic A stretched least"], "en", False)
    found = read_against([Text.of(answer)], scheme)[0].found[0]
    assert found.status == status and answer.startswith(quote, found.span.start)


@pytest.mark.parametrize(
    ("found", "share", "ruling", "told"),
    [
        ("unsure", 0.5, None, "unsure"),
        ("unsure", 0.5, True, "made"),
        ("unsure", 0.5, False, "missed"),
        ("made", 0, None, "unsure"),
        ("missed", 1, None, "unsure"),
        ("missed", 1, False, "missed"),
    ],
)
def test_a_doubtful_point_waits_for_the_teacher(found, share, ruling, told):
    assert Point.of(PointFound("p", found, Span(0, 1)), "text", share, ruling, {}).status == told
