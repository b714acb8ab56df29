"""Draws agreement against marks, beside the peers: python -m benchmarks.learning_curve DATA

Every method gets the same samples of ASAP's first fold, without the screen.
"""

import argparse
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from matplotlib.figure import Figure

from anchormark.methods.protocol import Settings
from anchormark.methods.refnet.trainer import RefNetTrainer
from anchormark.representations.encoder import piece_vectors
from anchormark.representations.encoder_files import spec_of
from benchmarks.accuracy.systems import stretched_ridge
from benchmarks.papers import dong_zhang, refnet
from benchmarks.papers.runs import Runs, asap_prompts
from benchmarks.papers.tables import by_fold_and_prompt, kappa
from benchmarks.results import figure, table_head, table_row
from benchmarks.speed.peers import MINILM

SIZES = dong_zhang.SIZES
NAMES = {
    "referee": "referee",
    "lstm-refnet": "RefNet",
    "cnn": "Dong and Zhang's CNN",
    "length": "Length",
    "minilm": "sentence-transformers' MiniLM with ridge",
}


@cache
def minilm_spec():
    """All six layers in int8, over the whole essay, which the library would cut at 256 tokens."""
    return replace(spec_of(MINILM), layers=(6,), window=256)


def minilm_ridge(tasks):
    def embedded(texts):
        vectors = np.concatenate(
            piece_vectors([[text] for text in texts], minilm_spec()), dtype=float
        )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    ridges = [stretched_ridge(embedded(task.texts), task.positions) for task in tasks]
    return SimpleNamespace(estimate=lambda texts, task: ridges[task](embedded(texts)))


def train(method, tasks):
    if method == "minilm":
        return minilm_ridge(tasks)
    if method == "lstm-refnet":
        return RefNetTrainer.of([], Settings()).train(tasks)
    return dong_zhang.trainer(method)(tasks)


def sampled(prompts, method, size, sample):
    """`referee` is given the other essays unmarked, as it would be in use."""
    tasks = []
    for prompt in prompts.values():
        rows = np.random.default_rng(sample).permutation(prompt.rows(0, "train", "dev"))
        task = prompt.task(rows if method == "referee" else rows[:size])
        task.positions[size or len(rows) :] = np.nan
        tasks.append(task)
    return {"prompts": refnet.scored(train(method, tasks), prompts, 0)}


def curve(runs, prompts, method, samples):
    """The mean QWK at each size, and last with all the marks."""

    def at(size, count):
        name = f"learning-curve/{method}/{size}"
        for sample in range(count):
            runs.ensure(f"{name}-{sample}", partial(sampled, prompts, method, size, sample))
        return np.mean(
            [kappa(r) for run in runs.results(f"{name}-*") for r in run["prompts"].values()]
        )

    points = [at(size, samples) for size in SIZES]
    if method == "minilm":
        return [*points, at(None, 1)]
    if method == "lstm-refnet":
        refnet.networks(runs, prompts, "lstm", 100, range(1))
    else:
        dong_zhang.in_domain(runs, prompts, method, range(1))
    return [*points, by_fold_and_prompt(runs, method)[0].mean()]


def plot(curves, all_marks):
    drawing = Figure((7.5, 4.4), layout="constrained")
    axes, marks = drawing.subplots(), [*SIZES, all_marks]
    for (method, points), symbol in zip(curves.items(), "os^Dv", strict=True):
        width = 2.5 if method == "referee" else 1.2
        axes.plot(marks, points, head=symbol, linewidth=width, label=NAMES[method])
    axes.set(xscale="log", xlabel="Marks on each prompt", ylabel="QWK, mean of ASAP's prompts")
    axes.set_xticks(marks, [*map(str, SIZES), f"All (about {round(all_marks, -2):,.0f})"])
    axes.minorticks_off()
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    return drawing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--runs", type=Path, default=Path("runs/papers"))
    parser.add_argument("--plot", type=Path, default=Path("runs/learning-curve.png"))
    arguments = parser.parse_args()
    runs, prompts = Runs(arguments.runs), asap_prompts(arguments.data)
    curves = {method: curve(runs, prompts, method, arguments.samples) for method in NAMES}
    print(table_head(["Method", *SIZES, "All"]))
    for method, points in curves.items():
        print(table_row([NAMES[method], *map(figure, points)]))
    all_marks = np.mean([len(prompt.rows(0, "train", "dev")) for prompt in prompts.values()])
    plot(curves, all_marks).savefig(arguments.plot, dpi=100)


if __name__ == "__main__":
    main()
