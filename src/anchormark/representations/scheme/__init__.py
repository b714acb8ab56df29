"""Reads an essay against a mark scheme. Nothing here depends on the class or on its marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Text, read_once
from anchormark.progress import track
from anchormark.representations.cores import on_every_core
from anchormark.representations.encoder_spec import (
    ENGLISH_MEANING,
    MULTILINGUAL_MEANING,
    EncoderSpec,
)
from anchormark.representations.scheme.entailment import ENTAILMENT, Entailment, entailment_by
from anchormark.representations.scheme.matching import Matches, by_meaning, by_wording
from anchormark.representations.scheme.wording import has_all, key_terms, opposition

_SHARE_OF_WORDING = 0.3
_HALF_CREDIT, _STEEPNESS = 0.68, 12
_FAR, _WORTH_ASKING, _PLAIN_MATCH = 0.46, 0.58, 0.82
"""Below the first a point is not found. Above the last, it is made unless it is opposed."""
_SENTENCES_ASKED = 2
_LIKELY, _SURE = 0.75, 0.92


@dataclass(frozen=True)
class Scheme:
    """The points and how they are sought. A model file records this as data."""

    points: tuple[str, ...]
    encoder: EncoderSpec | None
    """Without one, a point is sought by its wording."""
    entailment: EncoderSpec | None
    """Without one, only negations and swapped words show that a sentence says the opposite."""

    @classmethod
    def of(cls, points: Sequence[str], language: str, with_encoder: bool) -> "Scheme":
        if not with_encoder:
            return cls(tuple(points), None, None)
        if language == "en":
            return cls(tuple(points), ENGLISH_MEANING, ENTAILMENT)
        return cls(tuple(points), MULTILINGUAL_MEANING, None)


@dataclass(frozen=True)
class Reading:
    found: tuple[PointFound, ...]
    coverage: float
    """How many points it makes, with doubtful ones counted in part."""


@dataclass(frozen=True)
class _Candidate:
    """A sentence that may make a point."""

    sentence: int
    match: float
    implies: float
    opposes: float
    whole: bool = True
    """A match by wording alone can be high for a sentence that lacks the very term that counts."""

    @property
    def makes_it(self) -> bool:
        plain = self.match > _PLAIN_MATCH and self.opposes < 1 - _LIKELY
        return plain or (self.implies > _LIKELY and self.match > _HALF_CREDIT)

    @property
    def credit(self) -> float:
        nearness = float(expit(_STEEPNESS * (self.match - _HALF_CREDIT)))
        return nearness * (1 - self.opposes**3) * (2 + self.implies) / 3


def read_against(texts: Sequence[Text], scheme: Scheme, device: str = "cpu") -> list[Reading]:
    def read(unread: list[Text]) -> Iterator[Reading]:
        points = [Text.of(point, unread[0].language) for point in scheme.points]
        matches = by_wording(unread, points)
        if scheme.encoder:
            meanings = by_meaning(unread, points, scheme.encoder, device)
            matches = (
                meaning + _SHARE_OF_WORDING * (wording - meaning)
                for meaning, wording in zip(meanings, matches, strict=True)
            )
        entailment = entailment_by(scheme.entailment, device) if scheme.entailment else None
        terms = [set() if scheme.encoder else key_terms(point, points) for point in points]
        readings = on_every_core(
            lambda essay: _reading(*essay, points, terms, entailment),
            zip(unread, matches, strict=True),
        )
        return iter(track(readings, "Seeking the points", len(unread)))

    nothing = Reading(tuple(PointFound(point, "missed") for point in scheme.points), 0)
    readings = iter(read_once([text for text in texts if text], (scheme, device), read))
    return [next(readings) if text else nothing for text in texts]


def _reading(
    text: Text,
    matches: Matches,
    points: list[Text],
    terms: list[set[str]],
    entailment: Entailment | None,
) -> Reading:
    def candidate(row: int, match: float, point: Text, needed: set[str]) -> _Candidate:
        sentence = text[slice(*text.sentences[row])]
        if match <= _WORTH_ASKING:
            return _Candidate(row, match, 0, 0)
        worded_against = opposition(sentence, point, text.language)
        # The entailment model is blind to words that change places.
        if worded_against == 1 or not entailment:
            return _Candidate(row, match, 0, worded_against, has_all(sentence, needed))
        implies, opposes = entailment(sentence, point)
        doubt = worded_against if implies < _LIKELY else 0
        return _Candidate(row, match, implies, max(opposes, doubt))

    best = []
    for point, needed, column in zip(points, terms, matches.T, strict=True):
        rows = np.argsort(-column, kind="stable")[:_SENTENCES_ASKED].tolist()
        own = [candidate(row, float(column[row]), point, needed) for row in rows]
        made = [each for each in own if each.makes_it]
        best.append(max(made, key=lambda each: (each.whole, each.credit), default=own[0]))
    # A sentence that makes one point often seems to deny its neighbour, and does not.
    spoken_for = {each.sentence for each in best if each.makes_it}
    found = []
    for point, each in zip(points, best, strict=True):
        opposed = each.opposes > _SURE
        if each.match <= _FAR or (opposed and each.sentence in spoken_for):
            found.append(PointFound(point.original, "missed"))
        else:
            span = text.locate(*text.sentences[each.sentence])
            status: Literal["made", "unsure"] = "made" if each.makes_it and each.whole else "unsure"
            found.append(
                PointFound(point.original, status, span, opposed and each.match > _HALF_CREDIT)
            )
    # Rounded, so that a scheme which nobody meets gives no noise to learn from.
    return Reading(tuple(found), round(sum(each.credit for each in best), 2))
