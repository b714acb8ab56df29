"""Which stems and pairs of stems a prompt's essays use, as counts in hashed buckets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.representations.word_hashes import MIXER
from anchormark.screening.wording import Indices, Keys, Mask, Wording

_BUCKETS_PER_KEY = 24
_MOST_STEM_BUCKETS, _MOST_PAIR_BUCKETS = 2**17, 2**20
_MOST_PAIR_USERS = 255
_COUNT = np.dtype("<u2")
_PAIRS_OF_A_MEMBER = 0.95
# Chosen on development data.
_PRIOR_SEEN, _PRIOR_EXPECTED, _PRIOR_WORDS, _PRIOR_PAIRS = 0.3, 0.4, 2000, 0.5
_RAREST = 3e-6
_A_FEW, _UNCOMMENDED = 2, 0.6


@dataclass(frozen=True)
class Pool:
    essays: int
    words: int
    stem_users: bytes
    stem_uses: bytes
    pair_users: bytes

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
        terms = essays[wording.term_essay]
        size = _table_size(wording.term_key[terms], _MOST_STEM_BUCKETS)
        stems = _buckets(_twice(wording.term_key[terms]), size).ravel()
        starts, pairs = wording.pairs
        essay = wording.essay[starts]
        essay, pairs = essay[essays[essay]], pairs[essays[essay]]
        pair_size = _table_size(pairs, _MOST_PAIR_BUCKETS)
        cells = _distinct(essay * pair_size + _buckets(pairs, pair_size))
        return cls(
            int(essays.sum()),
            int(wording.lengths[essays].sum()),
            _packed(np.bincount(stems, minlength=size), _COUNT),
            _packed(np.bincount(stems, np.tile(wording.term_uses[terms], 2), size), _COUNT),
            _packed(np.bincount(cells % pair_size, minlength=pair_size), np.dtype(np.uint8)),
        )


class Comparison:
    """Essays against the pool, less themselves: no essay vouches for its own words.

    `order` has an entry for each word, and the other arrays for each term.
    """

    def __init__(self, wording: Wording, pool: Pool) -> None:
        self.wording, self.essays = wording, pool.essays
        starts, pairs = wording.pairs
        essay = wording.essay[starts]
        pair_users = _counts(pool.pair_users, np.dtype(np.uint8), pairs)
        # The pairs serve as a Bloom filter: only an essay in the pool finds all of its own there.
        seen = np.bincount(essay, pair_users > 0, len(wording.texts))
        member = seen >= _PAIRS_OF_A_MEMBER * (wording.lengths - 1)
        own = member[wording.term_essay]
        stems = _twice(wording.term_key)
        others = np.maximum(pool.essays - own, 1)
        self.users = np.maximum(_counts(pool.stem_users, _COUNT, stems).min(axis=0) - own, 0)
        self.share: Floats = self.users / others
        uses = _counts(pool.stem_uses, _COUNT, stems).min(axis=0) - own * wording.term_uses
        uses = np.maximum(uses, 0)
        words = np.maximum(pool.words - member * wording.lengths, 1)

        general = np.maximum(wording.term_frequency, 1e-7)
        self.expected_users: Floats = others * -np.expm1(-general * pool.words / pool.essays)
        """Were the essays on no topic in particular."""
        expected = self.expected_users + _PRIOR_EXPECTED
        # A few essays may have pasted the same text, so their word alone commends no stem.
        beyond_a_few = np.maximum(self.users - min(_A_FEW, pool.essays / 15), 0) + _PRIOR_SEEN
        believed = np.clip(_UNCOMMENDED * expected, beyond_a_few, self.users + _PRIOR_SEEN)
        ratio = np.log(believed / expected).clip(-3, 4)
        # A misspelling is no sign of another topic.
        unlisted = wording.term_frequency == 0
        ratio = np.where(unlisted, np.maximum(ratio, 0), ratio)
        self.topical: Floats = np.where(wording.term_neutral, 0, ratio)
        """The log of how many more essays here use the stem than texts at large would."""
        self.keyness: Floats = self.share * np.maximum(self.topical - 1, 0)
        """It grows with the share of essays that use the stem, so a few cannot vouch for one."""
        counted = uses * (self.users > 1) + _PRIOR_WORDS * general
        self.rate: Floats = counted / (words[wording.term_essay] + _PRIOR_WORDS) + _RAREST
        """The stem's share of the words here."""

        first, second = wording.term[starts], wording.term[starts + 1]
        by_chance = uses[first] * uses[second] / words[essay]
        by_chance = others[first] * -np.expm1(-by_chance / others[first])
        found = np.maximum(pair_users - member[essay], 0) + _PRIOR_PAIRS
        self.order = np.zeros(len(wording.essay))
        """The log of how many more essays put the word after its neighbour than chance would."""
        self.order[starts + 1] = np.log(
            found / (np.minimum(by_chance, _MOST_PAIR_USERS) + _PRIOR_PAIRS)
        ).clip(-2, 2)


def _twice(stems: Keys) -> Keys:
    """Two buckets for each stem, of which the lower count is believed (a count-min sketch).

    With one, a rare word would now and then pass for one that every essay uses.
    """
    return np.stack([stems, (stems * MIXER) >> np.uint64(24)])


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Asked for counts, NumPy sorts, which for these is many times faster than its hashing."""
    return np.unique(values, return_counts=True)[0]


def _table_size(keys: Keys, most: int) -> int:
    return min(_BUCKETS_PER_KEY * (len(_distinct(keys)) + 500), most)


def _buckets(keys: Keys, size: int) -> Indices:
    return ((((keys * MIXER) >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32)).astype(np.intp)


def _packed(counts: NDArray[Any], dtype: np.dtype[Any]) -> bytes:
    return bytes(np.minimum(counts, np.iinfo(dtype).max).astype(dtype).tobytes())


def _counts(packed: bytes, dtype: np.dtype[Any], keys: Keys) -> Floats:
    table = np.frombuffer(packed, dtype)
    return table[_buckets(keys, len(table))].astype(np.float64)
