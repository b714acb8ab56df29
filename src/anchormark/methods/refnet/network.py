"""RefNet's backbones, its comparison head (equation 2) and the regression head it starts from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anchormark.errors import AnchormarkError
from anchormark.methods.refnet.options import RefNetOptions
from anchormark.methods.refnet.reader import Matrix
from anchormark.methods.training import dropped_out

_PADDED_LENGTH = 16


class Average(nn.Module):
    """If `padded`, the sum over a constant, as when all essays are padded to one length."""

    def __init__(self, padded: bool) -> None:
        super().__init__()
        self.padded = padded

    def forward(self, essays: Sequence[Tensor]) -> Tensor:
        return torch.stack(
            [essay.sum(0) / (_PADDED_LENGTH if self.padded else len(essay)) for essay in essays]
        )


class Recurrent(nn.Module):
    """One layer, read at each essay's last sentence."""

    def __init__(self, kind: type[nn.LSTM | nn.RNN], width: int, size: int) -> None:
        super().__init__()
        # The input weights are a product of two matrices, so the wide one never meets padding.
        self.narrowing = nn.Linear(width, size, bias=False)
        self.layer = kind(size, size)
        start = dict(self.layer.named_parameters())
        with torch.no_grad():  # Start by remembering: the mark depends on the whole essay.
            if kind is nn.LSTM:
                input_gates, forget_gates, _, _ = start["bias_hh_l0"].chunk(4)
                input_gates.fill_(-3)
                forget_gates.uniform_(2, 7)
            else:
                start["weight_hh_l0"].copy_(torch.eye(size))
                start["weight_ih_l0"].mul_(0.02)
                start["bias_hh_l0"].zero_()
                start["bias_ih_l0"].zero_()

    def forward(self, essays: Sequence[Tensor]) -> Tensor:
        rows = self.narrowing(torch.cat(list(essays)))
        lengths = torch.tensor([len(sentences) for sentences in essays], device=rows.device)
        steps = torch.arange(max(map(len, essays)), device=rows.device)[:, None]
        places = lengths.cumsum(0) - lengths + torch.minimum(steps, lengths - 1)
        states: Tensor = self.layer(
            rows.index_select(0, places.flatten()).unflatten(0, places.shape)
        )[0]
        return states[lengths - 1, torch.arange(len(essays), device=rows.device)]


class Network(nn.Module):
    spread: Tensor

    def __init__(self, width: int, options: RefNetOptions) -> None:
        super().__init__()
        self.dropout = options.dropout
        self.register_buffer("spread", torch.ones(width))
        self.backbone = _backbone(width, options)
        size = _output_size(self.backbone, width)
        self.regressor = nn.Sequential(
            nn.Linear(size, options.head_size), nn.LeakyReLU(), nn.Linear(options.head_size, 1)
        )
        # W1 in two halves, so that an essay passes through it once and a pair costs an addition.
        self.as_first = nn.Linear(size, options.head_size)
        self.as_second = nn.Linear(size, options.head_size, bias=False)
        self.verdict = nn.Linear(options.head_size, 2)

    def scale_to(self, essays: Sequence[Matrix]) -> None:
        """Give each dimension a mean square of one. Centring would hide the sentences' number."""
        squares = sum(np.square(essay, dtype=np.float32).sum(axis=0) for essay in essays)
        spread = np.sqrt(squares / sum(map(len, essays)))
        self.spread.copy_(torch.tensor(np.where(spread > 0, spread, 1)))

    def forward(self, essays: Sequence[Matrix]) -> Tensor:
        """A representation of each essay."""
        rows = torch.from_numpy(np.concatenate(essays)).to(self.spread).div_(self.spread)
        if self.training:
            rows = dropped_out(rows, self.dropout)
        representations: Tensor = self.backbone(
            list(torch.split(rows, [len(essay) for essay in essays]))
        )
        return representations

    def regress(self, representations: Tensor) -> Tensor:
        """Marks scaled to [0, 1]."""
        return torch.sigmoid(self.regressor(representations))[:, 0]

    def logits(self, first: Tensor, second: Tensor) -> Tensor:
        """Before the softmax, from `as_first` and `as_second`. Unit 1 says the first is better."""
        logits: Tensor = self.verdict(functional.leaky_relu(first + second))
        return logits

    def first_is_better(self, first: Tensor, second: Tensor) -> Tensor:
        logits = self.logits(first, second)
        return torch.sigmoid(logits[..., 1] - logits[..., 0])  # The softmax of two.


def _backbone(width: int, options: RefNetOptions) -> nn.Module:
    if callable(options.backbone):
        built = None if isinstance(options.backbone, nn.Module) else options.backbone(width)
        if not isinstance(built, nn.Module):
            raise AnchormarkError(
                "Your backbone must be a class or a function that takes the width of the sentence "
                "vectors and returns a new PyTorch module, since several are trained."
            )
        return built
    if options.backbone == "average":
        return Average(options.average == "padded")
    return Recurrent(nn.LSTM if options.backbone == "lstm" else nn.RNN, width, options.hidden_size)


@torch.no_grad()
def _output_size(backbone: nn.Module, width: int) -> int:
    probe = backbone.eval()([torch.zeros(1, width), torch.zeros(3, width)])
    if not isinstance(probe, Tensor) or probe.ndim != 2 or len(probe) != 2:
        raise AnchormarkError("Your backbone must return a tensor with one row for each essay.")
    return probe.shape[1]
