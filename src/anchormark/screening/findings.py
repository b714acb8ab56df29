"""What the screen found in an essay, and how each finding is put to the marker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from anchormark.essays.flag import Flag
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text, merged

_HOLDS = {
    "empty": "There is no text to mark",
    "excuse": "It seems to be a note to you, and not the essay",
    "gibberish": "Most of it does not seem to be made of words",
    "word-order": "Its words do not seem to form sentences",
    "off-topic": "It does not seem to be on the subject of the essays that the model learnt from",
    "rare-words": "It has far more long, rare words than is usual here, so check their sense",
    "too-short": "It is far shorter than any essay that you marked",
    "too-long": "It is far longer than any essay that you marked",
}
_CERTAIN = {
    "title-page": "are a title page or heading",
    "references": "are a list of sources",
    "quotation": "are quoted at length",
    "repeated": "repeat what it has already said",
    "copied-prompt": "are copied from the prompt",
}
DOUBTFUL = {
    "speech": "are in quotation marks",
    "sources": "may be a list of sources",
    "restated": "say again what it has already said",
    "word-list": "seem to be a list of rare or made-up words",
    "jumbled": "do not seem to form sentences",
    "unrelated": "may be on another subject",
}
"""By code, the passages that a person may count or leave out."""
_FACTS = ("empty", "unreadable")
_LETTERS_QUOTED, _MOST_IN_PARAGRAPHS = 40, 0.75


@dataclass(frozen=True, slots=True)
class Screened:
    text: Text
    """What counts: the essay, less what is certainly not the student's own writing."""
    flags: tuple[Flag, ...] = ()
    """What was left out, and any reason to hold the essay whatever its mark."""
    doubts: tuple[Flag, ...] = ()
    """Passages that may be padding. They count, and are mentioned only if they decide the mark."""
    without_doubts: Text | None = None
    """`text` less those passages, if there are any."""
    unlike: bool = False
    """Whether it is more like an essay on another prompt, even if not enough so to be held."""

    @property
    def held(self) -> bool:
        return any(flag.holds for flag in self.flags)

    def flags_if(self, *, lower_without_doubts: bool) -> tuple[Flag, ...]:
        """Where the doubtful passages decide the mark, they hold the essay."""
        return (*self.flags, *self.doubts) if lower_without_doubts else self.flags

    def decided(self, *, count: bool) -> "Screened":
        """After a person has said whether the doubtful passages count."""
        settled = replace(self, doubts=(), without_doubts=None)
        if count or self.without_doubts is None:
            return settled
        spans = tuple(sorted(span for doubt in self.doubts for span in doubt.spans))
        flag = Flag("left-out", f"You chose not to count {_quoted(self.text, spans)}", spans=spans)
        return replace(settled, text=self.without_doubts, flags=(*self.flags, flag))

    @property
    def once_marked(self) -> "Screened":
        """A person has read the essay, so no guess about it is worth telling."""
        flags = (flag for flag in self.flags if not flag.holds or flag.code in _FACTS)
        return Screened(self.text, tuple(replace(flag, holds=False) for flag in flags))

    def holding(self, code: str, message: str = "") -> "Screened":
        """Held for the first reason found, which makes any doubt about a passage moot."""
        flag = Flag(code, message or _HOLDS[code], holds=True)
        return self if self.held else Screened(self.text, (flag, *self.flags), unlike=self.unlike)

    def finding(self, code: str, spans: Sequence[Span]) -> "Screened":
        """With a certain passage left out, or a doubtful one noted."""
        before = self.without_doubts or self.text if code in DOUBTFUL else self.text
        spans = _with_their_paragraphs(before, spans) if code == "unrelated" else spans
        rest = before.without(spans) if spans and not self.held else before
        if rest == before:
            return self
        # A title page is not quoted, as it names the student.
        said = f"{_quoted(before, spans, code != 'title-page')} {(_CERTAIN | DOUBTFUL)[code]}"
        if not words(rest):
            held = Flag("padded", f"Nothing would be left to mark: {said}", True, spans=(*spans,))
            return Screened(self.text, (held, *self.flags), unlike=self.unlike)
        if code in DOUBTFUL:
            said += ", and the mark turns on whether they count"
            doubt = Flag(code, said, holds=True, spans=(*spans,))
            return replace(self, doubts=(*self.doubts, doubt), without_doubts=rest)
        flag = Flag(code, f"{said}, and were not counted", spans=(*spans,))
        return Screened(rest, (*self.flags, flag))


def _with_their_paragraphs(text: Text, spans: Sequence[Span]) -> list[Span]:
    """A paragraph that is mostly on another subject is wholly so, unless little else is left."""
    whole = [
        Span(start, end)
        for start, end in text.paragraphs
        if 2 * sum(max(min(end, b) - max(start, a), 0) for a, b in spans) > end - start
    ]
    leaves_enough = sum(end - start for start, end in whole) < _MOST_IN_PARAGRAPHS * len(text)
    return [*merged([*spans, *whole * leaves_enough])]


def _quoted(text: Text, spans: Sequence[Span], show: bool = True) -> str:
    passages = [" ".join(text.original[start:end].split()) for start, end in spans]
    longest, count = max(passages, key=len), len(words(" ".join(passages)))
    if len(longest) > _LETTERS_QUOTED:
        longest = longest[:_LETTERS_QUOTED].rsplit(" ", 1)[0] + " ..."
    return f'{count} words ("{longest.strip(chr(34))}")' if show else f"{count} words"
