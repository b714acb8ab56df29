"""Which words, pairs of words and runs of letters an essay holds, hashed so that none is stored."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from anchormark.representations.tokenised import Tokenised
from anchormark.representations.word_hashes import MIXER, hashes_of

BITS = 18


def lower_case_hashes(batch: Tokenised) -> NDArray[np.uint64]:
    hashes = batch.facts(lower_case_hashes, lambda new: hashes_of(map(str.lower, new)))
    return hashes[batch.token].astype(np.uint64)


def ngram_presence(batch: Tokenised) -> csr_array:
    """One row an essay, with a 1 in the bucket of each lower-cased token and token pair."""
    single = lower_case_hashes(batch)
    paired = batch.essay[1:] == batch.essay[:-1]
    pairs = ((single[:-1] << np.uint64(32)) | single[1:])[paired]
    buckets = (np.concatenate([single, pairs]) * MIXER) >> np.uint64(64 - BITS)
    essays = np.concatenate([batch.essay, batch.essay[1:][paired]])
    narrow = np.min_scalar_type((len(batch.texts) + 1) << BITS)  # Which halves the time to sort.
    cells = np.sort((essays.astype(narrow) << BITS) | buckets.astype(narrow))
    cells = np.append(cells[:1], cells[1:][cells[1:] > cells[:-1]])
    starts = np.searchsorted(cells, np.arange(len(batch.texts) + 1, dtype=narrow) << BITS)
    columns = (cells & (2**BITS - 1)).astype(np.int32)
    return csr_array(
        (np.ones(len(cells), np.float32), columns, starts.astype(np.int32)),
        shape=(len(batch.texts), 2**BITS),
    )


def letter_trigrams(batch: Tokenised) -> csr_array:
    """One row of unit length an essay, from 1 + the log of each three-letter run's count."""
    padded = [f" {batch.vocabulary.tokens[number].lower()} " for number in batch.used.tolist()]
    tokens = [number for number, token in enumerate(padded) for _ in token[2:]]
    runs = (token[at : at + 3] for token in padded for at in range(len(token) - 2))
    buckets = hashes_of(runs) % 2**BITS
    places = batch.renumbered(np.arange(len(padded)))
    uses = counted(batch.essay, places, (len(batch.texts), len(padded)))
    counts = uses @ counted(tokens, buckets, (len(padded), 2**BITS))
    counts.sort_indices()  # So that sums do not depend on the batch.
    counts.data = 1 + np.log(counts.data)
    counts.data /= np.sqrt(counts.power(2).sum(axis=1)).repeat(np.diff(counts.indptr))
    return counts


def counted(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    places = np.array([rows, columns], np.int32)
    return csr_array((np.ones(places.shape[1], np.float32), places), shape=shape)
