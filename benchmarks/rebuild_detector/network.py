"""The detectors' networks, and their training."""

import io

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from anchormark.progress import track
from anchormark.representations.detector import KINDS
from anchormark.representations.small_reader import GAP

_TOKENS_PER_ROW, _ROWS_PER_STEP = 128, 16


class Gated(nn.Linear):
    def __init__(self, inputs, width, dropout):
        super().__init__(inputs, 2 * width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states):
        values, width = super().forward(states), self.out_features // 2
        return self.dropout(values[..., :width] * nn.functional.silu(values[..., width:]))


class Standardised(nn.Module):
    def __init__(self, sample):
        super().__init__()
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("spread", sample.std(0))

    def forward(self, words):
        return (words.float() - self.centre) / self.spread


class Network(nn.Module):
    """Gated convolutions (Dauphin et al. 2017), so that a word is judged beside its neighbours.

    `reading` gives each word's first state. Each layer looks as far as its reach to either side.
    """

    def __init__(self, reading, width, reaches, dropout):
        super().__init__()
        self.reading, self.reaches = reading, reaches
        self.in_bulk = False
        """Whether it takes several essays with gaps between, and answers in half precision."""
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(len(reaches) + 1))
        self.mixes = nn.ModuleList(Gated(3 * width, width, dropout) for _ in reaches)
        self.decide = nn.Linear(width, 1 + len(KINDS))

    def logits(self, words):
        states = self.reading(words)
        for norm, mix, reach in zip(self.norms, self.mixes, self.reaches, strict=False):
            normed = norm(states) * (words[..., :1] != GAP) if self.in_bulk else norm(states)
            padded = nn.functional.pad(normed, (0, 0, reach, reach))
            beside = [padded[:, : -2 * reach], padded[:, reach:-reach], padded[:, 2 * reach :]]
            states = states + mix(torch.cat(beside, dim=-1))
        return self.decide(self.norms[-1](states))

    def forward(self, words):
        errors = self.logits(words).softmax(-1)[..., 1:]
        return errors.half() if self.in_bulk else errors


def on_states(sample):
    """The network that reads an encoder's word states."""
    reading = nn.Sequential(Standardised(sample.float()), Gated(sample.shape[1], 256, 0.1))
    return Network(reading, 256, (1, 1), 0.1)


def trained(network, words, labels, pace):
    """`words` and `labels` run through all the essays, a row a token.

    One pass: more of them learn the damage better, and real errors worse.
    """
    steps = len(words) // (_TOKENS_PER_ROW * _ROWS_PER_STEP)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, pace, steps, pct_start=0.05)
    order = torch.randperm(len(words) // _TOKENS_PER_ROW)
    for step in track(range(steps), "Learning", unit="step"):
        starts = order[step * _ROWS_PER_STEP :][:_ROWS_PER_STEP] * _TOKENS_PER_ROW
        tokens = starts[:, None] + torch.arange(_TOKENS_PER_ROW)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network.logits(words[tokens])
        loss = _loss(logits.float().flatten(0, 1), labels[tokens].flatten(), step > steps / 3)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def _loss(logits, labels, trust_network):
    """Even good essays have errors, so an undamaged word that surely looks wrong is left out."""
    losses = nn.functional.cross_entropy(logits, labels, reduction="none")
    own_errors = (labels == 0) & (losses > -np.log(0.15)) & trust_network
    return losses.masked_fill(own_errors, 0).mean()


def export(network, words, path):
    """As ONNX, with the matrices stored in half precision."""
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        words[None, :9],
        exported,
        input_names=["words"],
        dynamic_axes={"words": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) == 2 and weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            cast = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)
