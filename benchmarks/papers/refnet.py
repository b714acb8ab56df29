"""RefNet's experiments: one model for all eight prompts, learnt from train and stopped on dev."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from anchormark.methods.protocol import Model, Settings, Task
from anchormark.methods.refnet.model import RefNetModel
from anchormark.methods.refnet.trainer import RefNetTrainer
from benchmarks.papers.backbones import AS_WRITTEN
from benchmarks.papers.dong_zhang import trainer
from benchmarks.papers.runs import Prompt, Runs

BACKBONES = ("average", "rnn", "lstm")
ABLATIONS = {
    "no-transfer": {"transfer": False},
    "no-dropping": {"drop_pairs": False},
    "no-fine-tuning": {"fine_tune": False},
}


def tasks_of(prompts: dict[str, Prompt], fold: int, percent: int) -> list[Task]:
    """The same seeded share of every prompt's train and dev essays."""
    random = np.random.default_rng(fold)
    tasks = []
    for prompt in prompts.values():
        train, dev = (
            random.permutation(rows)[: round(len(rows) * percent / 100)]
            for rows in (prompt.rows(fold, "train"), prompt.rows(fold, "dev"))
        )
        tasks.append(prompt.task(np.union1d(train, dev), dev))
    return tasks


def pair_accuracy(model: RefNetModel, prompts: dict[str, Prompt], fold: int) -> dict:
    """Figure 4: test pairs put in the right order, by tenths of the scale between their marks."""
    right, pairs = np.zeros(10), np.zeros(10)
    for task, prompt in enumerate(prompts.values()):
        rows = prompt.rows(fold, "test")
        marks = prompt.unit.positions()[rows] / (prompt.unit.scale.levels - 1)
        gaps = marks[:, None] - marks
        agreed = (model.comparisons([prompt.essays[row] for row in rows], task) > 0.5) == (gaps > 0)
        tenths = np.ceil(np.abs(gaps[gaps != 0] * 10).round(9)).astype(int) - 1
        right += np.bincount(tenths, agreed[gaps != 0], minlength=10)
        pairs += np.bincount(tenths, minlength=10)
    return {"right": right.tolist(), "pairs": pairs.tolist()}


def scored(model: Model, prompts: dict[str, Prompt], fold: int) -> dict:
    return {
        name: prompt.scored(model, prompt.rows(fold, "test"), task)
        for task, (name, prompt) in enumerate(prompts.items())
    }


def networks(
    runs: Runs,
    prompts: dict[str, Prompt],
    backbone: str,
    percent: int,
    folds: range,
    ablations: bool = False,
) -> None:
    """The regression model and the RefNets that start from it."""
    options = AS_WRITTEN.get(backbone, {"backbone": backbone}) | {"drop_pairs": percent == 100}
    base = RefNetTrainer.of([], Settings(device=runs.device, options=options))

    def trainer(**options: object) -> RefNetTrainer:
        return replace(base, options=replace(base.options, **options))

    @cache
    def regression(fold: int) -> RefNetModel:
        return trainer(objective="regression").train(tasks_of(prompts, fold, percent))

    def run(variant: str, fold: int) -> dict:
        if variant == "regression":
            return {"prompts": scored(regression(fold), prompts, fold)}
        start = None if variant == "no-transfer" else regression(fold)
        model = trainer(**ABLATIONS.get(variant, {})).train(tasks_of(prompts, fold, percent), start)
        result = {"prompts": scored(model, prompts, fold)}
        if (backbone, variant, percent) == ("lstm", "refnet", 100):
            result |= pair_accuracy(model, prompts, fold)
        return result

    for fold in folds:
        for variant in ("regression", "refnet", *(ABLATIONS if ablations else ())):
            runs.ensure(
                f"refnet/{percent}/{backbone}-{variant}/{fold}", partial(run, variant, fold)
            )


def reference(
    runs: Runs, prompts: dict[str, Prompt], method: str, percent: int, folds: range
) -> None:
    """`referee` or `length` on the same train and dev essays, a prompt at a time."""

    def run(fold: int) -> dict:
        tasks = zip(prompts.items(), tasks_of(prompts, fold, percent), strict=True)
        return {
            "prompts": {
                name: prompt.scored(trainer(method)([task]), prompt.rows(fold, "test"))
                for (name, prompt), task in tasks
            }
        }

    for fold in folds:
        runs.ensure(f"refnet/{percent}/{method}/{fold}", partial(run, fold))
