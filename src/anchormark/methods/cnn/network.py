"""The network of Dong and Zhang's Figure 1, over sentences laid end to end without padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from anchormark.methods.cnn.options import CnnOptions
from anchormark.methods.training import dropped_out

Counts = NDArray[np.intp]
# The average over a sequence padded to a fixed size is its sum over a constant, so it grows with
# the length. These constants were chosen on ASAP's dev essays.
_WINDOWS_IN_A_SENTENCE = 16
_WINDOWS_IN_AN_ESSAY = 10


@dataclass(frozen=True)
class Essay:
    words: Counts
    """Rows of the embedding matrix."""
    lengths: Counts
    """Of its sentences."""


class _WindowSum(torch.autograd.Function):
    """out[i] = sum over k of parts[i + k, k]. Autograd's own gradient for this is far slower."""

    @staticmethod
    def forward(context: Any, parts: Tensor) -> Tensor:
        rows, context.window, filters = parts.shape
        stride = context.window * filters
        shape = (rows - context.window + 1, context.window, filters)
        return parts.contiguous().as_strided(shape, (stride, stride + filters, 1)).sum(1)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        margin = context.window - 1
        padded = functional.pad(gradients[0], (0, 0, margin, margin))
        return padded.unfold(0, context.window, 1).transpose(1, 2).flip(1)


class PooledConvolution(nn.Module):
    """ReLU filters over every window within each sequence, then their maximum and their mean."""

    def __init__(self, width: int, window: int, filters: int, divisor: int | None) -> None:
        super().__init__()
        self.window, self.divisor = window, divisor
        bound = (6 / (window * (width + filters))) ** 0.5  # Glorot's.
        self.weight = nn.Parameter(torch.empty(width, window, filters).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(filters))

    def forward(self, rows: Tensor, lengths: Counts) -> Tensor:
        def indices(values: Counts) -> Tensor:
            return torch.as_tensor(values, device=rows.device)

        filled = np.maximum(lengths, self.window)
        if (filled > lengths).any():  # Zeros fill out a sequence that is shorter than the window.
            blank = rows.new_zeros(int(filled.sum()), rows.shape[1])
            rows = blank.index_copy(0, indices(_first_rows(lengths, filled)), rows)
        parts = (rows @ self.weight.flatten(1)).view(len(rows), self.window, -1)
        sums: Tensor = _WindowSum.apply(parts)  # type: ignore[no-untyped-call]
        windows = filled - self.window + 1
        features = (sums.index_select(0, indices(_first_rows(windows, filled))) + self.bias).relu()
        counts = indices(windows)
        largest, total = (
            torch.segment_reduce(features, how, lengths=counts, unsafe=True)
            for how in ("max", "sum")
        )
        return torch.cat([largest, total / (self.divisor or counts[:, None])], dim=1)


def _first_rows(counts: Counts, lengths: Counts) -> Counts:
    """The indices of the first `counts` rows of each sequence, when they lie end to end."""
    skipped = lengths - counts
    rows: Counts = np.arange(counts.sum()) + np.repeat(np.cumsum(skipped) - skipped, counts)
    return rows


class Network(nn.Module):
    def __init__(self, known_words: int, options: CnnOptions) -> None:
        super().__init__()
        self.dropout = options.dropout
        # The last row stands for every word outside the vocabulary.
        table = torch.empty(known_words + 1, options.embedding_size)
        self.embeddings = nn.Parameter(table.uniform_(-0.05, 0.05))
        padded = options.average == "padded"
        self.over_words = PooledConvolution(
            options.embedding_size,
            options.word_window,
            options.word_filters,
            _WINDOWS_IN_A_SENTENCE if padded else None,
        )
        self.over_sentences = PooledConvolution(
            2 * options.word_filters,
            options.sentence_window,
            options.sentence_filters,
            _WINDOWS_IN_AN_ESSAY if padded else None,
        )
        self.hidden = nn.Linear(2 * options.sentence_filters, options.hidden_size)
        self.output = nn.Linear(options.hidden_size, 1)

    def features(self, essays: Sequence[Essay]) -> Tensor:
        """The fully connected hidden layer."""
        words = np.concatenate([essay.words for essay in essays])
        embedded = self.embeddings.index_select(
            0, torch.as_tensor(words, device=self.embeddings.device)
        )
        if self.training:
            embedded = dropped_out(embedded, self.dropout)
        sentences = self.over_words(embedded, np.concatenate([essay.lengths for essay in essays]))
        pooled = self.over_sentences(sentences, np.array([len(essay.lengths) for essay in essays]))
        return torch.relu(self.hidden(pooled))

    def forward(self, essays: Sequence[Essay]) -> Tensor:
        """Marks scaled to [0, 1]."""
        return torch.sigmoid(self.output(self.features(essays)))[:, 0]
