"""Words as numbers, so that a model can know a vocabulary without holding its words."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
MIXER = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by it spreads a key over the high bits (Fibonacci hashing)."""


def hashes_of(terms: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(term.encode()) for term in terms], dtype=np.uint32)


def commonest(essays: Sequence[Hashes], count: int) -> Hashes:
    """The most frequent terms, sorted by hash. One that only a single essay uses never counts."""
    nothing = np.empty(0, np.uint32)
    terms, uses = np.unique(np.concatenate([nothing, *essays]), return_counts=True)
    _, users = np.unique(np.concatenate([nothing, *map(np.unique, essays)]), return_counts=True)
    terms, uses = terms[users > 1], uses[users > 1]
    return np.sort(terms[np.argsort(-uses, kind="stable")[:count]])


def places_in(vocabulary: Hashes, terms: Hashes) -> NDArray[np.intp]:
    """Each term's index in a sorted vocabulary, or the vocabulary's length if it is not there."""
    places = np.searchsorted(vocabulary, terms)
    found = np.searchsorted(vocabulary, terms, side="right") > places
    return np.where(found, places, len(vocabulary))
