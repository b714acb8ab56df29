"""A network small enough to ship, which reads English where no encoder is run.

`benchmarks/rebuild_detector` trains it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Text
from anchormark.representations.cores import on_every_core
from anchormark.representations.detector import shipped
from anchormark.representations.lexicon import lexicon
from anchormark.representations.ngrams import counted
from anchormark.representations.onnx_session import open_session
from anchormark.representations.tokenised import Tokenised, in_batches
from anchormark.representations.word_hashes import Hashes, hashes_of, places_in

ENDINGS = 1024
SHAPES = 5 * 2 * 8
"""Cases, by whether it seems misspelt, by bands of frequency."""
GAP = -1
"""In place of a row, it parts two essays: the network takes it for the edge of the text."""
_GAP_WIDTH, _TOKENS_PER_CALL = 2, 2000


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


def skim(texts: Sequence[Text], reader: str) -> Iterator[Skimmed]:
    return in_batches(_reader(reader))([*texts])


@cache
def _reader(name: str) -> Callable[[Tokenised], Iterable[Skimmed]]:
    session = open_session(graph := shipped(name))
    with np.load(graph.with_suffix(".npz")) as tables:
        known, vectors = tables["known"], tables["vectors"]

    def errors_in(words: NDArray[np.int64]) -> NDArray[np.float16]:
        return np.asarray(session.run(None, {"words": words[None]})[0][0])

    def read(batch: Tokenised) -> Iterable[Skimmed]:
        facts = batch.facts(read, partial(looked_up, known=known))
        # Each call takes several essays, so that its thread seldom waits for the interpreter.
        bounds = batch.essay.searchsorted(range(len(batch.texts) + 1))
        sizes, bounds = np.diff(bounds), bounds + _GAP_WIDTH * np.arange(len(bounds))
        words = np.full((bounds[-1], 2), GAP)
        words[np.arange(len(batch.token)) + _GAP_WIDTH * batch.essay] = facts[batch.token]
        cuts = bounds[1:-1][np.diff(bounds[:-1] // _TOKENS_PER_CALL) > 0]
        errors = np.concatenate([*on_every_core(errors_in, np.split(words, cuts))])
        own = (errors[start : start + size] for start, size in zip(bounds, sizes, strict=False))
        return map(Skimmed, mean_vectors(batch, facts[batch.used, 0]), own)

    def mean_vectors(batch: Tokenised, rows: NDArray[np.int64]) -> NDArray[np.float16]:
        rows, places = np.unique(rows, return_inverse=True)
        holds = counted(batch.essay, batch.renumbered(places), (len(batch.texts), len(rows))).sign()
        different = np.maximum(holds.sum(axis=1), 1)[:, None]
        return np.asarray(holds @ vectors[rows].astype(np.float32) / different, np.float16)

    return read
