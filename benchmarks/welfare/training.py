"""The welfare check's two networks in PyTorch, and how each is trained."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

_SENTENCES_PER_CALL = 2000


class _Network(nn.Module):
    def __init__(self, pooled: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(pooled, 64), nn.Linear(64, 1)

    def logits(self, pooled):
        pooled = functional.dropout(pooled.relu(), 0.3, self.training)
        return self.output(self.hidden(pooled).relu())[:, 0]

    @torch.no_grad()
    def rate(self, sentences):
        starts = range(0, len(sentences), _SENTENCES_PER_CALL)
        return np.concatenate([self.eval()(sentences[s : s + _SENTENCES_PER_CALL]) for s in starts])

    def arrays(self, prefix):
        return {
            f"{prefix}.{name}": np.ascontiguousarray(value.numpy().T, np.float16)
            for name, value in self.state_dict().items()
            if not name.startswith("projection")
        }


class Quick(_Network):
    """Reads lists of word numbers. It learns a projection of fixed word vectors, not the vectors
    themselves, so a word that no example uses is read like its neighbours."""

    def __init__(self, word_vectors, width=64, filters=192) -> None:
        super().__init__(filters)
        self.word_vectors = torch.tensor(word_vectors)
        self.projection = nn.Linear(word_vectors.shape[1], width, bias=False)
        self.projection.weight.data *= 15
        self.triples = nn.Linear(3 * width, filters)

    def forward(self, sentences):
        numbers = torch.tensor([0, *(number for each in sentences for number in (*each, 0))])
        used, uses = numbers.unique(return_inverse=True)
        vectors = self.word_vectors[used]
        if self.training:
            vectors = vectors + 0.05 * torch.randn_like(vectors) * (used > 0)[:, None]
        vectors, owners = self.projection(vectors)[uses], _owners(sentences)
        places = torch.arange(len(owners)) + owners
        triples = torch.cat([vectors[places + step] for step in range(3)], dim=1)
        return self.logits(_peaks(self.triples(triples), owners))

    @torch.no_grad()
    def arrays(self, prefix="quick"):
        words = self.projection(self.word_vectors).numpy()
        scale = np.abs(words).max(axis=0) / 127
        table = {"words": np.rint(words / scale).astype(np.int8), "word_scale": scale}
        return super().arrays(prefix) | table


class Encoded(_Network):
    """Reads each sentence's mean state, with its tokens' states below it."""

    def __init__(self, sample, filters=192) -> None:
        super().__init__(2 * filters)
        rows = torch.tensor(np.concatenate(sample)).float()
        self.centre, self.spread = rows.mean(dim=0), rows.std(dim=0) + 0.05
        self.tokens, self.mean = (nn.Linear(rows.shape[1], filters) for _ in range(2))

    def forward(self, sentences):
        rows = (torch.tensor(np.concatenate(sentences)).float() - self.centre) / self.spread
        owners = _owners(sentences)
        kept = functional.dropout(torch.ones(len(sentences), rows.shape[1]), 0.2, self.training)
        rows = rows * kept[owners]
        means = rows[torch.searchsorted(owners, torch.arange(len(sentences)))]
        return self.logits(torch.cat([_peaks(self.tokens(rows), owners), self.mean(means)], dim=1))

    @torch.no_grad()
    def arrays(self, prefix="encoded"):
        """With the standardisation folded into the first layers."""
        arrays = super().arrays(prefix)
        for name, layer in ("tokens", self.tokens), ("mean", self.mean):
            weight = layer.weight / self.spread
            arrays[f"{prefix}.{name}.weight"] = weight.T.contiguous().half().numpy()
            arrays[f"{prefix}.{name}.bias"] = (layer.bias - weight @ self.centre).numpy()
        return arrays


def train(network, batch_at: Callable[[int], tuple[list, list]], steps: int, rate: float) -> None:
    """`batch_at` gives a step's sentences that should be flagged, and those that should not."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.07)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    for step in range(steps):
        at_risk, innocent = batch_at(step)
        targets = torch.tensor([0.98] * len(at_risk) + [0.002] * len(innocent))
        logits = network.train()(at_risk + innocent)
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, targets).backward()
        optimiser.step()
        schedule.step()


def _owners(sentences):
    return torch.repeat_interleave(torch.tensor([len(each) for each in sentences]))


def _peaks(values, owners):
    peaks = torch.zeros(int(owners[-1]) + 1, values.shape[1])
    return peaks.scatter_reduce(0, owners[:, None].expand_as(values), values, "amax")
