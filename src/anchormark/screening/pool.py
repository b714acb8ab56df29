"""Which stems and pairs of stems a prompt's essays use, as counts in hashed buckets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.representations.word_hashes import MIXER
from anchormark.screening.wording import Indices, Keys, Mask, Wording

_BUCKETS_PER_KEY, _MOST_STEM_BUCKETS, _MOST_PAIR_BUCKETS = 24, 2**17, 2**20
_PAIRS_OF_A_MEMBER = 0.95
_PRIOR_COUNT = 0.5


@dataclass(frozen=True)
class Pool:
    essays: int
    words: int
    stem_users: bytes
    stem_uses: bytes
    """The essays that use a stem, and its uses in all, as little-endian 16-bit counts."""
    pair_users: bytes
    """The essays that use a pair, as 8-bit counts."""

    def __post_init__(self) -> None:
        size = len(self.stem_users)
        if (
            not (size and self.pair_users and self.essays)
            or size % 2
            or size != len(self.stem_uses)
        ):
            raise ValueError("The counts do not fill their buckets.")

    @classmethod
    def of(cls, wording: Wording, essays: Mask) -> "Pool":
        counted = essays[wording.essay]
        stems, starts, pairs = wording.stem[counted], *wording.phrases(wording.stem, 2)
        once = stems[np.unique(wording.term[counted], return_index=True)[1]]
        essay, pairs = wording.essay[starts[counted[starts]]], pairs[counted[starts]]
        size, pair_size = _size(once, _MOST_STEM_BUCKETS), _size(pairs, _MOST_PAIR_BUCKETS)
        cells = _distinct(essay * pair_size + _buckets(pairs, pair_size))
        return cls(
            int(essays.sum()),
            len(stems),
            _packed(_buckets(_twice(once), size), size, "<u2"),
            _packed(_buckets(_twice(stems), size), size, "<u2"),
            _packed(cells % pair_size, pair_size, "u1"),
        )


class Comparison:
    """Each word of some essays against the pool, less its own essay: none vouches for itself."""

    def __init__(self, wording: Wording, pool: Pool) -> None:
        self.wording, self.pool = wording, pool
        starts, pairs = wording.phrases(wording.stem, 2)
        pair_users = _counts(pool.pair_users, "u1", pairs)
        # The pairs serve as a Bloom filter: only an essay in the pool finds all of its own there.
        seen = np.bincount(wording.essay[starts], pair_users > 0, len(wording.texts))
        own = (seen >= _PAIRS_OF_A_MEMBER * (wording.lengths - 1))[wording.essay]
        others, stems = np.maximum(pool.essays - own, 1), _twice(wording.stem)
        self.users = np.maximum(_counts(pool.stem_users, "<u2", stems).min(axis=0) - own, 0)
        self.share: Floats = self.users / others
        """Of the other essays, those that use the stem."""
        self.expected: Floats = others * -np.expm1(-wording.frequency * pool.words / pool.essays)
        """How many would, were they on no subject in particular."""
        ratio = np.log((self.users + _PRIOR_COUNT) / (self.expected + _PRIOR_COUNT))
        self.topical: Floats = ratio.clip(-3, 4) * ~wording.neutral
        """The log of how many times more of them use it than would."""
        self.keyness: Floats = self.share * np.maximum(self.topical - 1, 0)
        """It grows with the share of essays that use the stem, so a few cannot vouch for one."""

        uses = np.maximum(_counts(pool.stem_uses, "<u2", stems).min(axis=0) - own * wording.uses, 0)
        words = np.maximum(pool.words - own * wording.lengths[wording.essay], 1)
        by_chance = uses[starts] * uses[starts + 1] / words[starts]
        by_chance = np.minimum(others[starts] * -np.expm1(-by_chance / others[starts]), 255)
        found = np.maximum(pair_users - own[starts], 0)
        self.order = np.zeros(len(wording.essay))
        """The log of how many more essays put the word after its neighbour than chance would."""
        self.order[starts + 1] = np.log((found + _PRIOR_COUNT) / (by_chance + _PRIOR_COUNT)).clip(
            -2, 2
        )


def _twice(stems: Keys) -> Keys:
    """Two buckets for each stem, of which the lower count is believed (a count-min sketch)."""
    return np.stack([stems, (stems * MIXER) >> np.uint64(24)])


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Asked for counts, NumPy sorts, which for these is many times faster than its hashing."""
    return np.unique(values, return_counts=True)[0]


def _size(keys: Keys, most: int) -> int:
    return min(_BUCKETS_PER_KEY * (len(_distinct(keys)) + 500), most)


def _buckets(keys: Keys, size: int) -> Indices:
    return ((((keys * MIXER) >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32)).astype(np.intp)


def _packed(buckets: Indices, size: int, dtype: str) -> bytes:
    counts = np.bincount(buckets.ravel(), minlength=size)
    return bytes(np.minimum(counts, np.iinfo(dtype).max).astype(dtype).tobytes())


def _counts(packed: bytes, dtype: str, keys: Keys) -> Floats:
    table = np.frombuffer(packed, dtype)
    return table[_buckets(keys, len(table))].astype(np.float64)
