"""What the screen found in an essay, and how each finding is put to the marker."""

from collections import defaultdict
from dataclasses import dataclass, replace

from anchormark.essays.flag import Flag
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text
from anchormark.screening.wording import Mask, Wording

_HOLDS = {
    "empty": "There is no text to mark",
    "gibberish": "Most of it does not seem to be made of words",
    "word-order": "Its words do not seem to form sentences",
    "off-topic": "It does not seem to be about the same subject as the other essays",
    "rare-words": "It has far more long, rare words than the other essays, so check their sense",
    "too-short": "It is far shorter than any essay that you marked",
    "too-long": "It is far longer than any essay that you marked",
    "padded": "So much of it would be left out that a person should mark it",
}
_CUTS = {
    "repeated": "repeat what it has already said",
    "copied-prompt": "are copied from the prompt",
    "word-list": "seem to be a list of rare or made-up words",
    "jumbled": "do not seem to form sentences",
    "unrelated": "seem to be on another subject",
}
DOUBTFUL = ("word-list", "jumbled", "unrelated")
"""The codes of the passages that a person may count or leave out."""
_FACTS = ("empty", "unreadable")
_MOST_CUTS = 6
_LETTERS_QUOTED = 40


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

    @property
    def held(self) -> bool:
        return any(flag.holds for flag in self.flags)

    def flags_if(self, *, lower_without_doubts: bool) -> tuple[Flag, ...]:
        """Where the doubtful passages decide the mark, they hold the essay."""
        return (*self.flags, *self.doubts) if lower_without_doubts else self.flags

    def decided(self, *, count: bool) -> "Screened":
        """After a person has said whether the doubtful passages count."""
        if count or self.without_doubts is None:
            return Screened(self.text, self.flags)
        spans = tuple(sorted(span for doubt in self.doubts for span in doubt.spans))
        message = f"You chose not to count {_quoted(self.text, spans)}"
        return Screened(self.without_doubts, (*self.flags, Flag("left-out", message, spans=spans)))

    @property
    def once_marked(self) -> "Screened":
        """A person has read the essay, so no guess about it is worth telling."""
        flags = (flag for flag in self.flags if not flag.holds or flag.code in _FACTS)
        return Screened(self.text, tuple(replace(flag, holds=False) for flag in flags))


@dataclass(frozen=True, slots=True)
class Cut:
    code: str
    words: Mask
    """Among all the words of the batch."""


def hold(code: str) -> Flag:
    return Flag(code, _HOLDS[code], holds=True)


class Trimming:
    """One essay, as the screen cuts it down."""

    def __init__(self, text: Text) -> None:
        self.text = self._whole = text
        self.settled = False
        self._cuts: list[tuple[str, list[Span]]] = []
        self._hold: Flag | None = None

    def apply(self, finding: Flag | Cut | None, wording: Wording, row: int) -> None:
        if not isinstance(finding, Cut):
            self.settled, self._hold = True, finding
            return
        spans = wording.spans(row, finding.words)
        kept = self.text.without(spans)
        if not kept or len(self._cuts) >= _MOST_CUTS:
            message = f"{_HOLDS['padded']}: {_quoted(self.text, spans)} {_CUTS[finding.code]}"
            self.settled, self._hold = True, Flag("padded", message, True, spans=tuple(spans))
        else:
            self.text = kept
            self._cuts.append((finding.code, spans))

    def screened(self) -> Screened:
        by_code: defaultdict[str, tuple[Span, ...]] = defaultdict(tuple)
        for code, cut in self._cuts:
            by_code[code] += tuple(cut)
        text, flags, doubts = self._whole, [self._hold] if self._hold else [], []
        for code, spans in by_code.items():
            said = f"{_quoted(text, spans)} {_CUTS[code]}, and "
            if code in DOUBTFUL:
                said += "the mark turns on whether they count"
                doubts.append(Flag(code, said, holds=True, spans=spans))
            else:
                flags.append(Flag(code, said + "were not counted", spans=spans))
                text = text.without(spans)
        return Screened(text, tuple(flags), tuple(doubts), self.text if doubts else None)


def _quoted(text: Text, spans: tuple[Span, ...] | list[Span]) -> str:
    passages = [" ".join(text.original[start:end].split()) for start, end in spans]
    longest = max(passages, key=len)
    if len(longest) > _LETTERS_QUOTED:
        longest = longest[:_LETTERS_QUOTED].rsplit(" ", 1)[0] + " ..."
    return f'{len(words(" ".join(passages)))} words ("{longest}")'
