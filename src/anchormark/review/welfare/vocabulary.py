"""The words that the check knows, and which of them a misspelling most likely stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache

UNKNOWN = 0
_RESPELT_TO = 5000
_WORDS_REMEMBERED = 10_000
_DOUBLED = re.compile(r"(.)\1+")
_SOUNDS = str.maketrans("kqz", "ccs", "aeiouy")


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        """The first stands for any unknown word. The rest come in order of precedence."""
        self.words = words
        self.number = lru_cache(_WORDS_REMEMBERED)(self._number)
        self._numbers = {word: number for number, word in enumerate(words)}
        self._by_letters: dict[str, int] = {}
        self._by_sound: dict[str, int] = {}
        self._shortened: dict[str, int] = {}
        for number, word in enumerate(words[1:_RESPELT_TO], 1):
            self._by_letters.setdefault(_letters(word), number)
            self._by_sound.setdefault(_sound(word), number)
            for shortened in _less_one_letter(word):
                self._shortened.setdefault(shortened, number)

    def respelt(self, words: Sequence[str]) -> str:
        return " ".join(self.words[n] if (n := self.number(word)) else word for word in words)

    def _number(self, word: str) -> int:
        if word in self._numbers or not (2 < len(word) < 20 and word.isalpha()):
            return self._numbers.get(word, UNKNOWN)
        shortened = _less_one_letter(word)
        return (
            self._by_letters.get(_letters(word))
            or self._shortened.get(word)
            or self._by_sound.get(_sound(word))
            or min(filter(None, map(self._numbers.get, shortened)), default=UNKNOWN)
            or min(filter(None, map(self._shortened.get, shortened)), default=UNKNOWN)
        )


def _letters(word: str) -> str:
    """The same for a word with letters swapped or doubled."""
    return word[0] + "".join(sorted(_DOUBLED.sub(r"\1", word)))


def _sound(word: str) -> str:
    """The same for a word with other vowels."""
    return word[0] + _DOUBLED.sub(r"\1", word[1:].translate(_SOUNDS))


def _less_one_letter(word: str) -> list[str]:
    return [word[:cut] + word[cut + 1 :] for cut in range(len(word))]
