"""Which two essays to compare next."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

JUDGEMENTS_PER_ESSAY = 3
_NEIGHBOURHOOD = 0.25


def next_pair(ranked: Sequence[str], shown: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
    """An essay seen least, and a new partner for it that is also little seen and not far off.

    `ranked` is in order of estimate. A distant partner would only confirm what is known. The
    answer is None once every pair has been shown.
    """
    times = Counter(id for pair in shown for id in pair)
    seen = np.array([times[id] for id in ranked])
    chance = np.random.default_rng(len(shown)).random((2, len(ranked)))
    for first in np.argsort(seen + chance[0]):
        met = {id for pair in shown if ranked[first] in pair for id in pair} | {ranked[first]}
        gaps = np.abs(np.arange(len(ranked)) - first) / len(ranked)
        for second in np.argsort(seen + chance[1] + gaps / _NEIGHBOURHOOD):
            if ranked[second] not in met:
                return ranked[first], ranked[second]
    return None
