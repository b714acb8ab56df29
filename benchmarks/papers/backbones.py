"""RefNet's backbones as the paper describes them, with nothing of ours added."""

from functools import partial

from torch import nn
from torch.nn.utils.rnn import pack_sequence

from anchormark.methods.refnet.options import RefNetOptions


class PlainRecurrent(nn.Module):
    """PyTorch's own layer and starting weights, on the whole of each sentence vector."""

    def __init__(self, kind: type[nn.LSTM | nn.RNN], width: int) -> None:
        super().__init__()
        self.layer = kind(width, RefNetOptions().hidden_size)

    def forward(self, essays):
        last = self.layer(pack_sequence(essays, enforce_sorted=False))[1]
        return (last[0] if isinstance(last, tuple) else last)[0]


AS_WRITTEN = {
    "exact": {"backbone": "average", "average": "exact"},
    "plain_rnn": {"backbone": partial(PlainRecurrent, nn.RNN)},
    "plain_lstm": {"backbone": partial(PlainRecurrent, nn.LSTM)},
}
