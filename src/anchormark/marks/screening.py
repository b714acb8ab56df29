"""Decides, for any method, which part of an essay counts and whether it can be marked at all."""

from collections.abc import Sequence
from dataclasses import dataclass

from anchormark.essays.language import language_name, language_of, main_language
from anchormark.essays.segmenting import words
from anchormark.marks.result import Flag

EMPTY = Flag("empty", "There is no text to mark", holds=True)
_LETTERS_TO_TELL_LANGUAGE = 80


@dataclass(frozen=True, slots=True)
class Screened:
    text: str
    """What the method reads. It is empty only if the essay was."""
    flags: tuple[Flag, ...] = ()

    @property
    def held(self) -> bool:
        return any(flag.holds for flag in self.flags)


@dataclass(frozen=True)
class Screen:
    """What one prompt's essays are like. It is saved in the model file, so it holds no text."""

    language: str

    @classmethod
    def learn(cls, texts: Sequence[str], prompt_text: str) -> "Screen":
        """`texts` are all the prompt's essays, marked or not: cleaned, and in a shuffled order."""
        return cls(main_language(texts))

    def examine(self, texts: Sequence[str]) -> list[Screened]:
        """Screen cleaned essays, each independently of the others."""
        return [self._examine(text) for text in texts]

    def _examine(self, text: str) -> Screened:
        if not words(text[:200]) and not words(text):
            return Screened(text, (EMPTY,))
        language = language_of(text) if len(text.encode()) >= _LETTERS_TO_TELL_LANGUAGE else None
        if language not in (None, self.language):
            message = (
                f"It seems to be in {language_name(language or '')}, and the marked essays are "
                f"in {language_name(self.language)}"
            )
            return Screened(text, (Flag("language", message, holds=True),))
        return Screened(text)
