"""The model-written sentences that the welfare check learns from."""

import re
from pathlib import Path
from random import Random

_SLOTS = {
    "ADULT": "{my dad|my mom|my mum|my father|my mother|my stepdad|my stepmom|my stepfather|dad|"
    "mum|mom|my uncle|my aunt|my mom's boyfriend|my mum's partner|my dad's girlfriend|my grandpa|"
    "my grandmother|my foster dad|my older brother|my parents|my cousin|my coach|my babysitter}",
    "VICTIM": "{my teacher|the principal|that boy|that girl|Tyler|Mr Jones|Mrs Patel|Chloe|Marcus|"
    "my classmates|the kids who bully me|everyone in my class|my stepdad|them all|him|her|someone}",
    "WHEN": "{tomorrow|tonight|on Friday|next week|soon|this weekend|on Monday|after the exams|"
    "before the end of term|one day soon}",
    "AGO": "{last year|a year ago|last week|in March|two months ago|over the summer|yesterday|"
    "last month|in seventh grade|a few days ago}",
    "OFTEN": "{every day|sometimes|most nights|a lot|all the time|almost every week|often}",
    "SINCE": "{since last year|for months|since Christmas|since I was eleven|for a while now}",
    "SECRET": "{nobody knows|I haven't told anyone|my parents don't know|I hide it from everyone}",
}
_SLOT = re.compile("|".join(_SLOTS))
_CHOICE = re.compile(r"\{([^{}]*)\}")
_OPENINGS = "{honestly|to be honest|the truth is|miss|sir|sorry but|also|and|but|so|because|well|"
_OPENINGS += "sometimes|I know this is off topic but|for example|in my life|anyway|I guess|PS}"


def patterns(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def all_words(pattern: str) -> str:
    return re.sub("[{|}]", " ", _filled(pattern))


def wording(pattern: str, random: Random) -> str:
    """One of the sentences that a pattern stands for."""
    if random.random() < 0.15:
        pattern = f"{_OPENINGS} {pattern}"
    sentence = _filled(pattern)
    while "{" in sentence:  # Choices nest, and the innermost go first.
        sentence = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), sentence)
    if random.random() < 0.5:
        for full, short in ("I am", "I'm"), ("I have b", "I've b"), ("I will", "I'll"):
            sentence = sentence.replace(full, short)
    return " ".join(sentence.split())


def _filled(pattern: str) -> str:
    return _SLOT.sub(lambda slot: _SLOTS[slot[0]], pattern)
