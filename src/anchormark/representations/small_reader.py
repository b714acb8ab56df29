"""A network small enough to ship, which reads English where no encoder is run.

`benchmarks/rebuild_detector` trains it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Text, read_once
from anchormark.representations.cores import on_every_core
from anchormark.representations.detector import KINDS, shipped
from anchormark.representations.lexicon import lexicon
from anchormark.representations.onnx_session import open_session
from anchormark.representations.tokenised import Tokenised, in_batches
from anchormark.representations.word_hashes import Hashes, hashes_of, places_in

ENDINGS = 1024
SHAPES = 5 * 2 * 8
"""Cases, by whether it seems misspelt, by bands of frequency."""
_ESSAYS_PER_TASK = 32


def small_reader_for(language: str) -> str:
    return "english-small-1" if language == "en" else ""


def looked_up(tokens: Sequence[str], known: Hashes) -> NDArray[np.int64]:
    """For each token, its row in the table of words, or else its ending's, and its shape."""
    words = [
        "@" if token[0] == "@" else "0" if token.isdigit() else token.lower() for token in tokens
    ]
    rows = places_in(known, hashes_of(words))
    rows += (rows == len(known)) * (hashes_of(word[-3:] for word in words) % ENDINGS)
    zipf, misspelt = np.array(list(map(lexicon("en").look_up, tokens)), float).reshape(-1, 2).T
    case = np.array([token[0].isupper() + 2 * token[1:2].isupper() for token in tokens], int)
    case[np.isnan(zipf)] = 4
    shapes = case * 16 + misspelt * 8 + np.ceil(np.nan_to_num(zipf)).clip(max=7)
    return np.column_stack([rows, shapes]).astype(np.int64)


@dataclass(frozen=True)
class Skimmed:
    vector: NDArray[np.float16]
    """The mean of the encoder's vectors of its different words, which are shipped cut down."""
    errors: NDArray[np.float16]
    """A row for each of `Text.tokens`, and a column for each of `KINDS`."""


def skim(texts: Sequence[Text], reader: str) -> list[Skimmed]:
    return read_once(texts, reader, in_batches(_reader(reader)))


@cache
def _reader(name: str) -> Callable[[Tokenised], Iterable[Skimmed]]:
    session = open_session(graph := shipped(name))
    with np.load(graph.with_suffix(".npz")) as tables:
        known, vectors = tables["known"], tables["vectors"]

    def read_one(words: NDArray[np.int64]) -> Skimmed:
        errors = session.run(None, {"words": words[None]})[0][0] if len(words) else []
        rows = np.unique(words[:, 0])
        mean = vectors[rows].sum(axis=0, dtype=np.float32) / max(len(rows), 1)
        return Skimmed(
            mean.astype(np.float16), np.array(errors, np.float16).reshape(-1, len(KINDS))
        )

    def read(batch: Tokenised) -> Iterable[Skimmed]:
        words = looked_up(batch.vocabulary, known)[batch.token]
        essays = np.split(words, batch.essay.searchsorted(range(1, len(batch.texts))))
        chunks = (
            essays[at : at + _ESSAYS_PER_TASK] for at in range(0, len(essays), _ESSAYS_PER_TASK)
        )
        return chain.from_iterable(on_every_core(lambda chunk: list(map(read_one, chunk)), chunks))

    return read
