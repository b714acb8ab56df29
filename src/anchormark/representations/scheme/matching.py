"""How nearly each sentence matches each point: by each of the point's words, at its nearest.

That is BERTScore's recall (Zhang et al. 2020), on an encoder's states or on words' letters.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.segmenting import words
from anchormark.essays.text import Text
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.lexicon import lexicon
from anchormark.representations.token_states import TokenStates, read_through, token_states

Vectors = NDArray[np.float32]
Matches = NDArray[np.float32]
"""From 0 to 1, with a row for each sentence and a column for each point."""
_BUCKETS = 1024
_SHARE_OF_THE_GIST = 0.2


def by_meaning(
    texts: Sequence[Text], points: Sequence[Text], spec: EncoderSpec, device: str
) -> Iterator[Matches]:
    (sought,) = token_states([points], spec, device)
    tokens = [_unit(each.states) for each in sought]
    weights = [np.ones(len(each), np.float32) for each in tokens]
    gists = _unit(np.array([each.mean for each in sought]))

    def matches(_: Text, sentences: list[TokenStates]) -> Matches:
        recall = _recall([_unit(each.states) for each in sentences], tokens, weights)
        gist = _unit(np.array([each.mean for each in sentences])) @ gists.T
        return np.asarray(recall + _SHARE_OF_THE_GIST * (gist - recall), np.float32)

    return read_through(
        texts, lambda text: [(text[a:b], ()) for a, b in text.sentences], matches, spec, device
    )


def by_wording(texts: Sequence[Text], points: Sequence[Text]) -> Iterator[Matches]:
    """Words that share most of their letters match, so a misspelling or an ending costs little."""
    sought = [words(point.lower()) for point in points]
    tokens = [np.array([*map(_letters, point)]) for point in sought]
    weights = [_weights(point, sought, points[0].language) for point in sought]
    for text in texts:
        sentences = (words(text[start:end].lower()) for start, end in text.sentences)
        vectors = [np.array([*map(_letters, each)]).reshape(-1, _BUCKETS) for each in sentences]
        yield _recall(vectors, tokens, weights)


def _recall(sentences: list[Vectors], points: list[Vectors], weights: list[Vectors]) -> Matches:
    sought = np.concatenate(points).T
    own = np.array([(each @ sought).max(axis=0, initial=0) for each in sentences])
    shares = np.concatenate([each / each.sum() for each in weights])
    starts = np.cumsum([0, *map(len, points[:-1])])
    return np.add.reduceat(own * shares, starts, axis=1).astype(np.float32)


def _weights(point: list[str], points: list[list[str]], language: str) -> Vectors:
    """A word counts for less if it is common in the language, or other points have it too."""
    frequencies = np.nan_to_num([lexicon(language).look_up(word)[0] for word in point])
    users = [sum(word in each for each in points) for word in point]
    return np.asarray(np.clip(6.8 - frequencies, 0.1, 2) / np.sqrt(users), np.float32)


@lru_cache(5000)
def _letters(word: str) -> Vectors:
    """Its hashed trigrams. The later ones count for less, as endings vary most."""
    vector, padded = np.zeros(_BUCKETS, np.float32), f"<<{word}>"
    for at in range(len(padded) - 2):
        vector[zlib.crc32(padded[at : at + 3].encode()) % _BUCKETS] += 1 / (1 + 0.12 * at)
    return _unit(vector)


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
