"""The words of an essay that are probably errors, with their places in what the student typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Span, Text
from anchormark.representations.detector import KINDS
from anchormark.representations.encoder import encode
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.lexicon import lexicon
from anchormark.representations.small_reader import skim, small_reader_for

# Chosen on JFLEG's dev part, to flag well under 10 words in 1,000 of corrected sentences.
_DETECTOR_IS_SURE, _SMALL_READER_IS_SURE = 0.8, 0.9
_SLIP_PROBABILITY = 0.95


@dataclass(frozen=True)
class Suspect:
    span: Span
    """In `Text.original`."""
    probability: float
    kind: str
    """One of the detector's `KINDS`."""


def suspect_words(
    texts: Sequence[Text], spec: EncoderSpec | None, device: str = "cpu", least: float = 0
) -> list[list[Suspect]]:
    """Of essays in one language, by the encoder's detector, a small reader or else the lexicon.

    Only words that are sure enough to show are given, unless `least` sets another probability.
    """
    if spec and spec.detector:
        errors = [essay.errors for essay in encode(texts, spec, device)]
        found = map(_detected, texts, errors, repeat(least or _DETECTOR_IS_SURE))
    elif texts and (reader := small_reader_for(texts[0].language)):
        errors = [essay.errors for essay in skim(texts, reader)]
        found = map(_detected, texts, errors, repeat(least or _SMALL_READER_IS_SURE))
    else:
        found = map(_slips, texts)
    return list(map(_located, texts, found))


def _located(text: Text, found: Iterator[tuple[int, float, str]]) -> list[Suspect]:
    spans = text.token_spans
    return [Suspect(text.locate(*spans[token]), p, kind) for token, p, kind in found]


def _detected(
    text: Text, errors: NDArray[np.float16], least: float
) -> Iterator[tuple[int, float, str]]:
    totals = errors.sum(axis=1, dtype=np.float64).clip(max=1)
    for token in np.flatnonzero(totals >= least).tolist():
        kind = KINDS[errors[token].argmax()]
        if kind != "spelling" or not _is_name_or_term(text, token):
            yield token, float(totals[token]), kind


def _is_name_or_term(text: Text, token: int) -> bool:
    """The networks have met few subjects, and can take another's words for misspellings."""
    word, within_sentence = text.tokens[token], token > 0 and text.tokens[token - 1] not in '.!?"'
    return (word.istitle() and within_sentence) or lexicon(text.language).may_be_a_term(word)


def _slips(text: Text) -> Iterator[tuple[int, float, str]]:
    surely_misspelt = lexicon(text.language).surely_misspelt
    for number, token in enumerate(text.tokens):
        if surely_misspelt(token):
            yield number, _SLIP_PROBABILITY, "spelling"
