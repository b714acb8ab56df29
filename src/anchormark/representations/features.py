"""Essays as surface measurements, n-grams and encoder vectors, following a recorded recipe."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.arrays import Floats
from anchormark.essays.text import Text, read_once
from anchormark.representations.encoder import Encoded, encode
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.ngrams import BITS, letter_trigrams, ngram_presence
from anchormark.representations.scheme import Scheme, read_against
from anchormark.representations.small_reader import Skimmed, skim
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised, in_batches

_USUAL_RATE, _USUAL_TOKENS = 0.01, 10


@dataclass(frozen=True)
class Recipe:
    language: str
    surface: tuple[str, ...]
    encoder: EncoderSpec | None
    trigrams: bool = False
    scheme: Scheme | None = None
    reader: str = ""
    """The small reader, which stands in for an encoder or for one's missing detector."""


@dataclass(frozen=True)
class Features:
    surface: NDArray[np.float64]
    ngrams: csr_array
    vectors: NDArray[np.float16]
    trigrams: csr_array
    errors: NDArray[np.float64]
    """The log of the expected errors a token: of any kind, then of each of the detector's `KINDS`.

    This, `vectors` and `trigrams` have no columns if the recipe leaves them out.
    """
    coverage: NDArray[np.float64]
    """How many of the mark scheme's points are made: one column, or none without a scheme."""

    def __len__(self) -> int:
        return len(self.surface)

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> "Features":
        return Features(*(part[rows] for part in vars(self).values()))


def represent(texts: Sequence[Text], recipe: Recipe, device: str = "cpu") -> Features:
    """Each part of an essay is worked out once, however often it is asked for."""
    surface = read_once(
        texts, (recipe.language, recipe.surface), in_batches(partial(_measured, recipe))
    )
    vectors, errors = np.empty((len(texts), 0), np.float16), np.empty((len(texts), 0))
    encoded: Sequence[Encoded] = encode(texts, recipe.encoder, device) if recipe.encoder else ()
    skimmed: Sequence[Skimmed] = skim(texts, recipe.reader) if recipe.reader else ()
    if read := encoded or skimmed:
        vectors = np.array([essay.vector for essay in read])
    if (read := skimmed or encoded) and read[0].errors.shape[1]:
        errors = np.array([_log_rates(essay.errors) for essay in read])
    trigrams = csr_array((len(texts), 0), dtype=np.float32)
    if recipe.trigrams:
        trigrams = _sparse(texts, letter_trigrams)
    coverage = np.empty((len(texts), 0))
    if recipe.scheme:
        coverage = np.array([[own.coverage] for own in read_against(texts, recipe.scheme, device)])
    ngrams = _sparse(texts, ngram_presence)
    return Features(np.array(surface), ngrams, vectors, trigrams, errors, coverage)


def _log_rates(probabilities: NDArray[np.float16]) -> Floats:
    """Drawn towards a usual rate, as a few words prove little."""
    expected = probabilities.sum(axis=0, dtype=np.float64) + _USUAL_RATE * _USUAL_TOKENS
    rates: Floats = np.append(expected.sum(), expected) / (len(probabilities) + _USUAL_TOKENS)
    return np.log(rates)


def _measured(recipe: Recipe, batch: Tokenised) -> Floats:
    measured = surface_features(batch, recipe.language)
    return np.column_stack([measured[name] for name in recipe.surface])


def _sparse(texts: Sequence[Text], count: Callable[[Tokenised], csr_array]) -> csr_array:
    def rows(batch: Tokenised) -> Iterator[tuple[NDArray[np.float32], NDArray[np.int32]]]:
        counted = count(batch)
        return ((counted.data[a:b], counted.indices[a:b]) for a, b in pairwise(counted.indptr))

    values, buckets = zip(*read_once(texts, count, in_batches(rows)), strict=True)
    starts = np.cumsum([0, *map(len, buckets)], dtype=np.int32)
    return csr_array(
        (np.concatenate(values), np.concatenate(buckets), starts), shape=(len(texts), 2**BITS)
    )
