"""PyTorch is an extra. These say so, or name a missing graphics card, before anything fails."""

from importlib import import_module
from typing import TYPE_CHECKING

from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    import torch


def require_torch(needed_by: str, *others: str) -> None:
    try:
        for module in ("torch", *others):
            import_module(module)
    except ModuleNotFoundError as error:
        raise AnchormarkError(
            f"{needed_by} needs PyTorch, which is not installed. In Anchormark's folder, "
            'run: pip install ".[torch]"'
        ) from error


def device_named(name: str) -> "torch.device":
    import torch

    if name != "cpu" and int(name.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise AnchormarkError(
            f"PyTorch finds no graphics card for --device {name}. Use --device cpu, or install a "
            "CUDA build of PyTorch on a machine with an NVIDIA card."
        )
    return torch.device(name)
