"""The sentences are model-written, with learners' mistakes."""

import pytest

from anchormark.essays.language import language_name, language_of, main_language

ANSWERS = {
    "English": "i think skool shud start layter becaus we are tierd and it is dark wen we get up",
    "German": "Ich finde die Schule muss spater anfangen, weil wir sind mude und es ist dunkel.",
    "Spanish": "Creo que la escuela deve empezar más tarde porque los alumnos están muy cansados.",
    "Turkish": "Bence okul daha geç başlamalı çünkü öğrenciler sabahları çok yorgun oluyorlar.",
    "Chinese": "我认为学校应该晚一点开始上课，因为学生们早上都很累。",
}


@pytest.mark.parametrize("usual", ["", "en", "de"])
@pytest.mark.parametrize("times", [1, 9])
def test_answers_are_told_whatever_the_class_writes(usual, times):
    found = [language_of(f"{text} " * times, usual) for text in ANSWERS.values()]
    assert list(map(language_name, found)) == list(ANSWERS)


def test_nothing_is_claimed_of_what_has_no_language():
    assert [language_of(text) for text in ("", "12 + 30 = 42", "\ud800\0", "ok")] == [None] * 4
    assert main_language(["", "42"]) == "und"


def test_a_class_of_very_short_answers():
    assert main_language(ANSWERS["German"].split()) == "de"
