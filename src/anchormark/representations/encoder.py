"""What one pass of a pretrained encoder makes of each essay, through the cache."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Text, read_once
from anchormark.progress import track
from anchormark.representations import cache
from anchormark.representations.detector import KINDS, detector
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.token_states import Piece, TokenStates, read_through

Vectors = NDArray[np.float16]
Essay = TypeVar("Essay")
_ENTRIES_PER_SAVE = 64
_ENTRY_VERSION = 2
"""Part of each cache key: raise it if a runtime's arithmetic or an entry's layout changes."""


@dataclass(frozen=True)
class Encoded:
    vector: Vectors
    """The mean state of the whole essay."""
    sentences: Vectors
    """The mean state of each of `Text.sentences`, read in its context."""
    errors: NDArray[np.float16]
    """For each of `Text.tokens`, the probability of each of the detector's kinds, if it has one."""


def encode(texts: Sequence[Text], spec: EncoderSpec, device: str = "cpu") -> list[Encoded]:
    """Each essay is read once, however often it is asked for."""

    def pieces(text: Text) -> list[Piece]:
        return [(text, [start for start, _ in text.sentences] if spec.whole_sentences else [])]

    def entry(text: Text, read: list[TokenStates]) -> Vectors:
        [states] = read
        parts = [states.mean, states.pooled(text.sentences)]
        if spec.detector:
            parts.insert(0, detector(spec.detector).probabilities(text, states))
        return np.concatenate(parts, axis=None, dtype=np.float16)

    def unpacked(text: Text, values: Vectors) -> Encoded:
        tokens, kinds = len(text.tokens), len(KINDS) if spec.detector else 0
        errors, vectors = np.split(values, [tokens * kinds])
        rows = vectors.reshape(1 + len(text.sentences), -1)
        return Encoded(rows[0], rows[1:], errors.reshape(tokens, kinds))

    def read_all(unread: list[Text]) -> list[Encoded]:
        names = [json.dumps({text: [len(text.tokens), text.sentences]}) for text in unread]
        return list(map(unpacked, unread, _cached(unread, names, pieces, entry, spec, device)))

    return read_once(texts, (spec, device), read_all)


def piece_vectors(
    essays: Sequence[Sequence[str]], spec: EncoderSpec, device: str = "cpu"
) -> list[Vectors]:
    """For each essay, given as pieces such as sentences, the mean state of each, read by itself."""
    entries = _cached(
        essays,
        [json.dumps(list(pieces)) for pieces in essays],
        lambda pieces: [(piece, ()) for piece in pieces],
        lambda _, read: np.array([piece.mean for piece in read], np.float16),
        spec,
        device,
    )
    return [entry.reshape(len(pieces), -1) for pieces, entry in zip(essays, entries, strict=True)]


def _cached(
    essays: Sequence[Essay],
    names: Sequence[str],
    pieces_of: Callable[[Essay], list[Piece]],
    entry_of: Callable[[Essay, list[TokenStates]], Vectors],
    spec: EncoderSpec,
    device: str,
) -> list[Vectors]:
    """Each essay's entry, flat. Essays that share a name share an entry."""
    recipe = repr((_ENTRY_VERSION, device.partition(":")[0], spec))
    keys = [cache.key_of(recipe, name) for name in names]
    found = cache.fetch(keys)
    if missing := {key: essay for key, essay in zip(keys, essays, strict=True) if key not in found}:
        unsaved: dict[bytes, bytes] = {}
        try:
            with closing(read_through(missing.values(), pieces_of, entry_of, spec, device)) as read:
                for key, entry in zip(missing, track(read, "Reading", len(missing)), strict=True):
                    found[key] = unsaved[key] = entry.tobytes()
                    if len(unsaved) >= _ENTRIES_PER_SAVE:
                        cache.store(unsaved)
                        unsaved = {}
        finally:
            cache.store(unsaved)
    return [np.frombuffer(found[key], np.float16) for key in keys]
