"""Which words and pairs of words an essay holds, hashed so that no n-gram is ever stored."""

import zlib

import numpy as np
from scipy.sparse import csr_array

from anchormark.representations.tokenised import Tokenised

BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def ngram_presence(batch: Tokenised) -> csr_array:
    """One row an essay, with a 1 in the bucket of each lower-cased token and token pair."""
    single = batch.each(lambda token: zlib.crc32(token.lower().encode()), np.uint64)
    paired = batch.essay[1:] == batch.essay[:-1]
    pairs = ((single[:-1] << np.uint64(32)) | single[1:])[paired]
    buckets = (np.concatenate([single, pairs]) * _MIXER) >> np.uint64(64 - BITS)
    essays = np.concatenate([batch.essay, batch.essay[1:][paired]])
    cells = np.sort((essays << BITS) | buckets.astype(np.int64))
    cells = cells[np.diff(cells, prepend=-1) > 0]
    starts = np.searchsorted(cells >> BITS, np.arange(len(batch.texts) + 1))
    columns = (cells & (2**BITS - 1)).astype(np.int32)
    return csr_array(
        (np.ones(len(cells), np.float32), columns, starts.astype(np.int32)),
        shape=(len(batch.texts), 2**BITS),
    )
