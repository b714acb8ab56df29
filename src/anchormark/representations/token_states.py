"""Runs an encoder over texts, on every core, and gives each token's state with its offsets."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from anchormark.pytorch import require_torch
from anchormark.representations.cores import on_every_core
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.windows import Window, Windows

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Piece = tuple[str, Sequence[int]]
"""A text that is read by itself, and the places in it where a window should rather end."""


@dataclass(frozen=True)
class TokenStates:
    states: NDArray[np.float32]
    """A row for each token of the text, without the encoder's special tokens."""
    offsets: NDArray[np.int64]
    """Where each of them starts and ends in the text."""
    mean: NDArray[np.float32]
    """Over the special tokens too, as sentence encoders are trained to be pooled."""

    @classmethod
    def of(cls, windows: list[Window], states: list[NDArray[np.float32]]) -> "TokenStates":
        rows = np.concatenate(states)
        offsets = np.concatenate([window.offsets[window.kept] for window in windows])
        own = offsets[:, 1] > 0
        return cls(rows[own], offsets[own], rows.mean(axis=0))

    def pooled(self, spans: Sequence[tuple[int, int]]) -> NDArray[np.float32]:
        """The mean state of the tokens that touch each span, or zeros where none does."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        first = self.offsets[:, 1].searchsorted(starts, "right")
        counts = np.maximum(self.offsets[:, 0].searchsorted(ends) - first, 0)
        bounds = np.concatenate([[0], counts.cumsum()])
        tokens = np.arange(bounds[-1]) + (first - bounds[:-1]).repeat(counts)
        shares = 1 / counts.repeat(counts).astype(np.float32)
        pooling = csr_array((shares, tokens, bounds), shape=(len(counts), len(self.states)))
        return np.asarray(pooling @ self.states)


class _Runtime(Protocol):
    windows: Windows
    essays_per_batch: int

    def states(self, windows: list[Window]) -> list[NDArray[np.float32]]:
        """For each window, a row for each kept token. Several threads may call this at once."""


@cache
def runtime_of(spec: EncoderSpec, device: str) -> _Runtime:
    if spec.int8 and device == "cpu":
        from anchormark.representations.onnx_encoder import OnnxEncoder

        return OnnxEncoder(spec)
    require_torch(f"The encoder {spec.repository} on {device}", "transformers")
    from anchormark.representations.torch_encoder import TorchEncoder

    return TorchEncoder(spec, device)


def token_states(
    essays: Iterable[Sequence[str]], spec: EncoderSpec, device: str = "cpu"
) -> Generator[list[TokenStates], None, None]:
    """For each essay, given as pieces such as sentences, each piece's states, read by itself.

    They are large and give the text away, so they come an essay at a time and are never cached.
    """
    return read_through(
        essays, lambda pieces: [(piece, ()) for piece in pieces], lambda _, read: read, spec, device
    )


def read_through(
    essays: Iterable[Item],
    pieces_of: Callable[[Item], list[Piece]],
    summarise: Callable[[Item, list[TokenStates]], Outcome],
    spec: EncoderSpec,
    device: str,
) -> Generator[Outcome, None, None]:
    """What `summarise` makes of each essay's states, in order."""
    runtime = runtime_of(spec, device)

    def read(batch: list[Item]) -> list[Outcome]:
        cut = [[runtime.windows.of(*piece) for piece in pieces_of(essay)] for essay in batch]
        states = iter(runtime.states([each for essay in cut for piece in essay for each in piece]))
        return [
            summarise(
                essay, [TokenStates.of(own, list(islice(states, len(own)))) for own in pieces]
            )
            for essay, pieces in zip(batch, cut, strict=True)
        ]

    remaining = iter(essays)
    batches = iter(lambda: list(islice(remaining, runtime.essays_per_batch)), [])
    for outcomes in on_every_core(read, batches):
        yield from outcomes
