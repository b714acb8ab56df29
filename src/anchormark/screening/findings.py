"""What the screen's checks do to an essay, and how each is put to the marker."""

from collections import defaultdict
from dataclasses import dataclass

from anchormark.essays.flag import Flag
from anchormark.essays.segmenting import words
from anchormark.essays.text import Text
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
DOUBTFUL_CUTS = ("word-list", "jumbled", "unrelated")
"""These are sometimes honest writing."""
_MOST_IN_DOUBT = 0.4
_LEFT_OUT, _UNDECIDED = ", and were not counted", ", and the mark turns on whether they count"
_MOST_CUTS = 6
_LETTERS_QUOTED = 40


@dataclass(frozen=True, slots=True)
class Screened:
    text: Text
    """What the method reads. It is empty only if the essay was."""
    flags: tuple[Flag, ...] = ()
    uncut: Text | None = None
    """If a passage was cut on middling evidence, the text with that passage in it."""

    @property
    def held(self) -> bool:
        return any(flag.holds for flag in self.flags)

    @property
    def once_marked(self) -> "Screened":
        """A person has read the whole essay, so a passage that may be honest stays in."""
        if not self.uncut:
            return self
        return Screened(self.uncut, tuple(flag for flag in self.flags if flag.code != "unrelated"))

    @property
    def undecided_flags(self) -> list[Flag]:
        """The flags, were a person to decide between `text` and `uncut`."""
        return [
            Flag(flag.code, flag.message.removesuffix(_LEFT_OUT) + _UNDECIDED, holds=True)
            if flag.code == "unrelated"
            else flag
            for flag in self.flags
        ]


@dataclass(frozen=True, slots=True)
class Cut:
    code: str
    words: Mask
    """Among all the words of the batch."""
    sure: bool = True


def hold(code: str) -> Flag:
    return Flag(code, _HOLDS[code], holds=True)


class Trimming:
    """One essay, as the screen cuts it down."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.settled = False
        self._cuts: list[tuple[str, list[str]]] = []
        self._hold: Flag | None = None
        self._uncut: Text | None = None

    def apply(self, finding: Flag | Cut | None, wording: Wording, row: int) -> None:
        if not isinstance(finding, Cut):
            self.settled, self._hold = True, finding
            return
        kept, passages = wording.split(row, finding.words)
        cuts = [*self._cuts, (finding.code, passages)]
        in_doubt = sum(len(p) for code, cut in cuts if code in DOUBTFUL_CUTS for p in cut)
        # An unsure cut of any size is judged by what it does to the mark.
        too_much = finding.sure and in_doubt > _MOST_IN_DOUBT * (in_doubt + len(kept))
        if not kept or too_much or len(cuts) > _MOST_CUTS:
            message = f"{_HOLDS['padded']}: {_described(finding.code, passages)}"
            self.settled, self._hold = True, Flag("padded", message, holds=True)
        else:
            self._uncut = self._uncut or (None if finding.sure else self.text)
            self.text, self._cuts = kept, cuts

    def screened(self) -> Screened:
        by_code: defaultdict[str, list[str]] = defaultdict(list)
        for code, passages in self._cuts:
            by_code[code] += passages
        flags = [
            Flag(code, _described(code, passages) + _LEFT_OUT) for code, passages in by_code.items()
        ]
        return Screened(self.text, (*filter(None, [self._hold]), *flags), self._uncut)


def _described(code: str, passages: list[str]) -> str:
    longest = max(passages, key=len)
    if len(longest) > _LETTERS_QUOTED:
        longest = longest[:_LETTERS_QUOTED].rsplit(" ", 1)[0] + " ..."
    return f'{len(words(" ".join(passages)))} words ("{longest}") {_CUTS[code]}'
