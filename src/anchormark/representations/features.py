"""Essays as surface measurements, n-grams and encoder vectors, following a recorded recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from anchormark.representations.encoder import essay_vectors
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.ngrams import letter_trigrams, ngram_presence
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised

_ESSAYS_PER_BATCH = 1000


@dataclass(frozen=True)
class Recipe:
    language: str
    surface: tuple[str, ...]
    encoder: EncoderSpec | None
    trigrams: bool = False


@dataclass(frozen=True)
class Features:
    surface: NDArray[np.float64]
    ngrams: csr_array
    vectors: NDArray[np.float16]
    trigrams: csr_array
    """This and `vectors` have no columns if the recipe leaves them out."""

    def __len__(self) -> int:
        return len(self.surface)

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> "Features":
        return Features(
            self.surface[rows], self.ngrams[rows], self.vectors[rows], self.trigrams[rows]
        )


def represent(texts: Sequence[str], recipe: Recipe, device: str = "cpu") -> Features:
    surface, ngrams, trigrams = [], [], []
    for start in range(0, len(texts), _ESSAYS_PER_BATCH):
        batch = Tokenised.of(texts[start : start + _ESSAYS_PER_BATCH])
        measured = surface_features(batch, recipe.language)
        surface.append(np.column_stack([measured[name] for name in recipe.surface]))
        ngrams.append(ngram_presence(batch))
        none = csr_array((len(batch.texts), 0), dtype=np.float32)
        trigrams.append(letter_trigrams(batch) if recipe.trigrams else none)
    vectors = np.empty((len(texts), 0), np.float16)
    if recipe.encoder:
        vectors = essay_vectors(texts, recipe.encoder, device)
    return Features(
        np.concatenate(surface), vstack(ngrams, "csr"), vectors, vstack(trigrams, "csr")
    )
