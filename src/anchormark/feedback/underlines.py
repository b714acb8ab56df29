"""Which of an essay's suspect words are sure enough, and clear enough, to show to its writer."""

from collections.abc import Iterable, Sequence

from anchormark.essays.collection import Essay
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text
from anchormark.representations.suspect_words import Suspect
from anchormark.scoring.scorer import Scorer

MOST_UNDERLINES = 6
# The other kinds underline a word that is sound in itself, and are more often wrong.
_IN_THE_WORD_ITSELF = ("spelling", "form", "choice", "capital")


def suspects_in(scorer: Scorer, essays: Sequence[Essay], prompt: str) -> list[list[Suspect]]:
    """From the reading that gave the marks, so nothing is encoded twice."""
    texts = [found.text for found in scorer.screen(essays, prompt)]
    task = next(at for at, each in enumerate(scorer.standards) if each.prompt == prompt)
    found = iter(scorer.model.suspects([text for text in texts if text], task))
    return [[s for s in next(found) if _can_be_judged(text, s)] if text else [] for text in texts]


def _can_be_judged(text: Text, suspect: Suspect) -> bool:
    """To a reader of English, any word in another script looks like an error."""
    return text.language != "en" or any(map(str.isascii, text.original[slice(*suspect.span)]))


def vocabulary_of(texts: Iterable[str], language: str) -> set[str]:
    return {word.casefold() for text in texts for word in words(Text.of(text, language))}


def worth_checking(original: str, suspects: Iterable[Suspect], known: set[str]) -> list[Suspect]:
    """The surest first, and each word once. `known` are words that the teacher has spelt so."""
    kept: dict[str, Suspect] = {}
    for suspect in sorted(suspects, key=lambda each: -each.probability):
        written = original[slice(*suspect.span)]
        word, is_symbol = written.casefold(), written[0].islower() and written[1:2].isupper()
        spelt_well = is_symbol or (
            suspect.kind == "spelling" and word in known
        )  # As in mRNA or pH.
        if suspect.kind in _IN_THE_WORD_ITSELF and word[0].isalpha() and not spelt_well:
            kept.setdefault(word, suspect)
    return list(kept.values())


def underlines_among(suspects: Sequence[Suspect], removed: set[Span]) -> tuple[Span, ...]:
    """No other takes the place of one that was removed, which the teacher would not have seen."""
    return tuple(sorted({suspect.span for suspect in suspects[:MOST_UNDERLINES]} - removed))
