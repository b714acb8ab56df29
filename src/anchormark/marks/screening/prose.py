"""Finds what is not prose: gibberish, lists of words, and words in no order."""

import numpy as np
from numpy.typing import NDArray

from anchormark.marks.screening.commonness import GLUE, RARE
from anchormark.marks.screening.pool import Comparison
from anchormark.marks.screening.wording import Mask
from anchormark.methods.protocol import Floats

_USUAL_HERE = 0.1
_LIST_POINTS = np.array([1.0, -0.25, -1.5])
"""For a rare, a middling and a glue word."""
_LIST = 8
_JUMBLED_ESSAY, _JUMBLED_PASSAGE = 3.5, 14.0
_BELOW_THE_LOW_FIFTH, _ORDERLY = 0.45, 0.14


def _tiers(comparison: Comparison) -> NDArray[np.int8]:
    """A subject's own terms are not rare in its essays."""
    wording = comparison.wording
    usual = (comparison.share >= _USUAL_HERE) & (comparison.users > 2)
    return np.where(usual[wording.term], GLUE, wording.tier)


def rare_share(comparison: Comparison) -> Floats:
    wording = comparison.wording
    return wording.total(_tiers(comparison) == RARE) / np.maximum(wording.lengths, 1)


def known_share(comparison: Comparison) -> Floats:
    """Of each essay's words, those whose stem the language or the other essays have."""
    wording = comparison.wording
    listed = (wording.term_frequency > 1e-5) | (comparison.users > 1)
    known = listed[wording.term] | (wording.tier != RARE)
    return wording.total(known) / np.maximum(wording.lengths, 1)


def word_list(comparison: Comparison) -> Mask:
    """A run of rare or made-up words with next to none of the small words that join them."""
    wording = comparison.wording
    return wording.richest_stretch(_LIST_POINTS[_tiers(comparison)] * wording.has_lexicon, _LIST)


def order_limit(pool: Comparison) -> float:
    """Lower where honest answers are themselves lists of terms, or share few pairs of words."""
    return min(_BELOW_THE_LOW_FIFTH * float(np.quantile(_orderliness(pool), 0.2)), _ORDERLY)


def _orderliness(comparison: Comparison) -> Floats:
    wording = comparison.wording
    return wording.total(comparison.order) / np.maximum(wording.lengths, 1)


def jumbled(comparison: Comparison, limit: float) -> Mask:
    """The essays whose words are likelier to stand in a random order than in a writer's."""
    wording = comparison.wording
    return (limit - _orderliness(comparison)) * wording.lengths > _JUMBLED_ESSAY


def jumbled_passage(comparison: Comparison, limit: float) -> Mask:
    return comparison.wording.richest_stretch(limit - comparison.order, _JUMBLED_PASSAGE)
