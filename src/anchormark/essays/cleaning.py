"""Removes differences that come from how an essay was typed or saved, not from who wrote it."""

import re
import unicodedata

from anchormark.essays.spelling_variants import american

UNSPACED_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff"
_SAME_SIGN = {
    **dict.fromkeys("‘’‚‛′´`", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f", ""),
}
_ODD_SIGN = re.compile(f"[{''.join(_SAME_SIGN)}\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_WRAPPED_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*\r?\n[ \t]*(?=\w)")
_JOINED_SENTENCES = re.compile(r"([.!?])(?<=[a-zß-ÿ]{2}.)(?=[A-ZÀ-Þ])")
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED_LETTERS}]) | (?=[{UNSPACED_LETTERS}])")


def clean(text: str) -> str:
    """One line of text. Line breaks go too: many formats lose or invent them."""
    text = _ODD_SIGN.sub(lambda sign: _SAME_SIGN.get(sign[0], " "), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = " ".join(_WRAPPED_HYPHEN.sub("-", text).replace("--", "-").replace("''", '"').split())
    if not text.isascii():
        text = _SPACE_IN_UNSPACED.sub("", text)
    return american(_JOINED_SENTENCES.sub(r"\1 ", text))
