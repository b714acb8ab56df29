"""Every run of sentences in a batch of essays, and sums over each in constant time."""

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.wording import Indices, Mask, Wording

_MOST_BLOCKS, _SHORTEST_BLOCK = 64, 4
_LONGEST_SENTENCE, _CLAUSE = 40, 8
_FEWEST_WORDS, _SMALLEST_SHARE, _LARGEST_SHARE = 8, 0.08, 0.7
_SHORTEST_ESSAY = 20


class Passages:
    """The public arrays, and each method's sums, have an entry for each passage.

    A passage is a run of blocks. A block is a sentence, or several in a very long essay.
    """

    def __init__(self, wording: Wording) -> None:
        opens, sentence = np.flatnonzero(wording.opens), wording.opens.cumsum() - 1
        runs_on = np.diff(opens, append=len(sentence))[sentence] > _LONGEST_SENTENCE
        clause = (np.arange(len(sentence)) - opens[sentence]) % _CLAUSE == 0
        cuts = np.flatnonzero(wording.opens | (runs_on & clause))
        owner = wording.essay[cuts]
        width = np.maximum(wording.lengths[owner] // _MOST_BLOCKS + 1, _SHORTEST_BLOCK)
        slot = owner * _MOST_BLOCKS + (cuts - wording.starts[owner]) // width
        self._edges = edges = np.append(cuts[np.diff(slot, prepend=-1) > 0], len(sentence))
        self._block = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        owner = wording.essay[edges[:-1]]
        blocks = np.bincount(owner)
        self._place = np.arange(len(owner)) - (blocks.cumsum() - blocks)[owner]

        left = (blocks[owner] - self._place) * (wording.lengths[owner] >= _SHORTEST_ESSAY)
        first = np.repeat(np.arange(len(owner)), left)
        end = np.arange(len(first)) + (np.arange(len(owner)) + 1 - left.cumsum() + left)[first]
        words, essay = edges[end] - edges[first], owner[first]
        share = words / wording.lengths[essay]
        fits = (words >= _FEWEST_WORDS) & (share >= _SMALLEST_SHARE) & (share <= _LARGEST_SHARE)
        self._first, self._end = first, end = first[fits], end[fits]
        self.essay, self.words, self.share = essay[fits], words[fits], share[fits]
        self.rest = wording.lengths[self.essay] - self.words
        self.at_an_end: Mask = (self._place[first] == 0) | (np.append(self._place, 0)[end] == 0)
        inside = ~np.append(wording.opens, True)[edges]
        self.sentences_split: Floats = 1.0 * inside[first] + inside[end]

        # Every use of every term, in order, as its term and its block.
        self._term = np.repeat(np.arange(len(wording.term_uses)), wording.term_uses)
        self._use = np.sort(wording.term << 32 | self._block) & (2**32 - 1)
        ends = wording.term_uses.cumsum()
        self._reach = self._use[ends - wording.term_uses], self._use[ends - 1]

    def total(self, per_word: Floats | Mask) -> Floats:
        running = np.append(0, np.bincount(self._block, _exact(per_word)).cumsum())
        sums: Floats = running[self._end] - running[self._first]
        return sums

    def own(self, per_term: Floats) -> Floats:
        """The sum over the terms that the rest of the essay never uses."""
        return self._enclosed(*self._reach, per_term)

    def shared(self, per_term: Floats) -> Floats:
        """The sum over the terms used both in the passage and in the rest."""
        # A term is present if its uses there outnumber the steps from one use to the next.
        steps = np.flatnonzero(np.diff(self._term) == 0)
        lows = np.concatenate([self._use, self._use[steps], self._reach[0]])
        highs = np.concatenate([self._use, self._use[steps + 1], self._reach[1]])
        per_use = per_term[self._term]
        return self._enclosed(lows, highs, np.concatenate([per_use, -per_use[steps], -per_term]))

    def covered(self, weights: Floats) -> Floats:
        """For each word, the sum of the weights of the passages that it is in."""
        opened, closed = (
            np.bincount(at, _exact(weights), len(self._edges)) for at in (self._first, self._end)
        )
        return (opened - closed).cumsum()[self._block]

    def _enclosed(self, lows: Indices, highs: Indices, weights: Floats) -> Floats:
        """Sums the stretches of blocks that lie wholly inside, by a summed-area table."""
        columns = self._place.max(initial=0) + 1
        cells = (lows + 1) * columns + self._place[highs]
        table = np.bincount(cells, _exact(weights), len(self._edges) * columns)
        table = table.reshape(-1, columns).cumsum(axis=1).cumsum(axis=0)
        last = self._place[self._end - 1]
        sums: Floats = table[self._end, last] - table[self._first, last]
        return sums


def _exact(values: Floats | Mask) -> Floats:
    """Multiples of a power of two add up exactly, so that no essay sways the next one's sums."""
    return np.rint(values * 2.0**16) / 2**16
