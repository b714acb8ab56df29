"""Title pages, sources and quotations. All texts and names are model-written."""

import textwrap

import pytest

from anchormark.essays.in_memory import collection_of

ESSAY = (
    "Dear Head Teacher,\n\nPlease let school start later. I am tired in the first lesson and so "
    "are my friends, because we cannot get to sleep early. With another hour of sleep we would "
    "learn more in the morning.\n\nSome parents start work early, but a breakfast club would help."
)
COVERS = [
    "Time to Wake Up\n\nBea Quill\n\nRiverside College\n\nWRIT-1100: Essays\n\nDr. Sam Hart\n\n"
    "May 2, 2026\n\nTime to Wake Up",
    "Quill 1\nBea Quill\nMr. Hart\nEnglish 10\n2 May 2026\nShould we sleep in?",
    "University of Riverside\nModule leader: S. Hart\nStudent number: 2044190\nWord count: 50\n"
    "I declare that this essay is my own work.",
    "Time to Wake Up\nBy Bea Quill",
    "Why we should all sleep longer\nBy Bea Quill",
    "Why we need sleep\nRiverside College\nDr. Sam Hart\nMay 2, 2026\nWhy we need sleep",
    "Bea Quill\nMonday 4th May 2026\nTime to Wake Up",
]
SOURCES = [
    "References\n\nHart, S., & Ng, P. (2019). Sleep and the school day. Journal of Rest, 4(2), 1-9."
    "\n\nOwl, B. (2021). Why teenagers sleep late and what schools can do. Night Press.",
    'Works Cited\nHart, Sam. "Sleep and the School Day." Journal of Rest, vol. 4, 2019, pp. 1-9.',
    "Sources\nThe Rest Trust (2023). How would a later start affect sleep, attendance and grades?\n"
    "Evening Post (2018). Teenagers get more sleep when school starts later, study finds.",
    "Websites I used:\n- the school website\n- a video about sleep",
    "https://example.org/sleep\nwww.example.org/later-start",
    "- Why we cannot get up in the morning by Sam van Hart\n- Night Press, The sleeping brain",
    "Where I looked:\n1. Our science textbook\n2. Asking my aunt\n3. The Wikipedia page on sleep",
    "Hart, Sam. Sleep and the school day. Night Press.\nOwl, B. Late again. Evening Post.",
    "Where it came from\nHart 2019, The sleeping brain\nexample.org/sleep",
    "The book Late Again\n- Rest Weekly website, Why are we tired?",
    "Refs:\nSam Hart - The sleeping brain\nRest Weekly article about sleep",
    "The sleeping brain, Sam Hart, 2019\nLate again, Ann Owl, Oxford, 2021",
    'Research\nThe sleeping brain - Sam Hart\n"Why are we tired?" from Rest Weekly',
]
QUOTED = (
    "Delaying the start of the school day is an effective answer to chronic loss of sleep, with a "
    "wide range of benefits for the health, safety and attainment of students, and the schools "
    "that have tried it report that attendance improves and that far fewer pupils arrive late."
)
SPOKEN = (
    "I have told you every single morning this week that you must go to bed earlier, and I am not "
    "going to drive you to school again when you miss the bus, so you had better find your shoes "
    "and your bag and start to run, because the first lesson starts in ten minutes."
)


def left_out(text, result):
    return [(flag.code, text[start:end]) for flag in result.flags for start, end in flag.spans]


@pytest.mark.parametrize(
    ("text", "code", "extra"),
    [
        *((f"{cover}\n\n{ESSAY}", "title-page", cover) for cover in COVERS),
        *((f"{ESSAY}\n\n{sources}", "references", sources) for sources in SOURCES),
        *((f"{ESSAY} {a}{QUOTED}{b}", "quotation", f"{a}{QUOTED}{b}") for a, b in ("“”", "‘’")),
    ],
)
def test_what_is_not_the_essay_is_left_out_and_pointed_at(fast_scorer, text, code, extra):
    plain, result = fast_scorer.score([ESSAY, text])
    assert (result.source, result.estimate) == ("model", plain.estimate)
    assert left_out(text, result) == [(code, extra)]
    assert "Quill" not in result.flags[0].message


@pytest.mark.parametrize(
    "ending",
    [
        "The bell rings out on Mill Lane\nAnd wakes me in the dark\nI trudge past Oak Park Pond",
        "Best wishes\nBea Quill\nClass President at Oak Hill\nMember of the Student Council",
        "My advice is:\n- Read a book in bed.\n- Do not watch a video.\n- Get up later.",
        "Those who agree:\n- Sam Hart: he is a doctor\n- Ann Owl: she is our nurse",
        "My favourite books:\n- Late Again by Sam Hart\n- The Night Owl by Ann Owl",
        "Resources:\n- We need more buses.\n- We need a room for breakfast.",
        "That is why I agree with the article\nEveryone should have time to read a book",
        "Would you rather read a book or yawn?\nWhat would Sam Hart say about that?",
        "Sam Hart, Ann Owl and Bea Quill met in 2019.\n\nOak Hill School agreed in May, 2021.",
    ],
)
def test_an_ending_that_only_hints_at_sources_counts_but_is_doubted(fast_scorer, ending):
    (essay,) = collection_of([f"{ESSAY}\n\n{ending}"]).essays
    (found,) = fast_scorer.screen([essay], "")
    assert found.text == essay.read_as("en")
    assert "sources" in [doubt.code for doubt in found.doubts]


def test_a_word_count_does_not_take_the_poem_above_it(fast_scorer):
    text = f"{ESSAY}\n\nThe bell rings out\nThe sky is grey\nI yawn all day\nWord count: 70"
    (found,) = fast_scorer.screen(collection_of([text]).essays, "")
    assert left_out(text, found) == [("references", "Word count: 70")]


def test_a_block_quotation_is_known_by_its_citation(fast_scorer):
    block = f"{QUOTED} (Hart, 2019, p. 4)"
    text = f"{ESSAY} One study says:\n\n{block}\n\nSo please try it."
    assert left_out(text, fast_scorer.score([text])[0]) == [("quotation", block)]


def test_two_long_quotations_that_may_be_speech_count_but_are_doubted(fast_scorer):
    once = f'{ESSAY} One writer says, "{SPOKEN}"'
    twice = f'{once} A report says, "{QUOTED}"'
    found = fast_scorer.screen(collection_of([once, twice]).essays, "")
    assert all(SPOKEN in each.text for each in found)
    assert ["speech" in [doubt.code for doubt in each.doubts] for each in found] == [False, True]


def test_shorter_quotations_do_not_count_if_they_fill_the_essay(fast_scorer):
    first, second = QUOTED.split(", and ")
    text = f'School shud start later. It says "{first}" and also "{second}" So yeah.'
    (result,) = fast_scorer.score([text])
    assert (result.mark, [code for code, _ in left_out(text, result)]) == (1, ["quotation"] * 2)


@pytest.mark.parametrize("text", [COVERS[0], COVERS[2], f"{COVERS[0]}\n\n{SOURCES[0]}"])
def test_a_title_page_and_sources_with_no_essay_are_held(fast_scorer, text):
    (result,) = fast_scorer.score([text])
    assert (result.source, result.flags[0].code) == ("held", "padded")


def test_a_note_in_place_of_the_essay_is_held(fast_scorer):
    note = (
        "Dear Head Teacher, I am sorry that I couldn't finish my essay on whether school should "
        "start later. I was ill all week and had little sleep. May I hand it in on Monday?"
    )
    (result,) = fast_scorer.score([note])
    assert (result.source, result.flags[0].code) == ("held", "excuse")


@pytest.mark.parametrize(
    "text",
    [
        f'{ESSAY} My mum said, "{SPOKEN}"',
        f'"{QUOTED}"',
        f"{ESSAY}\n\nBest wishes,\nBea Quill of Class Nine\nThe council of Riverside School",
        f"{ESSAY}\n\nWe would have:\n- more sleep\n- time to read a book\n- better marks",
        f"{ESSAY} We waste the night\nchatting and looking at things like games.com or\nfun.com",
        f"Time to Wake Up\n\n{ESSAY}",
        f"12 Mill Lane\nRiverside\n2 May 2026\n\n{ESSAY}\n\nYours sincerely,\nBea Quill",
        f"{ESSAY}\n\nSources\n\nThe sources that I read all agree, and so do I. Please try it.",
        f"{ESSAY}\n\nBogota, Colombia, has started school at nine since 2019.",
        textwrap.fill(f"At College or School {ESSAY} I have good sources.", 24),
        textwrap.fill(f"At college or school {ESSAY}".upper(), 20),
        "\n".join(f"English class {ESSAY} Sources agree with me".split()),
        "Name: Bea Quill\nDear Head Teacher\nschool should start later as we are all tired",
        "Name: Bea Quill\nI hear the bell ring out\nAnd drag myself from bed\n\n"
        "I hear the bell ring out\nAnd wish for sleep instead",
        f"Last week I was woken by\nUncle Joe\nwho said that I was late.\n\n{ESSAY}",
    ],
)
def test_the_student_s_own_words_are_never_taken_for_them(fast_scorer, text):
    (essay,) = collection_of([text]).essays
    assert fast_scorer.screen([essay], "")[0].text == essay.read_as("en")
