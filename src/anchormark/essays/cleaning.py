"""Removes differences that come from how an essay was typed or saved, not from who wrote it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

import regex

from anchormark.essays.spelling_variants import americanisms

UNSPACED_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff"
_SAME_SIGN = {
    **dict.fromkeys("‘’‚‛′´`", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f", ""),
}
_ODD_SIGN = re.compile(f"[{''.join(_SAME_SIGN)}\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_NON_ASCII_LETTER = regex.compile(r"(?=.?[^\x00-\x7f])\X")
_WRAPPED_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*\r?\n[ \t]*(?=\w)")
_DOUBLED_SIGN = re.compile("--|''")
_ODD_SPACE = re.compile(r"\s(?:\s+|(?<! )|(?<=\A.)|\Z)")
_JOINED_SENTENCES = re.compile(r"[.!?](?<=[a-zß-ÿ]{2}.)(?=[A-ZÀ-Þ])")
_SPACE_IN_UNSPACED = re.compile(f" (?:(?<=[{UNSPACED_LETTERS}] )|(?=[{UNSPACED_LETTERS}]))")

Edit = tuple[int, int, str]
"""Where a stretch starts and ends, and what takes its place."""


def clean(
    text: str, language: str = "en", on_edits: Callable[[list[Edit]], None] | None = None
) -> str:
    """One line of text. Line breaks go too: many formats lose or invent them.

    `on_edits` is told of each round of changes, so that offsets can be followed through them.
    """
    for step in (*_STEPS, americanisms) if language == "en" else _STEPS:
        if edits := list(step(text)):
            text = edited(text, edits)
            if on_edits:
                on_edits(edits)
    return text


def edited(text: str, edits: Sequence[Edit]) -> str:
    """`edits` are in order, and do not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, replacement in edits:
        parts += text[done:start], replacement
        done = end
    return "".join([*parts, text[done:]])


def _plain_signs(text: str) -> Iterator[Edit]:
    return ((*sign.span(), _SAME_SIGN.get(sign[0], " ")) for sign in _ODD_SIGN.finditer(text))


def _plain_letters(text: str) -> Iterator[Edit]:
    if not unicodedata.is_normalized("NFKC", text):
        for letter in _NON_ASCII_LETTER.finditer(text):
            if (plain := unicodedata.normalize("NFKC", letter[0])) != letter[0]:
                yield *letter.span(), plain


def _unwrapped_hyphens(text: str) -> Iterator[Edit]:
    return ((found.start() + 1, found.end(), "") for found in _WRAPPED_HYPHEN.finditer(text))


def _single_signs(text: str) -> Iterator[Edit]:
    if "--" in text or "''" in text:
        for signs in _DOUBLED_SIGN.finditer(text):
            yield *signs.span(), "-" if signs[0] == "--" else '"'


def _single_spaces(text: str) -> Iterator[Edit]:
    if "  " in f" {text} " or not text.isprintable():
        for space in _ODD_SPACE.finditer(text):
            yield *space.span(), " " if space.start() and space.end() < len(text) else ""


def _closed_up(text: str) -> Iterator[Edit]:
    if not text.isascii():
        yield from ((*space.span(), "") for space in _SPACE_IN_UNSPACED.finditer(text))


def _spaced_sentences(text: str) -> Iterator[Edit]:
    return ((stop.end(), stop.end(), " ") for stop in _JOINED_SENTENCES.finditer(text))


_STEPS = (
    *(_plain_signs, _plain_letters, _unwrapped_hyphens, _single_signs),
    *(_single_spaces, _closed_up, _spaced_sentences),
)
