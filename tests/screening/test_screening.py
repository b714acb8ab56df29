"""The guards, on the example class. All other essays here are model-written."""

import zipfile
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchormark import example, fit, load, read_essays
from anchormark.essays.in_memory import collection_of
from anchormark.essays.language import main_language
from anchormark.essays.text import Text
from anchormark.screening import Screen, signs
from anchormark.screening.passages import Passages
from anchormark.screening.wording import Wording
from tests.conftest import read_csv, write_csv

ESSAYS = {essay.id: essay for essay in read_essays(example.CLASS_FILE).essays if essay.text.strip()}
TEXTS = [Text.of(essay.text) for essay in ESSAYS.values()]
MARKS = [essay.marks["mark"] or None for essay in ESSAYS.values()]
BEES = Text.of(ESSAYS["015"].text)
HONEST = (
    "Dear Head Teacher, I think the school day should start later. Most students in my class are "
    "tired in the first lesson because they do not get enough sleep. Teenagers need nine hours of "
    "sleep, and we cannot fall asleep early. If school started at half past nine, we would be "
    "awake in lessons and learn more. Some parents worry about getting to work, but a breakfast "
    "club could open early for students who need it. Clubs would finish later too, so lunch could "
    "be shorter. Please try a later start for one term and see if the school does better."
)
VOLCANO = (
    "A volcano erupts when magma rises through cracks in the crust. The magma cools into lava and "
    "rock, and each eruption adds rock to the volcano until it forms a cone."
)
RARE_WORDS = (
    "ubiquitous perspicacious magnanimous obfuscate serendipity quintessential ephemeral "
    "juxtaposition idiosyncratic sycophantic ostentatious recalcitrant"
)


ON_PHONES = [
    "Dear Head Teacher, I think students should be allowed to use their phones at lunch. We need "
    "to text our parents about lifts, and a phone is a calculator and a dictionary too. If "
    "someone uses a phone in a lesson, the teacher can take it away.",
    "Dear Head Teacher, please ban phones in school. Students look at videos under the desk, and "
    "they send unkind messages about each other. My cousin's school locks phones in a box, and "
    "she says that people talk more and play more games at break.",
    "Phones should stay in our bags during class, but a total ban would be unfair. Many students "
    "walk home alone, and their parents want to call them. Teachers could also use quizzes on "
    "phones, which would save the school from buying more computers.",
    "I do not agree with the new rule about phones. Students will hide them anyway, and teachers "
    "will waste their lessons searching bags. It would be better to teach us how to use social "
    "media safely, because we will all have phones when we go to work.",
    "Dear Head Teacher, a phone is the biggest distraction in any classroom. Each time one buzzes, "
    "the whole class looks round. Some students cheat in tests by searching for answers. For these "
    "reasons I believe phones should be handed in at the office.",
    "My view is that older students should keep their phones and younger ones should not. We have "
    "earned some trust, and music helps us to focus on coursework in the library. Anyone who "
    "takes photos of other students should lose the privilege.",
]


@pytest.fixture(scope="module")
def scorer():
    return fit(TEXTS, MARKS, scale=example.SCALE, preset="fast", prompt_text=example.PROMPT)


@pytest.fixture(scope="module")
def screen():
    return Screen.learn(read(TEXTS), Text.of(""), TEXTS)


def read(texts):
    language = main_language(texts)
    return [Text.of(text, language) for text in texts]


def codes(found):
    return [flag.code for flag in found.flags]


def shuffled(text, seed=0):
    return " ".join(Random(seed).sample(text.split(), len(text.split())))


def with_every_eighth_word_changed(text):
    return " ".join("indeed" if at % 8 == 7 else word for at, word in enumerate(text.split()))


def test_only_the_off_topic_essay_of_the_example_class_is_held(screen):
    found = dict(zip(ESSAYS, screen.examine(TEXTS), strict=True))
    assert {id: codes(each) for id, each in found.items() if each.held} == {"015": ["off-topic"]}
    untouched = [each.text == text for each, text in zip(found.values(), TEXTS, strict=True)]
    assert untouched == [each.held or not each.flags for each in found.values()]
    assert sum(untouched) >= len(TEXTS) - 2


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{HONEST} {HONEST}", "repeated"),
        (f"{HONEST}\n\n{HONEST.upper()}\n\n{HONEST}", "repeated"),
        (HONEST + " Clubs would finish later too, so lunch could be shorter." * 10, "repeated"),
        (f"{HONEST} {with_every_eighth_word_changed(HONEST)}", "repeated"),
        (f"{example.PROMPT} {HONEST}", "copied-prompt"),
    ],
)
def test_padding_earns_nothing_and_is_pointed_out(scorer, text, code):
    honest, padded = scorer.score([HONEST, text])
    assert (honest.source, honest.flags) == ("model", ())
    assert (padded.source, codes(padded)) == ("model", [code])
    assert padded.estimate == pytest.approx(honest.estimate, abs=0.1)
    assert padded.mark == honest.mark


@pytest.mark.parametrize("place", [0, HONEST.index("If school"), len(HONEST)])
def test_a_doubtful_passage_counts_and_holds_the_mark_that_it_decides(scorer, place):
    text = f"{HONEST[:place]} {VOLCANO} {HONEST[place:]}"
    (result,) = scorer.score([text])
    assert (result.source, codes(result)) == ("held", ["unrelated"])
    assert [text[start:end] for start, end in result.flags[0].spans] == [VOLCANO]
    assert result.estimate == pytest.approx(1 + scorer.model.estimate([Text.of(text)], 0)[0], 1e-3)
    (own,) = scorer.mark(collection_of([text], [1]))["mark"]
    assert (own.estimate, own.flags) == (result.estimate, ())


def test_another_text_between_an_opening_and_an_ending_is_doubted(screen):
    opening, *_, ending = HONEST.split(". ")
    middle = ". ".join(BEES.split(". ")[1:9])
    (found,) = screen.examine(read([f"{opening}. {middle}. {ending}"]))
    assert found.held or "bee" not in found.without_doubts


def test_a_person_counts_a_doubtful_passage_or_leaves_it_out(screen):
    (found,) = screen.examine(read([f"{HONEST} {VOLCANO}"]))
    counted, left_out = found.decided(count=True), found.decided(count=False)
    assert (counted.text, counted.flags, counted.doubts) == (f"{HONEST} {VOLCANO}", (), ())
    assert (left_out.text, codes(left_out), left_out.doubts) == (HONEST, ["left-out"], ())


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "empty"),
        ("?!... ---", "empty"),
        ("asdfg hjklq wertz uiopx cvbnm qazws xedcr fvtgb", "gibberish"),
        (shuffled(HONEST), "word-order"),
        (shuffled(HONEST.lower().replace(".", "").replace(",", "")), "word-order"),
        (BEES, "off-topic"),
        (example.PROMPT, "padded"),
        (f"{HONEST[:145]} {RARE_WORDS}", "word-list"),
        ("Yes.", "too-short"),
        (" ".join(TEXTS[:12]), "too-long"),
        (
            "Creo que las clases deberían empezar más tarde porque los alumnos están cansados por "
            "la mañana y no pueden aprender bien cuando no han dormido lo suficiente.",
            "language",
        ),
        (
            " ".join(
                f"{word} {RARE_WORDS.split()[at // 9]}" if at % 9 == 8 else word
                for at, word in enumerate(HONEST.split())
            ),
            "rare-words",
        ),
    ],
)
def test_what_cannot_be_marked_is_held_with_the_reason(scorer, text, code):
    (result,) = scorer.score([text])
    assert (result.source, result.mark, codes(result)[0]) == ("held", None, code)


@pytest.mark.parametrize(
    "text",
    [
        "i dont want it later. its fine",
        "skool shud start layter becuz i am tierd in the mornin and i cant get up. my mum shouts "
        "at me evry day and i mis the bus",
    ],
)
def test_a_weak_but_honest_essay_gets_its_low_mark(scorer, text):
    (result,) = scorer.score([text])
    assert (result.source, result.flags) == ("model", ())
    assert result.mark <= 2


def test_a_refrain_and_a_borrowed_phrase_are_left_alone(scorer):
    text = f"Why not? {HONEST} Why not? Write to your head teacher, they said, so I have."
    cry = f"When will we ever get to sleep! When will we ever get to sleep! {HONEST}"
    assert [result.flags for result in scorer.score([text, cry])] == [(), ()]


@pytest.mark.parametrize("essay", sorted(TEXTS, key=len)[-8:], ids=range(8))
def test_a_thesis_restated_in_a_long_essay_is_left_alone(screen, essay):
    thesis = " ".join(essay.split()[3:37]).replace(".", ",")
    (found,) = screen.examine(read([f"{essay} As I said, {thesis}."]))
    assert found.flags == ()


@pytest.mark.parametrize("marked", [8, 20])
def test_a_paragraph_that_much_of_the_class_pastes_is_still_unrelated(marked):
    pasted = [f"{VOLCANO} {text}" for text in TEXTS if 80 < len(text.split()) < 140]
    assert len(pasted) >= 8
    marks = [len(text) // 400 if row < marked else None for row, text in enumerate(TEXTS)]
    scorer = fit([*TEXTS, *pasted], marks + [None] * len(pasted), scale="0:5", method="length")
    honest = scorer.score([text.removeprefix(VOLCANO) for text in pasted])
    for before, after in zip(honest, scorer.score(pasted), strict=True):
        assert after.mark is None or round(after.estimate) <= round(before.estimate)
    found = Screen.learn(read([*TEXTS, *pasted]), Text.of(""), TEXTS[:marked]).examine(read(pasted))
    assert np.mean([bool(each.held or each.doubts) for each in found]) >= 0.9


def test_an_essay_is_never_unrelated_to_the_whole_of_itself(screen, monkeypatch):
    """As when a learner's essay hangs together so loosely that every passage looks foreign."""
    weighed = signs._weighed
    monkeypatch.setattr(
        signs,
        "_weighed",
        lambda terms, code: (
            weighed(terms, code) * (code != "unrelated") + 20 * (code == "unrelated")
        ),
    )
    found = screen.examine(read([HONEST, *TEXTS[:8]]))
    assert all(each.without_doubts and "padded" not in codes(each) for each in found)


def test_a_class_on_a_neighbouring_prompt_is_warned_of(scorer, run, tmp_path):
    scorer.save(model := tmp_path / "class.anchormark")
    for texts, warned in ((ON_PHONES, True), ([*TEXTS[:6], *ON_PHONES[:2]], False)):
        table = write_csv(tmp_path / "new.csv", [{"text": text} for text in texts])
        _, said = run("score", table, "--model", model, "-o", tmp_path / f"{warned}.csv")
        assert ("Much of this class" in said, "QWK" in said) == (warned, not warned)
        given = [row for row in read_csv(tmp_path / f"{warned}.csv") if row["mark"]]
        assert {"Much of this class" in row["flags"] for row in given} == {warned}


def test_a_restated_sentence_counts_and_much_restating_is_only_a_doubt(screen):
    thesis, reason, *_, ending = HONEST.split(". ")
    once, much = f"{HONEST} {reason}.", f"{HONEST} {reason}. Again, {ending} So, {thesis[19:]}."
    found = screen.examine(read([once, much]))
    assert [(each.text, each.flags) for each in found] == [(once, ()), (much, ())]
    assert [[doubt.code for doubt in each.doubts] for each in found] == [[], ["restated"]]


def test_new_sentences_that_are_built_on_the_thesis_are_no_doubt(screen):
    reasons = (
        "we are tired in the first lesson and we cannot listen to the teacher",
        "teenagers need more sleep than adults and they fall asleep late at night",
        "the bus leaves so early that students have no time to eat breakfast",
    )
    text = " ".join(f"I think the school day should start later because {why}." for why in reasons)
    (found,) = screen.examine(read([text]))
    assert (found.flags, found.doubts) == ((), ())


def test_a_heading_that_the_whole_class_shares_is_no_reason_to_distrust_it():
    texts = [f"{example.PROMPT} {text}" for text in TEXTS]
    assert Screen.learn(read(texts), Text.of(""), read(texts[:10])).pool.essays > 0.8 * len(texts)


def test_sums_over_passages_agree_with_counting_each_one():
    wording = Wording(read([HONEST, "Too short.", BEES]), "en")
    runs, weights = Passages(wording), np.arange(wording.term.max() + 1) % 7 + 1.0
    (own, shared), total = runs.terms(weights[wording.term]), runs.total(wording.opens)
    assert set(runs.essay) == {0, 2}
    for at, essay in enumerate(runs.essay):
        words = runs.covered(1.0 * (np.arange(len(runs.essay)) == at)) > 0
        inside = set(wording.term[words])
        rest = set(wording.term[~words & (wording.essay == essay)])
        assert (words.sum(), wording.opens[words].sum()) == (runs.words[at], total[at])
        assert own[at] == weights[list(inside - rest)].sum()
        assert shared[at] == weights[list(inside & rest)].sum()


def test_a_few_tampered_essays_do_not_vouch_for_each_other():
    sentences = BEES.split(". ")
    on_bees = [BEES, ". ".join(sentences[:7]), ". ".join(sentences[3:]), BEES, BEES]
    jumbled = [shuffled(text) for text in TEXTS[1:4]]
    found = Screen.learn(read([*TEXTS, *on_bees, *jumbled]), Text.of("")).examine(
        read([*on_bees, *jumbled])
    )
    assert [codes(each) for each in found] == [["off-topic"]] * 5 + [["word-order"]] * 3


def test_a_marked_essay_is_learnt_from_whatever_the_screen_finds():
    scorer = fit([*TEXTS, shuffled(HONEST)], [*MARKS, 1], scale=example.SCALE, preset="fast")
    assert len(scorer.standard().anchors) == 1 + len(list(filter(None, MARKS)))


def test_repeats_are_cut_in_a_script_without_spaces():
    essay = "我认为学校应该晚一点上课。学生早上很累，不能认真学习。如果多睡一个小时，成绩会更好。"
    others = ["学校应该晚一点上课，因为学生需要睡觉。", "我不同意晚上课。学生放学以后还要学习。"]
    found = Screen.learn(read([essay, *others]), Text.of("")).examine(read([essay, essay * 3]))
    assert [each.text for each in found] == [Text.of(essay)] * 2
    assert [codes(each) for each in found] == [[], ["repeated"]]


def test_honest_essays_pass_in_a_language_with_no_word_list():
    cipher = str.maketrans("abcdefghijklmnopqrstuvwxyz", "აბგდევზთიკლმნოპჟრსტუფქღყშჩ")
    texts = [text.lower().translate(cipher) for text in [*TEXTS, HONEST] if text != BEES]
    screen = Screen.learn(read(texts), Text.of(""))
    assert screen.language == "ka"
    assert not any(each.held for each in screen.examine(read(texts)))
    assert codes(screen.examine(read([shuffled(texts[-1])]))[0]) == ["word-order"]


def test_a_saved_model_screens_alike_and_holds_no_words(scorer, tmp_path):
    scorer.save(tmp_path / "class.anchormark")
    texts = [f"{example.PROMPT} {HONEST} {VOLCANO}", BEES, shuffled(HONEST), *TEXTS[:5]]
    assert load(tmp_path / "class.anchormark").score(texts) == scorer.score(texts)
    with zipfile.ZipFile(tmp_path / "class.anchormark") as archive:
        manifest = archive.read("anchormark.json").lower()
    assert not any(word in manifest for word in (b"teenager", b"breakfast", b"head teacher"))


PIECES = st.sampled_from([HONEST, VOLCANO, RARE_WORDS, BEES, *TEXTS[:4], ".", "a", '"', "学 校"])
TEXT = st.lists(PIECES | st.text(max_size=20), max_size=4).map(" ".join).map(Text.of)


@settings(max_examples=40)
@given(texts=st.lists(TEXT, max_size=4))
def test_an_essay_is_screened_alone_as_in_a_batch_and_what_is_left_passes(screen, texts):
    together = screen.examine(read(texts))
    assert together == [screen.examine(read([text]))[0] for text in texts]
    for text, found in zip(texts, together, strict=True):
        assert bool(found.text) == bool(text)
        assert found.flags or found.text == text
        assert found.held or not screen.examine(read([found.text]))[0].flags


@settings(max_examples=25)
@given(texts=st.lists(TEXT.filter(bool), min_size=1, max_size=5), prompt=TEXT)
def test_any_essays_make_a_screen(texts, prompt):
    screen = Screen.learn(texts, Text.of(prompt), texts)
    assert all(found.text for found in screen.examine(read(texts)))
