"""The one way in for an essay's text, whether from a table, a document, Python or HTTP."""

import re
from collections.abc import Sequence
from typing import Any

from anchormark.essays.collection import Essay
from anchormark.essays.name_block import name_block
from anchormark.files import limits
from anchormark.files.documents import tidy_paragraphs

_BLOCK = "p|div|h[1-6]|[uo]l|li|table|blockquote|pre|section|article|html|head|body"
_INLINE = "br|span|strong|em|[biua]|font|su[bp]"
_UNSHOWN = "title|script|style|template|noscript|textarea|del|nav|iframe"
_OPENS_WITH_A_TAG = re.compile(
    rf"(?i)\s*<(?:!doctype|!--|\?xml|(?:{_BLOCK}|{_INLINE}|meta|style)[\s/>])"
)
_TAG = re.compile(r"(?i)</?([a-z][\w:]*)[^<>]*>")
_BREAK = re.compile(r"(?i)<(?:br ?/?|/?p|/div)>")
_TYPED_LINE_BREAK = re.compile(r"[^>\s][^\S\n]*+\n\s*+[^<\s]")
# "the <title> tag", "ends with </p>.", and "<p> starts a paragraph".
_SPOKEN_OF = re.compile(
    rf"(?:(?<=[^\W\d] )|(?<=[\"'“‘(`]))</?(?i:{_BLOCK}|{_UNSHOWN})>(?: [a-z]|[,.;:\"'”’)`])"
    rf"|\A\s*<(?i:{_BLOCK}|br)> [a-z]"
    r"|\b(?:[Tt]he|[Aa]n?|[Uu]se) <\w+/?> (?:tag|element)"
)
# A garbled letter becomes several. This is much quicker than the library's own test.
_MAY_BE_GARBLED = re.compile(r"[^\x00-\x7f][^\x00-\x7f]")
_UNSHOWN_TAG = re.compile(rf"(?i)<(/?)(?:{_UNSHOWN})[\s>]")


def take_in(id_: str, text: str, where: str, own_names: Sequence[str] = (), **fields: Any) -> Essay:
    """`own_names` are what a file's name or an LMS calls the student."""
    limits.check_count(where, len(text), limits.ESSAY_CHARACTERS, "characters")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() and _MAY_BE_GARBLED.search(text):
        from ftfy import fix_encoding

        # Excel and other programs open UTF-8 as a code page, and then save `don’t` as `donâ€™t`.
        text = fix_encoding(text)
    if is_markup(text):
        from anchormark.files.markup import html_text

        text = tidy_paragraphs(html_text(where, text))
    return Essay(id_, text, where, heading=name_block(text, own_names), **fields)


def is_markup(text: str) -> bool:
    """Whether its tags lay the essay out, as an editor's do, and are not what it is about."""
    if "<" not in text or _SPOKEN_OF.search(text):
        return False
    closing = _UNSHOWN_TAG.findall(text)
    if 2 * closing.count("/") != len(closing):  # All that follows would be hidden.
        return False
    if _OPENS_WITH_A_TAG.match(text):
        return "</" in text or bool(_BREAK.search(text))
    # Some editors leave the first paragraph bare.
    return (
        bool(_BREAK.search(text))
        and not _TYPED_LINE_BREAK.search(text)
        and all(re.fullmatch(f"(?i)p|div|{_INLINE}", tag) for tag in _TAG.findall(text))
    )
