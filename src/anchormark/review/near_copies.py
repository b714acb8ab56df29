"""Finds essays that share most of their wording, by MinHash (Broder 1997) and banding."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import is_word
from anchormark.essays.text import Text
from anchormark.files.scratch import Scratch, as_blob
from anchormark.representations.ngrams import lower_case_hashes
from anchormark.representations.tokenised import Tokenised, in_batches
from anchormark.representations.word_hashes import MIXER

LEAST_RESEMBLANCE = 0.4
"""The Jaccard index of two essays' runs of three words. Changing a word in seven leaves this."""
FEWEST_PHRASES = 40
"""Shorter answers to one question are often alike by chance."""
_BANDS, _ROWS = 40, 3
_ESSAYS_PER_BLOCK = 500
_ORDERINGS = np.array([zlib.crc32(b"%d" % n) | 1 for n in range(_BANDS * _ROWS)], np.uint32)

Signatures = NDArray[np.uint16]
Numbers = NDArray[np.int64]
Places = NDArray[np.int32]


@dataclass(frozen=True)
class _Batch:
    """Each band leads to the first essay that had it, and to no other, so work is linear."""

    ids: list[str]
    signatures: Signatures
    bands: Numbers
    """The different ones, in order."""
    first_with: Places
    band_of: Places
    """A row for each essay, of places in `bands`."""

    @classmethod
    def of(cls, ids: list[str], signatures: Signatures) -> "_Batch":
        bands: list[Numbers] = []
        first_with, band_of = [], np.empty((len(ids), _BANDS), np.int32)
        for band in range(_BANDS):  # One at a time, as sorting takes several times their memory.
            keys = np.full(len(ids), band)
            for row in signatures[:, band::_BANDS].T:
                keys = (keys << 16) | row
            keys, first, places = np.unique(keys, return_index=True, return_inverse=True)
            band_of[:, band] = places + sum(map(len, bands))
            bands.append(keys)
            first_with.append(first.astype(np.int32))
        return cls(ids, signatures, np.concatenate(bands), np.concatenate(first_with), band_of)

    def alike(self, leads: Places, others: Signatures) -> Iterator[tuple[int, int, float]]:
        """Each essay with the others that it resembles. `leads` has one, or -1, for each band."""
        for start in range(0, len(self.ids), _ESSAYS_PER_BLOCK):
            led_to = np.sort(leads[self.band_of[start : start + _ESSAYS_PER_BLOCK]])
            own, column = np.nonzero(np.diff(led_to, prepend=-1))
            own, other = start + own, led_to[own, column]
            resemblance = (self.signatures[own] == others[other]).mean(axis=1)
            alike = resemblance >= LEAST_RESEMBLANCE
            yield from zip(*(c[alike].tolist() for c in (own, other, resemblance)), strict=True)


class NearCopies:
    """Keeps a kilobyte for each essay of earlier batches on the disk, and none of its text."""

    def __init__(self) -> None:
        self._earlier = Scratch(
            "essays (number INTEGER PRIMARY KEY, id BLOB, signature BLOB)",
            "bands (band INTEGER PRIMARY KEY, essay INTEGER)",
        )
        self._filed = 0
        self._latest: _Batch | None = None

    def add(self, ids: Sequence[str], texts: Sequence[Text]) -> dict[int, str]:
        """For each cleaned essay that is like another, here or added earlier, the other's id."""
        found = enumerate(in_batches(_signatures)([*texts]))
        if not (signed := [(place, own) for place, own in found if own is not None]):
            return {}
        places, signatures = zip(*signed, strict=True)
        batch = _Batch.of([ids[place] for place in places], np.array(signatures))
        matches = [
            (resemblance, batch.ids[match], row)
            for own, other, resemblance in batch.alike(batch.first_with, batch.signatures)
            if own != other
            for row, match in ((own, other), (other, own))
        ]
        if self._latest:  # Filed only now, so that a single batch never needs the disk.
            self._file(self._latest)
            matches += self._earlier_matches(batch)
        self._latest = batch
        return {places[row]: id for _, id, row in sorted(matches)}

    def _file(self, batch: _Batch) -> None:
        essays = zip(count(self._filed), map(as_blob, batch.ids), map(bytes, batch.signatures))
        self._earlier.insert("essays VALUES (?, ?, ?)", essays)
        bands = zip(batch.bands.tolist(), (self._filed + batch.first_with).tolist(), strict=True)
        self._earlier.insert("bands VALUES (?, ?)", bands)
        self._filed += len(batch.ids)

    def _earlier_matches(self, batch: _Batch) -> list[tuple[float, str, int]]:
        query = "SELECT key, essay FROM json_each(?) CROSS JOIN bands ON band = value"
        if not (shared := self._earlier.select(query, json.dumps(batch.bands.tolist()))):
            return []
        places, numbers = np.transpose(shared)
        leads = np.full(len(batch.bands), -1, np.int32)
        numbers, leads[places] = np.unique(numbers, return_inverse=True)
        query = (
            "SELECT essays.id, signature FROM json_each(?) CROSS JOIN essays ON number = value "
            "ORDER BY number"
        )
        found = self._earlier.select(query, json.dumps(numbers.tolist()))
        ids, signatures = zip(*found, strict=True)
        others = np.frombuffer(b"".join(signatures), np.uint16).reshape(len(ids), -1)
        return [
            (resemblance, ids[other].decode(errors="surrogatepass"), own)
            for own, other, resemblance in batch.alike(leads, others)
        ]


def _signatures(batch: Tokenised) -> Iterator[Signatures | None]:
    """None for an essay that is too short to compare."""
    kept = batch.each(is_word)
    word = lower_case_hashes(batch)[kept]
    essay = batch.essay[kept]
    mixed = ((word[:-2] * MIXER + word[1:-1]) * MIXER + word[2:]) * MIXER
    within = essay[:-2] == essay[2:]
    phrases, essay = (mixed >> np.uint64(32)).astype(np.uint32)[within], essay[2:][within]
    counts = np.bincount(essay, minlength=len(batch.texts))
    rows = np.flatnonzero(counts >= FEWEST_PHRASES)
    phrases, starts = phrases[counts[essay] >= FEWEST_PHRASES], counts[rows].cumsum() - counts[rows]
    least = [np.minimum.reduceat(phrases * ordering, starts) for ordering in _ORDERINGS]
    signed = dict(zip(rows.tolist(), np.array(least).T.astype(np.uint16), strict=True))
    return map(signed.get, range(len(batch.texts)))
