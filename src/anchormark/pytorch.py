"""PyTorch is an extra. These say so, or name a missing graphics card, before anything fails."""

from typing import TYPE_CHECKING

from anchormark.errors import AnchormarkError
from anchormark.extras import require

if TYPE_CHECKING:
    import torch


def require_torch(needed_by: str, *others: str) -> None:
    require("torch", needed_by, "torch", *others)


def device_named(name: str) -> "torch.device":
    import torch

    if name != "cpu" and int(name.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise AnchormarkError(
            f"PyTorch finds no graphics card for the device {name}. That needs an NVIDIA card "
            "and a CUDA build of PyTorch.",
            setting="device",
            value="cpu",
        )
    return torch.device(name)
