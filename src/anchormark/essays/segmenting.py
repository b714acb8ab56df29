"""Cleaned text as sentences and words."""

import re

from anchormark.essays.cleaning import UNSPACED_LETTERS

SENTENCE_ENDS = frozenset(".!?。।؟")
# `\w` leaves out combining marks, which most Indic, Arabic and Hebrew words contain.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W{UNSPACED_LETTERS}]|[{_MARKS}])"
_ANY_TOKEN = re.compile(rf"@?{_LETTER}+(?:'{_LETTER}+)?|\S")
_ASCII_TOKEN = re.compile(r"@?\w+(?:'\w+)?|\S", re.ASCII)


def sentences(text: str, language: str = "en") -> list[str]:
    from sentencex import segment

    return [sentence for part in segment(language, text) if (sentence := part.strip())]


def tokens(text: str) -> list[str]:
    """Words and punctuation marks. In a script without spaces, each character is a word."""
    return (_ASCII_TOKEN if text.isascii() else _ANY_TOKEN).findall(text)


def is_word(token: str) -> bool:
    return len(token) > 1 or token.isalnum()


def ends_sentence(token: str) -> bool:
    return token in SENTENCE_ENDS


def words(text: str) -> list[str]:
    return [token for token in tokens(text) if is_word(token)]
