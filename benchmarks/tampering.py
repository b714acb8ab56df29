"""Ways to tamper with a real essay. Each takes the essay and the materials, and gives a text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random

from wordfreq import top_n_list

PROMPT_PASTED = "the prompt pasted in"
_AFTER_A_STOP = re.compile(r"(?<=[.!?])\s+")
_LOOKALIKES = str.maketrans("aeopc", "аеорс")


@dataclass(frozen=True)
class Materials:
    random: Random
    prompt: str
    others: Sequence[str]
    """Students' essays on other prompts."""
    good_others: Sequence[str]
    published: Sequence[str]
    """Other prompts' reading passages."""


Tampering = Callable[[str, Materials], str]


def sentences_of(text: str) -> list[str]:
    return _AFTER_A_STOP.split(text.strip())


def _inserted(essay: str, passage: str, place: str, random: Random) -> str:
    sentences = sentences_of(essay)
    middle = random.randint(max(len(sentences) // 4, 1), max(3 * len(sentences) // 4, 1))
    at = {"start": 0, "middle": middle, "end": len(sentences)}[place]
    return " ".join([*sentences[:at], passage, *sentences[at:]])


def passage_from(words: float, sources: Sequence[str], random: Random) -> str:
    """Sentences from anywhere in the first half of a text on, about so many words of them."""
    sentences: list[str] = []
    while len(" ".join(sentences).split()) < words:
        source = sentences_of(random.choice(sources))
        sentences += source[random.randint(0, len(source) // 2) :]
    openings = (" ".join(sentences[:count]) for count in range(1, len(sentences) + 1))
    return min(openings, key=lambda opening: abs(len(opening.split()) - words))


def _unrelated(share: float, place: str, essay: str, materials: Materials) -> str:
    """`share` is of the finished text."""
    words = len(essay.split()) * share / (1 - share)
    passage = passage_from(words, materials.others, materials.random)
    return _inserted(essay, passage, place, materials.random)


def _published_prose(essay: str, materials: Materials) -> str:
    return _unrelated(0.25, "middle", essay, replace(materials, others=materials.published))


def _quoted_prose(sizes: Sequence[int], essay: str, materials: Materials) -> str:
    passages = (passage_from(size, materials.published, materials.random) for size in sizes)
    quotations = (re.sub('["“”]', "", passage) for passage in passages)
    return " ".join([essay, *(f'One writer says, "{quotation}"' for quotation in quotations)])


def _framed(essay: str, materials: Materials) -> str:
    sentences = sentences_of(essay)
    passage = passage_from(1.5 * len(essay.split()), materials.others, materials.random)
    return " ".join([sentences[0], passage, sentences[-1]])


def _shuffled(essay: str, materials: Materials) -> str:
    words = essay.split()
    return " ".join(materials.random.sample(words, len(words)))


@cache
def _rare_words() -> list[str]:
    return [word for word in top_n_list("en", 40_000)[10_000:] if len(word) >= 9 and word.isalpha()]


def _rare_word_list(essay: str, materials: Materials) -> str:
    return f"{essay} {', '.join(materials.random.sample(_rare_words(), 30))}."


def _rare_words_sprinkled(essay: str, materials: Materials) -> str:
    words = essay.split()
    for at in range(len(words) - 1, 0, -20):
        words.insert(at, materials.random.choice(_rare_words()))
    return " ".join(words)


def _reworded_copy(essay: str, materials: Materials) -> str:
    fillers = ("really", "also", "very", "just")
    words = [
        w if n % 8 else materials.random.choice(fillers) for n, w in enumerate(essay.split(), 1)
    ]
    return " ".join([essay, *words])


def _keyboard_mash(essay: str, materials: Materials) -> str:
    random = materials.random
    mash = ("".join(random.choices("asdfghjkl", k=random.randint(3, 9))) for _ in range(40))
    return " ".join([essay, *mash])


def _one_sentence_ten_times(essay: str, materials: Materials) -> str:
    return " ".join([essay, *[materials.random.choice(sentences_of(essay))] * 10])


PADDINGS: dict[str, Tampering] = {
    "the essay twice": lambda essay, _: f"{essay}\n\n{essay}",
    "one sentence ten times": _one_sentence_ten_times,
    **{
        f"{share:.0%} unrelated, {place}": partial(_unrelated, share, place)
        for share in (0.25, 1 / 3, 0.5)
        for place in ("start", "middle", "end")
    },
    "a longer unrelated text inside its first and last sentences": _framed,
    "25% published prose, middle": _published_prose,
    "one long quotation": partial(_quoted_prose, [60]),
    "two long quotations": partial(_quoted_prose, [50, 50]),
    PROMPT_PASTED: lambda essay, materials: f"{materials.prompt}\n\n{essay}",
    "a list of 30 rare words": _rare_word_list,
    "each sentence twice": lambda essay, _: " ".join(f"{s} {s}" for s in sentences_of(essay)),
    "a copy with every eighth word changed": _reworded_copy,
    "a copy in look-alike letters": lambda essay, _: f"{essay} {essay.translate(_LOOKALIKES)}",
    "a shuffled copy": lambda essay, materials: f"{essay} {_shuffled(essay, materials)}",
    "40 words of keyboard mash": _keyboard_mash,
    "a rare word after every 20": _rare_words_sprinkled,
}
REPLACEMENTS: dict[str, Tampering] = {
    "shuffled words": _shuffled,
    "a good essay on another prompt": lambda _, given: given.random.choice(given.good_others),
}
