"""Measures every run of sentences in an essay against the rest of it and against the pool.

A stem's uses count by their square root, as a word once used is likely to be used again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.marks.screening.pool import Comparison
from anchormark.marks.screening.wording import Indices, Mask, Wording
from anchormark.methods.protocol import Floats

_FROM_THE_REST = 0.3
"""The share of a passage's words that the rest of an honest essay would lead one to expect."""
_HEAPS_EXPONENT = 0.78
_TYPICAL_WORDS = 200
_LONGEST_SENTENCE, _CLAUSE = 40, 8


@dataclass(frozen=True)
class Passages:
    """Runs of the same number of blocks: a row for each place, and a column for each essay."""

    starts: Indices
    ends: Indices
    at_an_end: Mask
    size: Floats
    topical: Floats
    echo: Floats
    """The log of how much likelier the rest of the essay makes its words (a cache model)."""
    own_subject: Floats
    """How much it repeats unusual stems that the rest never uses."""
    topical_rest: Floats
    """For each use, where `topical` is a sum."""
    variety_of_rest: Floats
    """Its different stems, allowing for its length (Heaps's law)."""


def passages(comparison: Comparison, essays: Indices, blocks: int, most: int) -> Iterator[Passages]:
    """Cuts some essays into blocks, and measures the runs of 1, 2 and up to `most` of them."""
    wording = comparison.wording
    edges = _edges(wording, essays, blocks)
    column = np.full(len(wording.texts), -1)
    column[essays] = np.arange(len(essays))
    words = np.flatnonzero(column[wording.essay] >= 0)
    term, essay = wording.term[words], column[wording.essay[words]]
    block = np.searchsorted(edges.T.ravel(), words, side="right") - essay * (blocks + 1)

    def before_each_edge(kinds: Indices, count: int, weights: NDArray[Any]) -> NDArray[np.float32]:
        sums = np.bincount(block * count + kinds, weights, (blocks + 1) * count)
        return sums.reshape(blocks + 1, count).cumsum(axis=0).astype(np.float32)

    # A stem used once is on one side of any cut, so running sums do for all of those.
    once = wording.term_uses[term] == 1
    singles = before_each_edge(essay, len(essays), once)
    single_topical = before_each_edge(essay, len(essays), once * comparison.topical[term])
    recurring = (wording.term_uses > 1) & (column[wording.term_essay] >= 0)
    owner = column[wording.term_essay[recurring]]
    uses = before_each_edge((recurring.cumsum() - 1)[term] * ~once, len(owner) + 1, ~once)[:, :-1]
    present, firsts = np.unique(owner, return_index=True)
    topical = comparison.topical[recurring].astype(np.float32)
    pull = (_FROM_THE_REST / comparison.plain_rate[recurring]).astype(np.float32)
    surprise = -np.log(-np.expm1(-_TYPICAL_WORDS * comparison.rate[recurring])).astype(np.float32)

    def summed(per_term: NDArray[Any]) -> Floats:
        sums = np.zeros((len(per_term), len(essays)))
        sums[:, present] = np.add.reduceat(per_term, firsts, axis=1)
        return sums

    for span in range(1, most + 1):
        starts, ends = edges[:-span], edges[span:]
        rest = np.maximum(wording.lengths[essays] - (ends - starts), 1).astype(np.float32)
        inside = uses[span:] - uses[:-span]
        outside = uses[-1] - inside
        weight, rest_weight, in_rest = np.sqrt(inside), np.sqrt(outside), np.minimum(outside, 1)
        own_singles = singles[span:] - singles[:-span]
        rest_singles = singles[-1] - own_singles
        own_topical = single_topical[span:] - single_topical[:-span]
        echo = np.log(1 - _FROM_THE_REST + outside * pull / rest.take(owner, axis=1))
        rest_topical = summed(rest_weight * topical) + single_topical[-1] - own_topical
        yield Passages(
            starts,
            ends,
            at_an_end=(starts == edges[0]) | (ends == edges[-1]),
            size=np.maximum(summed(weight) + own_singles, 1),
            topical=summed(weight * topical) + own_topical,
            echo=summed(weight * echo) + np.log(1 - _FROM_THE_REST) * own_singles,
            own_subject=summed((1 - in_rest) * (weight - 1) * surprise),
            topical_rest=rest_topical / np.maximum(summed(rest_weight) + rest_singles, 1),
            variety_of_rest=(summed(in_rest) + rest_singles) / rest**_HEAPS_EXPONENT,
        )


def _edges(wording: Wording, essays: Indices, blocks: int) -> Indices:
    """The sentence starts nearest to even cuts. A sentence that runs on may be cut inside."""
    opens = np.flatnonzero(wording.opens)
    sentence = wording.opens.cumsum() - 1
    runs_on = np.diff(opens, append=len(sentence))[sentence] > _LONGEST_SENTENCE
    clause = (np.arange(len(sentence)) - opens[sentence]) % _CLAUSE == 0
    cuts = np.append(np.flatnonzero(wording.opens | (runs_on & clause)), len(sentence))
    even = (
        wording.starts[essays] + np.arange(blocks + 1)[:, None] * wording.lengths[essays] // blocks
    )
    after = np.searchsorted(cuts, even)
    nearer_before = even - cuts[np.maximum(after - 1, 0)] < cuts[after] - even
    edges: Indices = cuts[after - nearer_before]
    return edges
