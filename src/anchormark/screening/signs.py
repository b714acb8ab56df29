"""How strongly each essay shows each sign of not being honest prose on the class's subject."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening import subject
from anchormark.screening.passages import Passages
from anchormark.screening.pool import Comparison
from anchormark.screening.wording import RARE, Mask

RULE_FILE = Path(__file__).with_name("rule.json")
Sign = tuple[Floats, Mask | None]
"""A score for each essay and, unless it is about the whole essay, the words that it is about."""
_USUAL_HERE, _COMMON_STEM, _LONG_WORD = 0.1, 1e-5, 9
_LIST_POINTS = np.array([[1.0, -0.25, -1.5], [0.1, -1.5, -1.5]])
"""For a rare, a middling and a glue word; and for each if it is usual in the class."""
_TIMES_SHOWIER, _LEAST_SHOWY = 4, 0.003
_OF_THE_LOW_FIFTH, _ORDERLY, _FOR_A_LEARNER = 0.45, 0.07, 0.06
_SHORT_ANSWER, _A_FEW_TERMS, _LEAST_CHANCE = 70, 6, 0.1
_FOR_NO_SUBJECT, _FOR_LENGTH, _ROOM_FOR_AN_ANECDOTE = 2.5, 2.0, 250
"""With these, long and short essays of ELLIPSE's training file are doubted equally often."""
_FOR_ANOTHER_LANGUAGE = 1.0


@cache
def rule() -> Mapping[str, Mapping[str, float]]:
    """The weights and limits that `benchmarks.rebuild_padding_rule` fits."""
    fitted: Mapping[str, Mapping[str, float]] = json.loads(RULE_FILE.read_bytes())["rule"]
    return fitted


@dataclass(frozen=True)
class Norms:
    """What is usual in a prompt's essays."""

    known_share: float
    order: float
    """Prose scores above it. It is lower where honest answers are themselves lists of terms."""
    showy_rate: float
    coverage: float
    unity: float
    oddness: float
    """The median essay's log odds of padding. It is high where the task has unconnected parts."""

    @classmethod
    def of(cls, comparison: Comparison) -> "Norms":
        wording = comparison.wording
        low = float(np.quantile(wording.mean(comparison.order), 0.2))
        showy = wording.mean(_showy(comparison))
        return cls(
            float(np.median(_known_share(comparison))),
            min(_OF_THE_LOW_FIFTH * low, _ORDERLY) - _FOR_A_LEARNER,
            max(float(np.minimum(showy, np.quantile(showy, 0.85)).mean()), _LEAST_SHOWY),
            float(np.median(subject.coverage(comparison))),
            subject.unity(comparison),
            float(np.median(unrelated(comparison)[0])),
        )


def signs_of(comparison: Comparison, norms: Norms) -> dict[str, Sign]:
    """By the code of its flag, from the surest to the least sure."""
    wording, disorder = comparison.wording, norms.order - comparison.order
    limits = rule()["limits"]
    unknown = norms.known_share - _known_share(comparison)
    expected = norms.showy_rate * wording.lengths
    points, listed = wording.richest_stretch(_LIST_POINTS[1 * _usual(comparison), wording.tier])
    listed &= (points > limits["word-list"])[wording.essay]
    excess = wording.total(_showy(comparison) * ~listed) - _TIMES_SHOWIER * expected - 1
    oddness, padding = unrelated(comparison)
    # Honest essays look odder in a class with no one subject, or whose task has unconnected parts.
    oddness -= _FOR_NO_SUBJECT * (1 - norms.unity) + max(norms.oddness - limits["rambling"], 0)
    # So do long essays, which have room for an anecdote. Real padding in them is odder still.
    room = np.log(np.maximum(wording.lengths / _ROOM_FOR_AN_ANECDOTE, 1))
    oddness -= _FOR_LENGTH * (2 - norms.unity) * room
    # The weights were fitted with the frequencies of schoolwork, which only English has.
    oddness -= _FOR_ANOTHER_LANGUAGE * (wording.language != "en")
    # A short answer may rightly be nothing but a few technical terms, some of them misspelt.
    if comparison.pool.words < _SHORT_ANSWER * comparison.pool.essays:
        unknown *= wording.lengths > _A_FEW_TERMS
    return {
        "gibberish": (unknown, None),
        "word-list": (points, listed),
        "word-order": (wording.total(disorder), None),
        "jumbled": wording.richest_stretch(disorder),
        "off-topic": (off_topic(comparison, norms.coverage, norms.unity), None),
        "unrelated": (oddness, padding),
        "rare-words": (excess / np.sqrt(expected + 0.1), None),
    }


def off_topic(comparison: Comparison, coverage: float, unity: float) -> Floats:
    """The log odds that an essay was written on another prompt, were half of all essays."""
    return _weighed(subject.essay_terms(comparison, coverage, unity), "off-topic")


def unrelated(comparison: Comparison) -> Sign:
    """The log odds of padding, averaged over where it could be, and where it probably is."""
    passages, essays = Passages(comparison.wording), len(comparison.wording.texts)
    terms = subject.passage_terms(comparison, passages)
    weighed = np.where(
        passages.most, _weighed(terms, "mostly unrelated"), _weighed(terms, "unrelated")
    )
    kind = 2 * passages.essay + passages.most
    odds = np.exp(weighed.clip(-50, 500)) / np.bincount(kind)[kind]
    total = np.bincount(passages.essay, odds, essays) + 1e-9
    # The surer the padding, the wider the reading of it, so that none is left to count.
    least = np.maximum(1 / (2 + total), _LEAST_CHANCE)
    # A passage is unrelated only to the rest of its essay, so the surest part of that stays.
    chance, surest = passages.covered(odds / total[passages.essay]), np.ones(essays)
    np.minimum.at(surest, comparison.wording.essay, chance)
    return np.log(total), chance > np.maximum(least, surest + 1e-9)[comparison.wording.essay]


def _weighed(terms: subject.Terms, code: str) -> Floats:
    return np.asarray(sum(weight * terms[name] for name, weight in rule()[code].items()))


def _usual(comparison: Comparison) -> Mask:
    """A subject's own terms are not rare in its essays."""
    return np.asarray((comparison.share >= _USUAL_HERE) & (comparison.users > 2))


def _known_share(comparison: Comparison) -> Floats:
    """Of each essay's words, those whose stem the language or the other essays have."""
    wording = comparison.wording
    known = (wording.frequency > _COMMON_STEM) | (comparison.users > 1) | (wording.tier != RARE)
    return wording.mean(known)


def _showy(comparison: Comparison) -> Floats:
    """1 in all for each long, rare, rightly spelt word that the subject does not call for."""
    wording = comparison.wording
    long = wording.each(lambda word: len(word) >= _LONG_WORD) & ~wording.misspelt
    called_for = _usual(comparison) | (comparison.users > 2 * comparison.expected + 0.2)
    showy: Floats = (long & (wording.tier == RARE) & ~called_for) / wording.uses
    return showy
