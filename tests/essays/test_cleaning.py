import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchormark.essays.cleaning import clean
from anchormark.essays.language import main_language
from anchormark.essays.segmenting import words

PLAIN = (
    'My favorite neighbor said, "I don\'t like well-known dogs." I like dogs. They traveled to '
    "the center and realized that it was gray."
)


@pytest.mark.parametrize(
    "typed",
    [
        PLAIN.replace(' "', " “").replace('" ', "” ").replace("'", "’"),
        textwrap.fill(PLAIN, 17),
        textwrap.fill(PLAIN, 53).replace("\n", "\r\n"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.replace("dogs. They", "dogs.They"),
        "\ufeff" + PLAIN.replace("neighbor", "neigh\u00adbor") + "\n\n",
        PLAIN.replace("favorite neighbor", "favourite neighbour")
        .replace("traveled", "travelled")
        .replace("center", "centre")
        .replace("realized", "realised")
        .replace("gray", "grey"),
    ],
)
def test_ways_of_typing_make_no_difference(typed):
    assert clean(typed) == PLAIN


def test_words_that_only_look_british_are_kept():
    text = "Four of our tourists promised a surprise exercise, filled an acre and were wise."
    assert clean(text) == text


@given(st.text())
def test_any_text_becomes_one_line_whose_language_can_be_asked(text):
    cleaned = clean(text)
    assert len(cleaned.splitlines()) <= 1
    assert main_language([cleaned])


def test_scripts_without_spaces_or_with_vowel_signs_have_words():
    assert words(clean("我喜欢\n狗。")) == ["我", "喜", "欢", "狗"]
    assert words("मुझे किताबें पसंद हैं।") == ["मुझे", "किताबें", "पसंद", "हैं"]
