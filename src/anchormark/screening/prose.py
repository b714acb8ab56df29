"""Finds what is not prose: gibberish, lists of words, and words in no order."""

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.commonness import GLUE, MIDDLING, RARE
from anchormark.screening.pool import Comparison
from anchormark.screening.wording import Mask

# Chosen on development data.
_USUAL_HERE = 0.1
_COMMON_STEM = 1e-5
_LIST_POINTS = np.array([1.0, -0.25, -1.5])
"""For a rare, a middling and a glue word."""
_POINTS_FOR_A_TERM, _LIST = 0.1, 8
_LEAST_SHOWY_RATE, _TIMES_SHOWIER, _DEVIATIONS_SHOWIER = 0.003, 4, 4.2
_JUMBLED_ESSAY, _JUMBLED_PASSAGE = 3.5, 12.0
_BELOW_THE_LOW_FIFTH, _ORDERLY, _FOR_A_LEARNER = 0.45, 0.07, 0.06


def _usual_here(comparison: Comparison) -> Mask:
    """A subject's own terms are not rare in its essays."""
    usual: Mask = (comparison.share >= _USUAL_HERE) & (comparison.users > 2)
    return usual[comparison.wording.term]


def rare_share(comparison: Comparison) -> Floats:
    wording = comparison.wording
    return wording.mean((wording.tier == RARE) & ~_usual_here(comparison))


def known_share(comparison: Comparison) -> Floats:
    """Of each essay's words, those whose stem the language or the other essays have."""
    wording = comparison.wording
    known = (wording.term_frequency > _COMMON_STEM) | (comparison.users > 1)
    return wording.mean(known[wording.term] | (wording.tier >= MIDDLING))


def word_list(comparison: Comparison) -> Mask:
    """A run of rare or made-up words with next to none of the small words that join them."""
    wording = comparison.wording
    if_usual = np.where(wording.tier == RARE, _POINTS_FOR_A_TERM, _LIST_POINTS[GLUE])
    points = np.where(_usual_here(comparison), if_usual, _LIST_POINTS[wording.tier])
    return wording.richest_stretch(points * wording.has_lexicon, _LIST)


def showy_rate(pool: Comparison) -> float:
    """How often the essays use a long, rare word, with the showiest few reined in."""
    shares = _showy_share(pool)
    return max(float(np.minimum(shares, np.quantile(shares, 0.85)).mean()), _LEAST_SHOWY_RATE)


def too_showy(comparison: Comparison, rate: float) -> Mask:
    """The essays with far more such words. Only a person can tell if they make sense."""
    lengths = comparison.wording.lengths
    expected = rate * lengths
    limit = _TIMES_SHOWIER * expected + _DEVIATIONS_SHOWIER * np.sqrt(expected) + 1
    showy: Mask = _showy_share(comparison) * lengths > limit
    return showy


def _showy_share(comparison: Comparison) -> Floats:
    wording = comparison.wording
    from_the_subject = comparison.users > 2 * comparison.expected_users + 0.2
    showy = wording.showy & ~_usual_here(comparison) & ~from_the_subject[wording.term]
    return wording.mean(showy / wording.term_uses[wording.term])


def order_limit(pool: Comparison) -> float:
    """Lower where honest answers are themselves lists of terms, or share few pairs of words."""
    low = np.quantile(pool.wording.mean(pool.order), 0.2)
    # A beginner's pairs of words are a little unusual all the way through, and that adds up.
    return min(_BELOW_THE_LOW_FIFTH * float(low), _ORDERLY) - _FOR_A_LEARNER


def jumbled(comparison: Comparison, limit: float) -> Mask:
    """The essays whose words are likelier to stand in a random order than in a writer's."""
    return comparison.wording.total(limit - comparison.order) > _JUMBLED_ESSAY


def jumbled_passage(comparison: Comparison, limit: float) -> Mask:
    return comparison.wording.richest_stretch(limit - comparison.order, _JUMBLED_PASSAGE)
