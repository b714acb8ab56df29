"""The detector's network, and its training."""

import io

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from anchormark.progress import track
from anchormark.representations.detector import KINDS

_WIDTH = 256
_TOKENS_PER_ROW, _ROWS_PER_STEP = 128, 16


class Network(nn.Module):
    """Gated convolutions (Dauphin et al. 2017), so that a word is judged beside its neighbours."""

    def __init__(self, sample):
        super().__init__()
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("spread", sample.std(0))
        self.narrow = nn.Linear(sample.shape[1], 2 * _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(3))
        self.mixes = nn.ModuleList(nn.Linear(3 * _WIDTH, 2 * _WIDTH) for _ in range(2))
        self.decide = nn.Linear(_WIDTH, 1 + len(KINDS))
        self.dropout = nn.Dropout(0.1)

    def logits(self, words):
        states = self._gated(self.narrow((words - self.centre) / self.spread))
        for norm, mix in zip(self.norms, self.mixes, strict=False):
            padded = nn.functional.pad(norm(states), (0, 0, 1, 1))
            beside = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=-1)
            states = states + self._gated(mix(beside))
        return self.decide(self.norms[-1](states))

    def forward(self, words):
        return self.logits(words).softmax(-1)[..., 1:]

    def _gated(self, values):
        return self.dropout(values[..., :_WIDTH] * nn.functional.silu(values[..., _WIDTH:]))


def trained(words, labels):
    """`words` and `labels` run through all the essays, a row a token.

    One pass: more of them learn the damage better, and real errors worse.
    """
    torch.manual_seed(0)
    network = Network(words[:100_000].float())
    per_step = _TOKENS_PER_ROW * _ROWS_PER_STEP
    steps = len(words) // per_step
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.05)
    order = torch.randperm(len(words) // _TOKENS_PER_ROW)
    for step in track(range(steps), "Learning", unit="step"):
        starts = order[step * _ROWS_PER_STEP :][:_ROWS_PER_STEP] * _TOKENS_PER_ROW
        tokens = starts[:, None] + torch.arange(_TOKENS_PER_ROW)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network.logits(words[tokens].float())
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


def export(network, path):
    """As ONNX, with the matrices stored in half precision."""
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        torch.zeros(1, 5, len(network.centre)),
        exported,
        input_names=["words"],
        dynamic_axes={"words": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) == 2:
            name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            cast = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)
