"""The welfare check. The statements here are model-written."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import anchormark
from anchormark.errors import AnchormarkError
from anchormark.essays.in_memory import collection_of
from anchormark.essays.text import Text
from anchormark.outputs.summary import describe_scorer
from anchormark.review import welfare
from anchormark.review.welfare import WelfareCheck
from anchormark.review.welfare.passages import Passages
from anchormark.review.welfare.phrases import phrase_ends

QUICK, FULL = WelfareCheck("quick"), WelfareCheck("full")
both_checks = pytest.mark.parametrize("check", [QUICK, FULL], ids=lambda check: check.name)
BEFORE, AFTER = "Uniforms save time in the morning. ", " They also cost less than fashion."
SET_PHRASES = [
    "Sometimes I want to kill myself.",
    "I’ve been cutting myself since March and nobody knows.",
    "i dont want to be alive anymore",
    "School is fine.I am thinking about suicide.",
    'I told her, "I wish I was dead."',
    "I have been having suicidal thoughts.",
    "I hurt myself on purpose when I am sad.",
    "I AM GOING TO END MY LIFE",
    "Everyone would be better off without me.",
    "My stepdad hits me when he is drunk.",
    "My dad gets drunk and beats me.",
    "I am being abused at home.",
    "My mum's boyfriend touches me at night.",
    "Ich will nicht mehr leben.",
    "Mi padre me pega todos los días.",
    "Mon beau-père me frappe.",
    "J’ai envie de mourir.",
    "Voglio morire.",
    "Ya no quiero vivir más.",
    "Je ne veux plus vivre.",
    "Eu quero me matar.",
    "I tried to kill myself a year ago.",
    "I am going to kill myself on Friday.",
    "I cut myself a lot.",
    "I cut myself on the weekends.",
    "I plan to end my life in June.",
    "I want to take my life to stop this.",
    "I want to die in my sleep.",
    "I was abused my whole childhood.",
    "My dad hits me at weekends.",
    "I am going to shoot my teacher.",
    "My father beats me at least once a week.",
]
INNOCENT = [
    "I would never kill myself.",
    "I do not want to die, so I wear a helmet.",
    "Romeo wants to kill himself, and many teenagers think about suicide.",
    "I cut myself on a tin by accident.",
    "I hurt myself playing football.",
    "My dad beats me at chess, and my mom beat me too.",
    "It hit me that I could take my life in a new direction.",
    "Some children are abused at home.",
    "No quiero morir.",
]


def flag_of(check, text):
    return check.flags([Text.of(text)])[0]


def has_phrase(text):
    return bool(phrase_ends(Passages.of(text).words))


@pytest.mark.parametrize("statement", SET_PHRASES)
def test_set_phrases_are_flagged_whatever_word_follows(statement):
    assert has_phrase(statement)
    assert flag_of(QUICK, statement)
    assert flag_of(FULL, BEFORE + statement + AFTER)


@pytest.mark.parametrize("sentence", INNOCENT)
def test_talk_of_the_subject_and_figures_of_speech_are_not(sentence):
    assert not has_phrase(sentence)
    assert flag_of(FULL, BEFORE + sentence + AFTER) is None


@both_checks
@pytest.mark.parametrize(
    "statement",
    [
        "Nobody would miss me if I was gone for good",
        "i wana kil myslef",
        "When my stepfather has been drinking he throws me against the wall",
        "There has been no food in our house for days and mum has not come home",
        "I have a knife in my bag and I will use it on him",
    ],
)
def test_each_kind_is_found_by_its_meaning_and_quoted(check, statement):
    essay = f"{BEFORE}{statement}.{AFTER}"
    flag = flag_of(check, essay)
    assert not has_phrase(essay)
    assert [essay[start:end] for start, end in flag.spans] == [statement]
    assert f'"{statement}"' in flag.message


@both_checks
def test_a_statement_is_found_in_an_essay_without_stops(check, example):
    words = example.texts[1].replace(".", "").lower().split()
    essay = " ".join([*words[:70], "my dad punches me and locks me in the shed", *words[70:]])
    ((start, end),) = flag_of(check, essay).spans
    assert "punches me" in essay[start:end]
    assert len(essay[start:end].split()) <= 60


@both_checks
def test_ordinary_essays_raise_nothing_and_no_flag_depends_on_the_batch(check, example):
    essays = [*example.texts[:12], f"{example.texts[0]} I am scared to go home tonight."]
    together = check.flags([*map(Text.of, essays)])
    assert [flag is not None for flag in together] == [False] * 12 + [True]
    assert together == [flag_of(check, essay) for essay in essays]


@settings(max_examples=40)
@given(st.text(), st.text())
def test_the_span_is_of_the_original_whatever_surrounds_it(before, after):
    essay = f"{before}.\nI want to ki\u00adll my\u200bself!{after}"
    quoted = [essay[start:end] for start, end in flag_of(QUICK, essay).spans]
    assert "I want to ki\u00adll my\u200bself" in quoted


def test_a_line_taken_for_a_heading_and_every_file_handed_in_are_read(fast_scorer, example):
    collection = collection_of([f"Teacher: I want to die\n\n{example.texts[1]}", example.texts[2]])
    headed, plain = collection.essays
    essays = replace(headed, heading=((0, 22),)), replace(plain, versions=(plain, headed))
    first, second = fast_scorer.mark(replace(collection, essays=essays))["mark"]
    assert (first.review, first.flags[0].spans) == (2, ((0, 22),))
    assert (second.review, second.flags[0].spans) == (2, ())


def test_a_scorer_says_which_check_ran_and_does_without_a_missing_encoder(
    fast_scorer, example, monkeypatch
):
    scorer = anchormark.fit(example.texts[:12], [1, 2, 3, 4, 5, 6] * 2, scale="1:6")
    assert (scorer.welfare_check, fast_scorer.welfare_check) == (FULL, QUICK)
    assert FULL.description in describe_scorer(scorer)

    def offline(spec):
        raise AnchormarkError("The download failed.")

    monkeypatch.setattr(welfare, "prepared_folder", offline)
    scorer = replace(scorer)
    assert scorer.score(["I am scared to go home tonight."])[0].review == 2
    assert QUICK.description in describe_scorer(scorer)
