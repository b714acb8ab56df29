"""What one pass of a pretrained encoder makes of each essay, through the cache."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from anchormark.essays.text import Text
from anchormark.progress import track
from anchormark.representations import cache
from anchormark.representations.detector import KINDS, detector
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.token_states import Piece, TokenStates, read_through

Vectors = NDArray[np.float16]
Essay = TypeVar("Essay")
Unpacked = TypeVar("Unpacked")
_ENTRIES_AT_ONCE = 64
_ENTRY_VERSION = 3
"""Part of each cache key: raise it if a runtime's arithmetic or an entry's layout changes."""


@dataclass(frozen=True)
class Encoded:
    vector: Vectors
    """The mean state of the whole essay."""
    errors: NDArray[np.float16]
    """For each of `Text.tokens`, the probability of each of the detector's kinds, if it has one."""


def encode(texts: Sequence[Text], spec: EncoderSpec, device: str = "cpu") -> list[Encoded]:
    def pieces(text: Text) -> list[Piece]:
        sentences = text.sentences_by_wording if spec.whole_sentences else []
        return [(text, [start for start, _ in sentences])]

    def entry(text: Text, read: list[TokenStates]) -> Vectors:
        [states] = read
        parts = [states.mean]
        if spec.detector:
            parts.insert(0, detector(spec.detector).probabilities(text, states))
        return np.concatenate(parts, axis=None, dtype=np.float16)

    def unpacked(text: Text, values: Vectors) -> Encoded:
        tokens, kinds = len(text.tokens), len(KINDS) if spec.detector else 0
        errors, mean = np.split(values, [tokens * kinds])
        return Encoded(mean.copy(), errors.reshape(tokens, kinds))

    names = (json.dumps({text: [len(text.tokens), text.sentences_by_wording]}) for text in texts)
    return _cached(texts, names, pieces, entry, unpacked, spec, device)


def piece_vectors(
    essays: Sequence[Sequence[str]], spec: EncoderSpec, device: str = "cpu"
) -> list[Vectors]:
    """For each essay, given as pieces such as sentences, the mean state of each, read by itself."""
    return _cached(
        essays,
        [json.dumps(list(pieces)) for pieces in essays],
        lambda pieces: [(piece, ()) for piece in pieces],
        lambda _, read: np.array([piece.mean for piece in read], np.float16),
        lambda pieces, entry: entry.reshape(len(pieces), -1),
        spec,
        device,
    )


def _cached(
    essays: Sequence[Essay],
    names: Iterable[str],
    pieces_of: Callable[[Essay], list[Piece]],
    entry_of: Callable[[Essay, list[TokenStates]], Vectors],
    unpacked: Callable[[Essay, Vectors], Unpacked],
    spec: EncoderSpec,
    device: str,
) -> list[Unpacked]:
    """What is unpacked from each essay's flat entry. Essays that share a name share an entry."""
    recipe = repr((_ENTRY_VERSION, device.partition(":")[0], spec))
    keys = [cache.key_of(recipe, name) for name in names]
    by_key = dict(zip(keys, essays, strict=True))
    found = {
        key: unpacked(by_key[key], np.frombuffer(entry, np.float16))
        for start in range(0, len(keys), _ENTRIES_AT_ONCE)
        for key, entry in cache.fetch(keys[start : start + _ENTRIES_AT_ONCE]).items()
    }
    if missing := {key: essay for key, essay in by_key.items() if key not in found}:
        unsaved: dict[bytes, bytes] = {}
        try:
            with closing(read_through(missing.values(), pieces_of, entry_of, spec, device)) as read:
                for key, entry in zip(missing, track(read, "Reading", len(missing)), strict=True):
                    found[key], unsaved[key] = unpacked(missing[key], entry), entry.tobytes()
                    if len(unsaved) >= _ENTRIES_AT_ONCE:
                        cache.store(unsaved)
                        unsaved = {}
        finally:
            cache.store(unsaved)
    return [found[key] for key in keys]
