"""Every run of sentences in a batch of essays, measured against the rest of its essay."""

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.wording import Indices, Mask, Wording

_BLOCKS, _SHORTEST_BLOCK, _LONGEST_BLOCK = 32, 4, 35
_FEWEST_WORDS, _SMALLEST_SHARE, _MOST, _LARGEST_SHARE = 8, 0.125, 0.62, 0.93


class Passages:
    """A passage is a run of blocks. A block is a sentence, or several in a long essay."""

    def __init__(self, wording: Wording) -> None:
        self.wording, essays = wording, len(wording.texts)
        at = np.arange(len(wording.essay))
        opening = np.maximum.accumulate(at * wording.opens)
        opening += (at - opening) // _LONGEST_BLOCK * _LONGEST_BLOCK
        width = np.maximum(wording.lengths // _BLOCKS + 1, _SHORTEST_BLOCK)
        slot = (opening - wording.starts[wording.essay]) // width[wording.essay]
        number = (np.diff(wording.essay * _BLOCKS + slot, prepend=-1) > 0).cumsum()
        place = number - number[wording.starts[wording.essay]]
        self._width = blocks = int(place.max(initial=0)) + 1
        self._block = wording.essay * blocks + place
        sizes = np.bincount(self._block, minlength=essays * blocks).reshape(-1, blocks)
        ends, whole = sizes.cumsum(axis=1), wording.lengths[:, None, None]
        words = ends[:, None, :] - (ends - sizes)[:, :, None]
        fits = (words >= np.maximum(_SMALLEST_SHARE * whole, _FEWEST_WORDS)) & (
            words <= np.minimum(_LARGEST_SHARE * whole, whole - _FEWEST_WORDS)
        )
        fits &= (sizes > 0)[:, None, :] & (sizes > 0)[:, :, None]
        self.essay, self._first, last = np.nonzero(fits)
        self._end, self.words = last + 1, words[fits]
        self.rest = wording.lengths[self.essay] - self.words
        self.before = ends[self.essay, last] - self.words
        self.most: Mask = self.words > _MOST * wording.lengths[self.essay]
        """Whether it is most of the essay."""

    def total(self, per_word: Floats | Mask) -> Floats:
        sums = np.bincount(self._block, per_word, len(self.wording.texts) * self._width)
        running = np.pad(sums.reshape(-1, self._width).cumsum(axis=1), ((0, 0), (1, 0)))
        inside: Floats = running[self.essay, self._end] - running[self.essay, self._first]
        return inside

    def covered(self, weights: Floats) -> Floats:
        """For each word, the sum of the weights of the passages that it is in."""
        size = len(self.wording.texts) * (self._width + 1)
        opened, closed = (
            np.bincount(self.essay * (self._width + 1) + at, weights, size)
            for at in (self._first, self._end)
        )
        depth = (opened - closed).reshape(-1, self._width + 1).cumsum(axis=1)
        return np.asarray(depth[:, :-1].ravel()[self._block], float)

    def terms(self, per_word: Floats) -> tuple[Floats, Floats]:
        """Sums over the stems that only the passage uses, and over those that the rest uses too."""
        uses = np.sort(self.wording.term << 32 | np.arange(len(per_word))) & (2**32 - 1)
        block, weight = self._block[uses], per_word[uses]
        first = np.diff(self.wording.term[uses], prepend=-1) > 0
        own = self._enclosed(block[first], block[np.roll(first, -1)], weight[first])
        # A stem is present where its uses outnumber the steps from one use to the next.
        steps = self._enclosed(np.roll(block, 1)[~first], block[~first], weight[~first])
        return own, self.total(per_word) - steps - own

    def _enclosed(self, lows: Indices, highs: Indices, weights: Floats) -> Floats:
        """Sums the stretches of blocks that lie wholly inside, by a summed-area table."""
        size = len(self.wording.texts) * self._width**2
        table = np.bincount(lows * self._width + highs % self._width, weights, size)
        table = (
            table.reshape(-1, self._width, self._width)[:, ::-1]
            .cumsum(axis=1)[:, ::-1]
            .cumsum(axis=2)
        )
        return np.asarray(table[self.essay, self._first, self._end - 1], float)
