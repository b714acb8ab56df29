"""Which words, pairs of words and runs of letters an essay holds, hashed so that none is stored."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from anchormark.representations.tokenised import Tokenised
from anchormark.representations.word_hashes import MIXER, hashes_of

BITS = 18


def ngram_presence(batch: Tokenised) -> csr_array:
    """One row an essay, with a 1 in the bucket of each lower-cased token and token pair."""
    single = hashes_of(map(str.lower, batch.vocabulary)).astype(np.uint64)[batch.token]
    paired = batch.essay[1:] == batch.essay[:-1]
    pairs = ((single[:-1] << np.uint64(32)) | single[1:])[paired]
    buckets = (np.concatenate([single, pairs]) * MIXER) >> np.uint64(64 - BITS)
    essays = np.concatenate([batch.essay, batch.essay[1:][paired]])
    cells = np.sort((essays << BITS) | buckets.astype(np.int64))
    cells = cells[np.diff(cells, prepend=-1) > 0]
    starts = np.searchsorted(cells >> BITS, np.arange(len(batch.texts) + 1))
    columns = (cells & (2**BITS - 1)).astype(np.int32)
    return csr_array(
        (np.ones(len(cells), np.float32), columns, starts.astype(np.int32)),
        shape=(len(batch.texts), 2**BITS),
    )


def letter_trigrams(batch: Tokenised) -> csr_array:
    """One row of unit length an essay, from 1 + the log of each three-letter run's count."""
    padded = [f" {token.lower()} " for token in batch.vocabulary]
    tokens = [number for number, token in enumerate(padded) for _ in token[2:]]
    runs = (token[at : at + 3] for token in padded for at in range(len(token) - 2))
    buckets = hashes_of(runs) % 2**BITS
    uses = _counted(batch.essay, batch.token, (len(batch.texts), len(padded)))
    counts = uses @ _counted(tokens, buckets, (len(padded), 2**BITS))
    counts.sort_indices()  # So that sums do not depend on the batch.
    counts.data = 1 + np.log(counts.data)
    counts.data /= np.sqrt(counts.power(2).sum(axis=1)).repeat(np.diff(counts.indptr))
    return counts


def _counted(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    places = np.array([rows, columns], np.int32)
    return csr_array((np.ones(places.shape[1], np.float32), places), shape=shape)
