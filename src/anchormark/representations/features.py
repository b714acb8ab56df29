"""Essays as surface measurements, n-grams and encoder vectors, following a recorded recipe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from anchormark.arrays import Floats
from anchormark.essays.text import Text, read_once
from anchormark.representations.encoder import Encoded, encode
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.ngrams import letter_trigrams, ngram_presence
from anchormark.representations.scheme import Scheme, read_against
from anchormark.representations.small_reader import Skimmed, skim
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised, batches, in_batches

_USUAL_RATE, _USUAL_TOKENS = 0.01, 10
_SUSPICION_POWER = 0.7
"""Below 1, as slight doubts about many words tell of clumsy phrasing."""
_Summary = tuple[NDArray[np.float16], Floats]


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
    """In logs, a token's mean suspicion, then its mean chance of each of the `KINDS` of error.

    This, `vectors` and `trigrams` have no columns if the recipe leaves them out.
    """
    coverage: NDArray[np.float64]
    """How many of the mark scheme's points are made: one column, or none without a scheme."""

    def __len__(self) -> int:
        return len(self.surface)

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> "Features":
        return Features(*(part[rows] for part in vars(self).values()))


def represent(texts: Sequence[Text], recipe: Recipe, device: str = "cpu") -> Features:
    """Each essay is measured and read once. Its n-grams are large, and quick to count again."""
    surface = measured(texts, recipe.language, recipe.surface)
    vectors, errors = np.empty((len(texts), 0), np.float16), np.empty((len(texts), 0))
    encoded: Sequence[_Summary] = ()
    skimmed: Sequence[_Summary] = ()
    if spec := recipe.encoder:
        encoded = read_once(texts, (spec, device), lambda own: _summed(encode(own, spec, device)))
    if recipe.reader:
        skimmed = read_once(texts, recipe.reader, lambda own: _summed(skim(own, recipe.reader)))
    if read := encoded or skimmed:
        vectors = np.array([vector for vector, _ in read])
    if read := skimmed or encoded:
        errors = np.array([rates for _, rates in read])
    trigrams = csr_array((len(texts), 0), dtype=np.float32)
    if recipe.trigrams:
        trigrams = _sparse(texts, letter_trigrams)
    coverage = np.empty((len(texts), 0))
    if recipe.scheme:
        coverage = np.array([[own.coverage] for own in read_against(texts, recipe.scheme, device)])
    ngrams = _sparse(texts, ngram_presence)
    return Features(surface, ngrams, vectors, trigrams, errors, coverage)


def measured(texts: Sequence[Text], language: str, names: tuple[str, ...]) -> Floats:
    """A row for each text, and a column for each named surface measurement."""

    def rows(batch: Tokenised) -> Floats:
        columns = surface_features(batch, language)
        return np.column_stack([columns[name] for name in names])

    return np.array(read_once(texts, (language, names), in_batches(rows)))


def _summed(read: Iterable[Encoded | Skimmed]) -> Iterator[_Summary]:
    return ((e.vector, _log_rates(e.errors) if e.errors.shape[1] else np.empty(0)) for e in read)


def _log_rates(probabilities: NDArray[np.float16]) -> Floats:
    """Drawn towards a usual rate, as a few words prove little."""
    chances = probabilities.astype(np.float64)
    usual = _USUAL_RATE * _USUAL_TOKENS
    suspicion = np.sum(chances.sum(axis=1) ** _SUSPICION_POWER) + usual * chances.shape[1]
    rates: Floats = np.append(suspicion, chances.sum(axis=0) + usual) / (
        len(chances) + _USUAL_TOKENS
    )
    return np.log(rates)


def _sparse(texts: Sequence[Text], count: Callable[[Tokenised], csr_array]) -> csr_array:
    return vstack([count(Tokenised.of(batch)) for batch in batches(texts)], "csr")
