"""Finds essays that are not about what the others are about."""

from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.pool import Comparison
from anchormark.screening.wording import Mask

# Chosen on development data.
_BELOW_THE_LOW_FIFTH, _EVENEST, _MARGIN = 0.8, 0.86, 0.11
_KEY_WORD, _FROM_NO_TOPIC_TO_ONE = 1.75, (0.45, 0.8)
_SLACK, _SLACK_WHEN_SHORT, _WEIGHT_OF_OTHER_WORDS = 0.001, 2.2, 0.8
_LIKELY_MISSPELT = 1e-6
_SLACK_BY_MISSPELT_SHARE = (0.04, 0.08), (0, 0.2)


@dataclass(frozen=True)
class Topic:
    usual: float
    """The median essay's rate of key words."""
    limit: float
    unity: float
    """1 if the essays share a topic, falling to 0 as no key word is in most of them."""

    @classmethod
    def of(cls, pool: Comparison) -> "Topic":
        low, usual = np.quantile(_key_word_rate(pool), [0.2, 0.5]) + 1e-9
        limit = _BELOW_THE_LOW_FIFTH * min((low / usual) ** 0.5, _EVENEST) - _MARGIN
        widest = pool.share.max(where=pool.topical > _KEY_WORD, initial=0)
        unity = float(np.interp(widest, _FROM_NO_TOPIC_TO_ONE, (0, 1)))
        # A few essays, or essays on several tasks, leave honest ones' key words unseen.
        limit -= pool.essays**-0.5 + 1 - unity
        return cls(float(usual), float(max(limit, 0)), unity)

    def kept_to(self, comparison: Comparison, words: Mask) -> Floats:
        """For each essay, the rate of key words among these words, as a share of the usual."""
        return _key_word_rate(comparison, words) / self.usual

    def missed_by(self, comparison: Comparison, margin: float = 1) -> Mask:
        wording = comparison.wording
        weight = np.sqrt(wording.term_uses)
        size = np.maximum(wording.term_total(weight), 1)
        misspelt = (wording.term_frequency < _LIKELY_MISSPELT) & ~wording.term_neutral
        closeness = (
            np.sqrt((_key_word_rate(comparison) + _SLACK) / self.usual)
            + _SLACK_WHEN_SHORT / np.sqrt(size)
            + _WEIGHT_OF_OTHER_WORDS * wording.term_total(weight * comparison.topical) / size
            # Weak spelling hides key words, and an essay spelt like that gains nothing by straying.
            + np.interp(wording.term_total(misspelt) / size, *_SLACK_BY_MISSPELT_SHARE)
        )
        missed: Mask = np.maximum(closeness, 0) < margin * self.limit
        return missed


def _key_word_rate(comparison: Comparison, words: Mask | bool = True) -> Floats:
    wording = comparison.wording
    weight = words / np.sqrt(wording.term_uses)[wording.term]
    return wording.total(weight * comparison.keyness[wording.term]) / np.maximum(
        wording.total(weight), 1
    )
