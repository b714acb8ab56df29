"""Finds a passage that has to do with neither the other essays nor the rest of its own."""

from collections.abc import Iterator

import numpy as np

from anchormark.marks.screening.findings import MOST_IN_DOUBT
from anchormark.marks.screening.passages import Passages, passages
from anchormark.marks.screening.pool import Comparison
from anchormark.marks.screening.wording import Indices, Mask
from anchormark.methods.protocol import Floats

# Chosen on development data.
_UNRELATED_BY_POOL_SIZE = (30, 200), (4.85, 4.4)
_ABOVE_THE_MEDIAN = 3.5
_WORTH_A_CLOSER_LOOK, _WIDER_WHEN_SURE = 1.2, 2.2
_CAUTION, _SURE = 0.25, 2.2
_COARSE_BLOCKS, _FINE_BLOCKS = 14, 40
_FEWEST_WORDS, _SMALLEST_SHARE, _LARGEST_SHARE = 10, 0.08, 0.8
_ASIDE, _LARGE_SHARE = 0.2, 0.33


def oddness_limit(pool: Comparison, unity: float, size: int) -> float:
    """Higher where honest essays look odd too, as in a small class, whose words are often new."""
    essays = np.flatnonzero(pool.wording.lengths >= 2 * _FEWEST_WORDS)
    least = float(np.interp(size, *_UNRELATED_BY_POOL_SIZE))
    if not len(essays):
        return least
    oddness = np.concatenate([each for each, *_ in _rated(pool, essays, _COARSE_BLOCKS, unity)])
    return max(least, float(np.median(oddness.max(axis=0))) + _ABOVE_THE_MEDIAN)


def unrelated(comparison: Comparison, unity: float, limit: float) -> Mask:
    """Each essay's oddest run of sentences, if it is odd enough."""
    wording = comparison.wording
    essays = np.flatnonzero(wording.lengths >= 2 * _FEWEST_WORDS)
    suspect = limit - _WORTH_A_CLOSER_LOOK
    for blocks, least in ((_COARSE_BLOCKS, suspect), (_FINE_BLOCKS, limit)):
        if not len(essays):
            return np.zeros(len(wording.essay), bool)
        found = zip(*_rated(comparison, essays, blocks, unity), strict=True)
        rated = [np.concatenate(parts) for parts in found]
        odd = rated[0].max(axis=0) >= least
        essays = essays[odd]
    oddness, caution, starts, ends = (each[:, odd] for each in rated)
    # The surer the padding, the wider the reading of it, so that none is left to count.
    best = oddness.argmax(axis=0), np.arange(len(essays))
    sureness = oddness[best] - suspect
    oddness += _WIDER_WHEN_SURE * sureness * (ends - starts) / wording.lengths[essays]
    oddness += caution * (oddness[best] >= limit + _SURE)
    around = (starts <= starts[best]) & (ends >= ends[best])
    chosen = np.where(around, oddness, -np.inf).argmax(axis=0), best[1]
    return wording.within(starts[chosen], ends[chosen])


def _rated(
    comparison: Comparison, essays: Indices, blocks: int, unity: float
) -> Iterator[tuple[Floats, Floats, Indices, Indices]]:
    """Each run's oddness, the caution taken off it if it would hold the essay, and its ends."""
    lengths = comparison.wording.lengths[essays]
    for runs in passages(comparison, essays, blocks, round(_LARGEST_SHARE * blocks) + 1):
        words = runs.ends - runs.starts
        share = words / lengths
        fits = (words >= _FEWEST_WORDS) & (share >= _SMALLEST_SHARE) & (share <= _LARGEST_SHARE)
        caution = _CAUTION * (share > MOST_IN_DOUBT) * np.maximum(np.sqrt(runs.size) - 5, 0)
        oddness = np.where(fits, _oddness(runs, share, unity) - caution, -np.inf)
        yield oddness, caution, runs.starts, runs.ends


def _oddness(runs: Passages, share: Floats, unity: float) -> Floats:
    """Roughly the log odds of padding, by a linear rule."""
    root = np.sqrt(runs.size)
    evidence = (1.1 * runs.own_subject - 2 * runs.echo - 1.25 * runs.topical) / root
    # A passage stands out less where the rest wanders too, the writer seldom repeats a word,
    # the other essays share no topic, or it is so long that any two such parts would differ.
    setting = (
        0.22 * runs.topical_rest
        - 0.45 * (runs.variety_of_rest - 1.75)
        - 0.25 * (1 - unity)
        - 1.8 * np.maximum(share - _LARGE_SHARE, 0)
    )
    aside = 10 * np.maximum(_ASIDE - share, 0)
    oddness: Floats = evidence + setting * root + 0.9 * runs.at_an_end - aside
    return oddness
