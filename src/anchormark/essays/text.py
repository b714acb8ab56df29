"""An essay as it is read: cleaned, tokenised once, and tied to the words that the student typed."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from anchormark.essays import segmenting
from anchormark.essays.cleaning import Edit, clean, edited

Reading = TypeVar("Reading")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_STOP = re.compile(r"""[.!?]["')]*(?= )""")
_LINE_AFTER_A_STOP = re.compile(r"""(?<=[.!?:。"'”’)])[^\S\n]*\n""")


class Span(NamedTuple):
    start: int
    end: int


class _Edited(NamedTuple):
    start: int
    end: int
    source_start: int
    source_end: int


class Text(str):
    """The string itself is the cleaned line that methods read.

    `tokens`, `token_spans` and `sentences` are of that line. `left_out` and `paragraphs` are of
    `original`, and `locate` leads from the one to the other.
    """

    original: str
    language: str
    left_out: tuple[Span, ...]
    readings: dict[Hashable, Any]
    """What `read_once` has worked out. It lasts as long as the essay does."""
    _whole: "Text | None" = None

    @classmethod
    def of(cls, original: str, language: str = "en", left_out: Iterable[Span] = ()) -> "Text":
        spans = merged(left_out)
        text = cls(clean(_blanked(original, spans), language))
        text.original, text.language, text.left_out, text.readings = original, language, spans, {}
        return text

    def without(self, spans: Iterable[Span]) -> "Text":
        """The same essay, less some stretches of the original."""
        left_out = merged([*self.left_out, *spans])
        if left_out == self.left_out:
            return self
        shorter = Text.of(self.original, self.language, left_out)
        shorter._whole = self.whole
        return shorter

    @property
    def whole(self) -> "Text":
        """As it was before any call of `without`."""
        return self if self._whole is None else self._whole

    def locate(self, start: int, end: int) -> Span:
        """Where a stretch of the cleaned line, which is not empty, stands in the original."""
        last = end - 1
        for edits in reversed(self._edits):
            start, last = _source(edits, start)[0], _source(edits, last)[1]
        return Span(start, last + 1)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(map(sys.intern, segmenting.tokens(self)))

    @property
    def token_spans(self) -> list[Span]:
        """Worked out at each call, as they take twenty times the memory of the text."""
        return self._spans_of(self.tokens)

    @cached_property
    def sentences_by_wording(self) -> list[Span]:
        """The same in any layout, so one may run on past a paragraph that ends in "May."."""
        return self._spans_of(segmenting.sentences(self, self.language))

    @cached_property
    def sentences(self) -> list[Span]:
        """A stop that closes a paragraph also closes a sentence."""
        ends, cuts = {paragraph.end for paragraph in self.paragraphs[:-1]}, {0}
        cuts.update(end for _, end in self.sentences_by_wording)
        stops = _STOP.finditer(self) if ends else ()
        cuts.update(stop.end() for stop in stops if self.locate(*stop.span()).end in ends)
        return self._spans_of(self[start:end].strip() for start, end in pairwise(sorted(cuts)))

    @cached_property
    def paragraphs(self) -> list[Span]:
        """Set apart by blank lines or, where there are none, by a line break after a stop."""
        kept = _blanked(self.original, self.left_out)
        divider = _BLANK_LINE if _BLANK_LINE.search(kept.strip()) else _LINE_AFTER_A_STOP
        spans, start = [], 0
        for end in [*(gap.end() for gap in divider.finditer(kept)), len(kept)]:
            if (part := kept[start:end]).strip():
                spans.append(Span(end - len(part.lstrip()), start + len(part.rstrip())))
            start = end
        return spans

    def _spans_of(self, pieces: Iterable[str]) -> list[Span]:
        spans, end = [], 0
        for piece in pieces:
            start = self.index(piece, end)
            spans.append(Span(start, end := start + len(piece)))
        return spans

    @cached_property
    def _edits(self) -> list[list[_Edited]]:
        """Each round of the cleaning's changes."""
        rounds: list[list[_Edited]] = []

        def follow(edits: list[Edit]) -> None:
            rounds.append([_Edited(0, 0, 0, 0)])
            for start, end, replacement in edits:
                at = start + rounds[-1][-1].end - rounds[-1][-1].source_end
                rounds[-1].append(_Edited(at, at + len(replacement), start, end))

        clean(_blanked(self.original, self.left_out), self.language, follow)
        return rounds


def _source(edits: list[_Edited], at: int) -> tuple[int, int]:
    """The first and last of the characters that one came from, before a round of edits."""
    edit = edits[bisect_right(edits, at, key=attrgetter("start")) - 1]
    if at < edit.end:
        return edit.source_start, edit.source_end - 1
    return (at - edit.end + edit.source_end,) * 2


def read_once(
    texts: Sequence[Text], kind: Hashable, read: Callable[[list[Text]], Iterable[Reading]]
) -> list[Reading]:
    """Each text's reading of one kind. `read` is given, together, only those that lack it."""
    if unread := [text for text in texts if kind not in text.readings]:
        for text, reading in zip(unread, read(unread), strict=True):
            text.readings[kind] = reading
    return [text.readings[kind] for text in texts]


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Span(start, end))
    return tuple(joined)


def _blanked(original: str, spans: Sequence[Span]) -> str:
    """Spaces take the stretches' places, so that every offset still holds."""
    return edited(original, [(start, end, " " * (end - start)) for start, end in spans])
