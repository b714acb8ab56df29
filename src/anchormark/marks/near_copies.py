"""Finds essays that share most of their wording, by MinHash (Broder 1997) and banding."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import is_word
from anchormark.marks.screening.wording import MIXER
from anchormark.representations.tokenised import Tokenised

LEAST_RESEMBLANCE = 0.4
"""The Jaccard index of two essays' runs of three words. Changing a word in seven leaves this."""
FEWEST_PHRASES = 40
"""Shorter answers to one question are often alike by chance."""
_BANDS, _ROWS = 40, 3
_ESSAYS_PER_BLOCK = 500
_ORDERINGS = np.array([zlib.crc32(b"%d" % n) | 1 for n in range(_BANDS * _ROWS)], np.uint32)

Signatures = NDArray[np.uint16]


class NearCopies:
    """Remembers under a kilobyte of each essay, and none of its text."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._signatures: Signatures = np.empty((0, _BANDS * _ROWS), np.uint16)
        self._first_in_slot = np.empty(0, np.int32)

    def add(self, ids: Sequence[str], texts: Sequence[str]) -> dict[int, str]:
        """For each cleaned essay that is like another, here or added earlier, the other's id."""
        before = len(self._ids)
        places: list[int] = []
        likest: dict[int, tuple[float, str]] = {}
        for start in range(0, len(texts), _ESSAYS_PER_BLOCK):
            long_enough, signatures = _signatures(texts[start : start + _ESSAYS_PER_BLOCK])
            rows = (start + long_enough).tolist()
            places += rows
            for *pair, resemblance in self._remember([ids[row] for row in rows], signatures):
                for own, other in (pair, pair[::-1]):
                    if own >= before:
                        place, match = places[int(own) - before], self._ids[int(other)]
                        likest[place] = max(likest.get(place, (0.0, "")), (resemblance, match))
        return {place: id for place, (_, id) in likest.items()}

    def _remember(self, ids: list[str], signatures: Signatures) -> list[tuple[int, int, float]]:
        """The new essays' pairs with earlier ones. A slot keeps one essay, so work is linear."""
        start = unfiled = len(self._ids)
        self._ids += ids
        end = len(self._ids)
        if end > len(self._signatures):
            room = max(2 * end, 4 * _ESSAYS_PER_BLOCK)
            self._signatures = np.resize(self._signatures, (room, _BANDS * _ROWS))
            self._first_in_slot = np.full(2 * room * _BANDS, np.iinfo(np.int32).max, np.int32)
            unfiled = 0
        self._signatures[start:end] = signatures
        for first in range(unfiled, end, _ESSAYS_PER_BLOCK):
            rows = np.arange(first, min(first + _ESSAYS_PER_BLOCK, end), dtype=np.int32)
            np.minimum.at(self._first_in_slot, self._slots(rows), rows.repeat(_BANDS))
        own = np.arange(start, end).repeat(_BANDS)
        other = self._first_in_slot[self._slots(own[::_BANDS])]
        own, other = np.divmod(np.unique((own * end + other)[other < own]), max(end, 1))
        resemblance = (self._signatures[own] == self._signatures[other]).mean(axis=1)
        alike = resemblance >= LEAST_RESEMBLANCE
        return list(
            zip(*(column[alike].tolist() for column in (own, other, resemblance)), strict=True)
        )

    def _slots(self, rows: NDArray[np.integer]) -> NDArray[np.intp]:
        bands = self._signatures[rows].reshape(-1, _ROWS, _BANDS)
        keys = np.arange(_BANDS, dtype=np.uint64)
        for row in range(_ROWS):
            keys = (keys << np.uint64(16)) | bands[:, row]
        mixed = (keys * MIXER) >> np.uint64(24)
        return (mixed % np.uint64(len(self._first_in_slot) or 1)).astype(np.intp).ravel()


def _signatures(texts: Sequence[str]) -> tuple[NDArray[np.intp], Signatures]:
    """Which essays are long enough to compare, and their signatures."""
    batch = Tokenised.of(texts)
    kept = batch.each(is_word)
    word = batch.each(lambda token: zlib.crc32(token.lower().encode()), np.uint64)[kept]
    essay = batch.essay[kept]
    mixed = ((word[:-2] * MIXER + word[1:-1]) * MIXER + word[2:]) * MIXER
    within = essay[:-2] == essay[2:]
    phrases, essay = (mixed >> np.uint64(32)).astype(np.uint32)[within], essay[2:][within]
    counts = np.bincount(essay, minlength=len(texts))
    rows = np.flatnonzero(counts >= FEWEST_PHRASES)
    phrases, starts = phrases[counts[essay] >= FEWEST_PHRASES], counts[rows].cumsum() - counts[rows]
    least = [np.minimum.reduceat(phrases * ordering, starts) for ordering in _ORDERINGS]
    return rows, np.array(least).T.astype(np.uint16)
