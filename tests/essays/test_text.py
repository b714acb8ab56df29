import pickle

from hypothesis import given
from hypothesis import strategies as st

from anchormark.essays.text import Span, Text, read_once

PIECES = [
    "colour",
    "dogs.They",
    " ",
    "\n",
    "\n\n",
    "--",
    "''",
    "ﬁne",
    "é",
    "e\u0301",
    "…",
    "\u00ad",
]
PIECES += ["well-\nknown", "’", "\u00a0", "作文 です", ".", "word"]


def located(text, spans):
    return [text.original[slice(*text.locate(*span))] for span in spans]


def test_tokens_lead_back_to_what_was_typed():
    text = Text.of("  My  ﬁrst colour’s well-\n known.Yes")
    assert text == "My first color's well-known. Yes"
    assert located(text, text.token_spans) == [
        *("My", "ﬁrst", "colour’s", "well", "-", "known", ".", "Yes")
    ]
    assert located(text, text.sentences) == ["My  ﬁrst colour’s well-\n known.", "Yes"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_every_token_is_in_its_own_stretch_of_the_original(pieces):
    text = Text.of("".join(pieces))
    for token, typed in zip(text.tokens, located(text, text.token_spans), strict=True):
        assert token in Text.of(typed)
    starts = [text.locate(*span).start for span in text.token_spans]
    assert starts == sorted(starts)


def test_offsets_survive_leaving_a_passage_out():
    whole = Text.of("Name: Ada\n\nOne is here.\nStill one.\n\nTwo.", left_out=[Span(0, 9)])
    assert [whole.original[a:b] for a, b in whole.paragraphs] == [
        "One is here.\nStill one.",
        "Two.",
    ]
    shorter = whole.without([whole.locate(*whole.sentences[1])])
    assert (shorter, shorter.locate(*shorter.sentences[1])) == ("One is here. Two.", (36, 40))


def test_without_blank_lines_only_a_break_after_a_stop_ends_a_paragraph():
    text = Text.of("A wrapped\nline.\nAnother.")
    assert [text.original[a:b] for a, b in text.paragraphs] == ["A wrapped\nline.", "Another."]


def test_only_english_is_respelt():
    assert Text.of("On utilise une analyse", "fr") == "On utilise une analyse"
    assert Text.of("We utilise and analyse") == "We utilize and analyze"


def test_a_reading_is_made_once_and_travels_with_the_text():
    texts, asked = [Text.of("One."), Text.of("Two words.")], []

    def lengths(unread):
        asked.extend(unread)
        return map(len, unread)

    assert read_once(texts[:1], "length", lengths) == [4]
    assert read_once(pickle.loads(pickle.dumps(texts)), "length", lengths) == [4, 10]
    assert asked == ["One.", "Two words."]


def test_a_sentence_ends_with_its_paragraph_but_not_at_a_page_break_inside_it():
    text = Text.of("We sowed in May.\n\nThey grew by\n\nthe door. Mr. Lee saw.")
    expected = ["We sowed in May.", "They grew by\n\nthe door.", "Mr. Lee saw."]
    assert located(text, text.sentences) == expected
    assert text.sentences_by_wording == Text.of(str(text)).sentences_by_wording
