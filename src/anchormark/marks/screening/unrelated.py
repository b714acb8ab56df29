"""Finds a passage that has to do with neither the other essays nor the rest of its own."""

from collections.abc import Iterator

import numpy as np

from anchormark.marks.screening.pool import Comparison
from anchormark.marks.screening.wording import Indices, Mask, Wording
from anchormark.methods.protocol import Floats

# Chosen on development data. A passage's oddness is a weighted sum of standardised evidence.
_UNRELATED = 3.1
_WORTH_A_CLOSER_LOOK = 2.0
_COHESION, _TOPIC, _OWN_SUBJECT, _TOPIC_OF_THE_REST, _AT_AN_END = 1.6, 1.1, 0.9, 0.3, 1.5
_DOUBT_BY_SHARE = (0.08, 0.2, 0.33, 0.62), (1.5, 0.6, 1.0, 4.7)
"""A short aside is natural, and any essay's two halves differ."""
_NEARLY_AS_ODD = 0.3
_FROM_THE_REST = 0.3
_COARSE_BLOCKS, _FINE_BLOCKS = 14, 40
_FEWEST_WORDS, _SMALLEST_SHARE, _LARGEST_SHARE = 12, 0.08, 0.62
_LONGEST_SENTENCE, _CLAUSE = 40, 8


def unrelated(comparison: Comparison) -> Mask:
    """Each essay's oddest run of sentences, if it is odd enough."""
    wording = comparison.wording
    essays = np.flatnonzero(wording.lengths >= 2 * _FEWEST_WORDS)
    for blocks, least in ((_COARSE_BLOCKS, _WORTH_A_CLOSER_LOOK), (_FINE_BLOCKS, _UNRELATED)):
        if not len(essays):
            return np.zeros(len(wording.essay), bool)
        passages = zip(*_passages(comparison, essays, blocks), strict=True)
        oddness, starts, ends = map(np.concatenate, passages)
        oddness -= np.interp((ends - starts) / wording.lengths[essays], *_DOUBT_BY_SHARE)
        odd = np.flatnonzero(oddness.max(axis=0) >= least)
        essays = essays[odd]
    # Where its ends are unclear, the wider reading goes, so that no padding is left to count.
    oddness, starts, ends = oddness[:, odd], starts[:, odd], ends[:, odd]
    best = oddness.argmax(axis=0), np.arange(len(odd))
    close = oddness >= oddness[best] - _NEARLY_AS_ODD * (oddness[best] - _WORTH_A_CLOSER_LOOK)
    close &= (starts <= starts[best]) & (ends >= ends[best])
    widest = np.where(close, ends - starts, 0).argmax(axis=0), best[1]
    return wording.within(starts[widest], ends[widest])


def _passages(
    comparison: Comparison, essays: Indices, blocks: int
) -> Iterator[tuple[Floats, Indices, Indices]]:
    """The oddness, start and end of every run of blocks: a row for each, a column an essay.

    Uses count by their square root, as a word that has been used is likely to be used again.
    """
    wording = comparison.wording
    edges = _edges(wording, essays, blocks)
    column = np.full(len(wording.texts), -1)
    column[essays] = np.arange(len(essays))
    words = np.flatnonzero(column[wording.essay] >= 0)
    term, essay = wording.term[words], column[wording.essay[words]]
    block = np.searchsorted(edges.T.ravel(), words, side="right") - essay * (blocks + 1)

    def before_each_edge(among: Mask, kinds: Indices, count: int, weights: Floats) -> Floats:
        sums = np.bincount((block * count + kinds)[among], weights[among], (blocks + 1) * count)
        return sums.reshape(blocks + 1, count).cumsum(axis=0).astype(np.float32)

    # A stem used once is on one side of any cut, so running sums do for all of those.
    once, ones = wording.term_uses[term] == 1, np.ones(len(words))
    singles = before_each_edge(once, essay, len(essays), ones)
    single_topic = before_each_edge(once, essay, len(essays), comparison.topical[term])
    recurring = (wording.term_uses > 1) & (column[wording.term_essay] >= 0)
    uses = before_each_edge(~once, (recurring.cumsum() - 1)[term], int(recurring.sum()), ones)
    owner = column[wording.term_essay[recurring]]
    present, firsts = np.unique(owner, return_index=True)
    topical = comparison.topical[recurring].astype(np.float32)
    pull = (_FROM_THE_REST / comparison.plain_rate[recurring]).astype(np.float32)
    surprise = -np.log(-np.expm1(-200 * comparison.rate[recurring])).astype(np.float32)

    def summed(per_term: Floats) -> Floats:
        sums = np.zeros((len(per_term), len(essays)))
        sums[:, present] = np.add.reduceat(per_term, firsts, axis=1)
        return sums

    lengths = wording.lengths[essays]
    for span in range(1, round(_LARGEST_SHARE * blocks) + 2):
        starts, ends = edges[:-span], edges[span:]
        size = ends - starts
        inside = uses[span:] - uses[:-span]
        outside = uses[-1] - inside
        weight, rest_weight = np.sqrt(inside), np.sqrt(outside)
        own_singles = singles[span:] - singles[:-span]
        own_topic = single_topic[span:] - single_topic[:-span]
        rest = np.maximum(lengths - size, 1).astype(np.float32)
        echo = np.log(1 - _FROM_THE_REST + outside * pull / rest[:, owner])
        own_subject = (outside == 0) * (weight - 1) * surprise
        against = summed(
            _OWN_SUBJECT * own_subject - weight * (_COHESION * echo + _TOPIC * topical)
        )
        against -= _COHESION * np.log(1 - _FROM_THE_REST) * own_singles + _TOPIC * own_topic
        rest_topic = (summed(rest_weight * topical) + single_topic[-1] - own_topic) / np.maximum(
            summed(rest_weight) + singles[-1] - own_singles, 1
        )
        root = np.sqrt(np.maximum(summed(weight) + own_singles, 1))
        oddness = against / root + _TOPIC_OF_THE_REST * rest_topic * root
        oddness += _AT_AN_END * ((starts == edges[0]) | (ends == edges[-1]))
        smallest = np.maximum(_SMALLEST_SHARE * lengths, _FEWEST_WORDS)
        fits = (size >= smallest) & (size <= _LARGEST_SHARE * lengths)
        yield np.where(fits, oddness, -np.inf), starts, ends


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
