from dataclasses import replace

import numpy as np
import pytest

from anchormark import AnchormarkError
from anchormark.essays.text import Span, Text
from anchormark.representations.detector import KINDS
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.features import Recipe, represent
from anchormark.representations.small_reader import small_reader_for
from anchormark.representations.suspect_words import suspect_words

SOUND = (
    "My brother works in a garage. He has two children, and they want to visit us because "
    "their house is small. I think that Oluwaseun will meet @PERSON1 in Ouagadougou."
)
STANDARD = Recipe("en", ("words",), ENGLISH)
FAST = Recipe("en", ("words",), None, reader=small_reader_for("en"))


def suspects(original, spec=ENGLISH, language="en", left_out=()):
    [found] = suspect_words([Text.of(original, language, left_out)], spec)
    return {original[slice(*suspect.span)]: suspect.kind for suspect in found}


@pytest.mark.parametrize("spec", [ENGLISH, None])
def test_sound_writing_with_rare_names_has_no_suspects(spec):
    assert suspects(SOUND, spec) == {}


def test_a_subject_s_terms_are_not_misspellings():
    answer = "Then tRNA brings its anticodons to the ribosome, and a protien is made."
    assert suspects(answer) == {"protien": "spelling"}
    assert suspects("Macbeth's hamartia is his ambition.") == {}


CLEAR_ERRORS = [
    ("because", "becuase", "becuase", "spelling"),
    ("they want", "they wants", "wants", "form"),
    ("a garage", "an garage", "an", "choice"),
    ("will meet", "will to meet", "to", "extra"),
    ("want to visit", "want visit", "visit", "missing"),
    ("I think", "i think", "i", "capital"),
]


@pytest.mark.parametrize(
    ("right", "wrong", "word", "kind", "spec"),
    [
        *((*error, spec) for error in CLEAR_ERRORS for spec in (ENGLISH, None)),
        ("their house", "there house", "there", "choice", ENGLISH),
    ],
)
def test_an_error_is_the_most_suspect_word_and_is_named(right, wrong, word, kind, spec):
    text = Text.of(SOUND.replace(right, wrong))
    [found] = suspect_words([text], spec, least=0.1)
    first = max(found, key=lambda suspect: suspect.probability)
    assert (text[slice(*first.span)], first.kind) == (word, kind)


@pytest.mark.parametrize("spec", [ENGLISH, None])
def test_suspects_point_into_the_original_and_never_at_what_is_left_out(spec):
    original = (
        "Nmae: Jo\r\n\r\n  “The ﬁrst colour”  is my favourite,\n\tbec\u00aduase it is bright."
    )
    assert suspects(original, spec, left_out=[Span(0, 8)]) == {"bec\u00aduase": "spelling"}


def test_in_other_languages_only_sure_misspellings_are_suspects():
    german = "Das Donaudampfschiff ist sehr schwerig zu steuern."
    assert suspects(german, None, "de") == {"schwerig": "spelling"}
    assert suspects("Kitaplarımızdakiler evlerimizdendi.", None, "tr") == {}


@pytest.mark.parametrize("recipe", [STANDARD, FAST])
def test_the_rates_rise_with_errors_of_their_kind(recipe):
    worse = SOUND.replace("works", "work").replace("has", "have").replace("want", "wants")
    texts = [Text.of(text) for text in (SOUND, worse, "")]
    rates = np.exp(represent(texts, recipe).errors)
    assert rates[1, 1:].sum() > 2 * rates[0, 1:].sum()
    assert rates[1, 0] > 2 * rates[0, 0]
    assert KINDS[(rates[1] - rates[0])[1:].argmax()] == "form"
    assert represent(texts, Recipe("en", ("words",), None)).errors.shape == (3, 0)


def test_the_small_reader_reads_an_essay_alike_alone_and_in_company(example):
    together = represent([Text.of(text) for text in ["", *example.texts, ""]], FAST)
    for row in (0, 35):
        alone = represent([Text.of(example.texts[row])], FAST)
        assert np.array_equal(alone.errors[0], together.errors[row + 1])
        assert np.array_equal(alone.vectors[0], together.vectors[row + 1])


def test_the_small_reader_s_vectors_follow_meaning_where_no_word_is_shared():
    texts = ["doctor hospital illness", "nurse clinic disease", "guitar melody concert"]
    alike = np.corrcoef(represent(list(map(Text.of, texts)), FAST).vectors)
    assert alike[0, 1] > alike[0, 2] + 0.3


def test_a_detector_from_a_later_release_is_refused():
    with pytest.raises(AnchormarkError, match="Upgrade"):
        suspects(SOUND, replace(ENGLISH, detector="english-99"))
