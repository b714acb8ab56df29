"""How the papers' networks are seeded, stopped, checked and stored. Needs PyTorch."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.held_out import cross_validated, fold_numbers
from anchormark.methods.protocol import Fit, Model, Task
from anchormark.progress import track

Rows = NDArray[np.intp]
FEW_MARKS = 100
"""With no more than this, a fifth is too few to stop on and too many to spare."""
MANY_MARKS = 200


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[np.random.Generator]:
    """Seed PyTorch for this block, and give the caller's random state back afterwards."""
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield np.random.default_rng(seed)


def dropped_out(values: Tensor, rate: float) -> Tensor:
    """Dropout from one random byte a value: eight times as fast as PyTorch's own on a CPU."""
    threshold = round(rate * 256)
    words = torch.empty(-(-values.numel() // 8), dtype=torch.int64, device=values.device)
    draws = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()].view(values.shape)
    return values * draws.ge_(threshold).float().mul_(256 / (256 - threshold))


def shares(task: Task) -> Floats:
    """The marks scaled to [0, 1]."""
    return task.positions / (task.levels - 1)


def train_and_dev(tasks: Sequence[Task]) -> list[tuple[Rows, Rows]]:
    """Each task's marked rows to learn from and to stop on."""
    plenty = sum(len(task.marked) for task in tasks) > FEW_MARKS
    splits = []
    for task in tasks:
        # Fold 2 holds neither the lowest mark nor, in a tiny prompt, its only ones.
        dev = (fold_numbers(task.positions, 5) == 2) & plenty if task.dev is None else task.dev
        stops = dev[task.marked]
        if stops.all():
            stops = ~stops
        splits.append((task.marked[~stops], task.marked[stops]))
    return splits


def dev_agreement(groups: Sequence[tuple[Task, Rows, Floats]]) -> float:
    """Mean QWK of estimated positions, rounded and not: the second moves when the first sticks."""
    kappas, weights = [], []
    for task, rows, estimates in groups:
        for guesses in (estimates, np.floor(estimates + 0.5)):
            marks = task.positions[rows]
            by_chance = np.mean((marks - guesses.mean()) ** 2) + guesses.var()
            kappas.append(1 - np.mean((marks - guesses) ** 2) / by_chance if by_chance else 1.0)
            weights.append(len(rows))
    return float(np.average(kappas, weights=weights))


def train_epochs(
    network: nn.Module,
    run_epoch: Callable[[], Iterator[None]],
    judge: Callable[[], float] | None,
    epochs: int,
    patience: int,
    doing: str,
) -> None:
    """Keep the epoch that `judge` likes best, or without a judge, the last.

    `run_epoch` yields after each step. An epoch's weights are their mean over its steps, since
    those at its end lean towards the last few essays.
    """
    weights = [parameter.data for parameter in network.parameters()]
    latest = kept = _copies(weights)
    best, best_epoch = -math.inf, 0
    for epoch in track(range(epochs), doing, unit="epoch"):
        _set(weights, latest)
        mean = _copies(latest)
        network.train()
        for step, _ in enumerate(run_epoch(), 1):
            for average, current in zip(mean, weights, strict=True):
                average.lerp_(current, 1 / step)
        network.eval()
        if not all(average.isfinite().all() for average in mean):
            raise AnchormarkError("Training broke down. Give a lower learning_rate option.")
        latest = _copies(weights)
        _set(weights, mean)
        with torch.no_grad():
            quality = judge() if judge else epoch
        if quality > best:
            best, best_epoch, kept = quality, epoch, mean
        elif epoch - best_epoch >= patience:
            break
    _set(weights, kept)


def _copies(weights: list[Tensor]) -> list[Tensor]:
    return [weight.clone() for weight in weights]


def _set(weights: list[Tensor], values: list[Tensor]) -> None:
    for weight, value in zip(weights, values, strict=True):
        weight.copy_(value)


def checked_fit(tasks: Sequence[Task], train: Callable[[Sequence[Task]], Model]) -> Fit:
    """Dev essays chose the epoch, so only networks trained anew can give an honest check."""
    marked = {task.prompt: len(task.marked) for task in tasks}
    folds = 2 if sum(marked.values()) > MANY_MARKS else 5
    return Fit(train(tasks), cross_validated(tasks, train, folds), f"{folds}-fold cross-validation")


def weights_of(network: nn.Module, prefix: str) -> dict[str, NDArray[Any]]:
    return {prefix + name: value.cpu().numpy() for name, value in network.state_dict().items()}


def load_weights(network: nn.Module, arrays: Mapping[str, NDArray[Any]], prefix: str) -> None:
    weights = {
        name.removeprefix(prefix): torch.tensor(value)
        for name, value in arrays.items()
        if name.startswith(prefix)
    }
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise AnchormarkError(
            "The saved weights do not fit the network. If the model was trained with a backbone "
            "or encoder of your own, give the same one. Otherwise, fit the model again."
        ) from error
    network.eval()
