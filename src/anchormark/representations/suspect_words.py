"""The words of an essay that are probably errors, with their places in what the student typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Span, Text
from anchormark.representations.detector import KINDS
from anchormark.representations.encoder import encode
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.lexicon import lexicon

SURE_ENOUGH = 0.8
"""Chosen on JFLEG's dev part, to flag under 10 words in 1,000 of corrected sentences."""
_SLIP_PROBABILITY = 0.95


@dataclass(frozen=True)
class Suspect:
    span: Span
    """In `Text.original`."""
    probability: float
    kind: str
    """One of the detector's `KINDS`."""


def suspect_words(
    texts: Sequence[Text], spec: EncoderSpec | None, device: str = "cpu", least: float = SURE_ENOUGH
) -> list[list[Suspect]]:
    """In the order of the text. Without a detector, the lexicon's surest misspellings alone."""
    if spec and spec.detector:
        encoded = zip(texts, encode(texts, spec, device), strict=True)
        found = [_detected(text, essay.errors, least) for text, essay in encoded]
    else:
        found = list(map(_slips, texts))
    return [
        [Suspect(text.locate(*text.token_spans[token]), p, kind) for token, p, kind in own]
        for text, own in zip(texts, found, strict=True)
    ]


def _detected(
    text: Text, errors: NDArray[np.float16], least: float
) -> Iterator[tuple[int, float, str]]:
    totals = errors.sum(axis=1, dtype=np.float64).clip(max=1)
    for token in np.flatnonzero(totals >= least).tolist():
        kind = KINDS[errors[token].argmax()]
        # The detector has met few subjects, and takes another's terms for misspellings.
        if kind != "spelling" or not lexicon(text.language).may_be_a_term(text.tokens[token]):
            yield token, float(totals[token]), kind


def _slips(text: Text) -> Iterator[tuple[int, float, str]]:
    surely_misspelt = lexicon(text.language).surely_misspelt
    for number, token in enumerate(text.tokens):
        if surely_misspelt(token):
            yield number, _SLIP_PROBABILITY, "spelling"
