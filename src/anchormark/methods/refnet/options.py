"""RefNet's options. The paper gives no sizes or optimiser, so these were chosen on ASAP's dev."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from anchormark.methods.requirements import Options, choice, number, option, switch, whole
from anchormark.representations.encoder_spec import BERT, EncoderSpec

OwnBackbone = Callable[[int], Any]
"""Given the sentence vectors' width, a module from a list of essays' matrices to a row each."""
OwnEncoder = Callable[[list[str]], Any]
"""Given one essay's sentences, a matrix with a row for each."""


@dataclass(frozen=True)
class RefNetOptions(Options):
    backbone: str | OwnBackbone = option(  # noqa: RUF009
        "lstm",
        "lstm, rnn, average or, in Python, a function that builds a PyTorch module",
        lambda value: callable(value) or value in ("lstm", "rnn", "average"),
    )
    encoder: EncoderSpec | OwnEncoder = option(  # noqa: RUF009
        BERT,
        "an EncoderSpec or a function from sentences to vectors, in Python",
        lambda value: callable(value) or isinstance(value, EncoderSpec),
    )
    average: str = choice("padded", "exact")
    objective: str = choice("comparison", "regression")
    transfer: bool = switch(True)
    fine_tune: bool = switch(True)
    drop_pairs: bool | None = switch(None)
    anchors_per_mark: int = whole(50)
    hidden_size: int = whole(64)
    head_size: int = whole(128)
    dropout: float = number(0.7, 0, 0.95)
    batch_size: int = whole(48, least=4, most=512)
    learning_rate: float = number(0.001, 1e-6, 1)
    weight_decay: float = number(0.1, 0, 100)
    epochs: int = whole(20)
    patience: int = whole(3)
