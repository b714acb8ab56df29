"""The papers' four figures, from whichever runs have finished."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.papers.runs import Prompt, Runs
from benchmarks.papers.tables import NAMES, PROMPTS, by_fold_and_prompt, human_kappas

_SPACES = {
    "discrete": "EASE's features, from the source",
    "ml-rho": "ML-ρ's features, 100 target essays",
    "neural": "CNN's features, from the source",
}


def accuracy_by_gap(runs: Runs) -> Figure | None:
    folds = runs.results("refnet/100/lstm-refnet/*")
    if not folds:
        return None
    right, pairs = (np.sum([fold[key] for fold in folds], axis=0) for key in ("right", "pairs"))
    figure = Figure((8, 3.6), layout="constrained")
    axes = figure.subplots()
    labels = [f"{tenth / 10:g}–{(tenth + 1) / 10:g}" for tenth in np.flatnonzero(pairs)]
    axes.bar_label(axes.bar(labels, right[pairs > 0] / pairs[pairs > 0]), fmt="%.3f")
    axes.set(
        ylim=(0.5, 1.04),
        xlabel="Gap between the two marks, as a share of the scale",
        ylabel="Share of test pairs in the right order",
        title="RefNet with the LSTM",
    )
    return figure


def in_domain(runs: Runs, prompts: dict[str, Prompt]) -> Figure:
    bars = {
        NAMES[name].strip("`"): found.mean(axis=0)
        for name in ("blrr", "svr", "cnn", "referee", "length")
        if len(found := by_fold_and_prompt(runs, name))
    } | {"Rater against rater": human_kappas(prompts)}
    figure = Figure((9, 3.8), layout="constrained")
    axes = figure.subplots()
    width = 0.84 / len(bars)
    for index, (name, kappas) in enumerate(bars.items()):
        axes.bar(np.arange(len(PROMPTS)) + 0.58 + (index + 0.5) * width, kappas, width, label=name)
    axes.set(ylim=(0.45, 0.9), xlabel="Prompt", ylabel="QWK")
    figure.legend(loc="outside upper center", ncols=len(bars), frameon=False)
    return figure


def feature_spaces(runs: Runs) -> Figure | None:
    results = runs.results("features/*")
    if len(results) < 2:
        return None
    figure = Figure((11, 6.6), layout="constrained")
    for row, pair, result in zip(figure.subplots(2, 3), ("3→4", "5→6"), results, strict=True):
        for axes, (space, title) in zip(row, _SPACES.items(), strict=True):
            dots = axes.scatter(*np.transpose(result[space]["points"]), c=result["marks"], s=12)
            axes.set(xticks=[], yticks=[])
            axes.set_title(f"{pair}: {title}\nr = {result[space]['r']:.2f}", fontsize=10)
        row[-1].legend(
            *dots.legend_elements(), title="Mark", loc="upper left", bbox_to_anchor=(1, 1)
        )
    return figure


def confusions(runs: Runs, prompts: dict[str, Prompt]) -> Figure | None:
    panels = [(target, name) for target in "26" for name in ("ml-rho", "cnn")]
    figure = Figure((8, 7.4), layout="constrained")
    for axes, (target, name) in zip(figure.subplots(2, 2).flat, panels, strict=True):
        # The first sample of each fold, so that every essay is counted once.
        results = runs.results(f"adaptation/{name}/{target}-10-?-0")
        if not results:
            return None
        scale = prompts[target].unit.scale
        counts = np.zeros((scale.levels, scale.levels), int)
        for result in results:
            np.add.at(counts, (np.array(result["human"], int), result["model"]), 1)
        axes.imshow(counts, cmap="Blues")
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > counts.max() / 2 else "black"
            axes.text(column, row, count, ha="center", va="center", color=colour)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(range(scale.levels), map(str, map(scale.mark, range(scale.levels))))
        title = f"{NAMES[name]}, {int(target) - 1}→{target}"
        axes.set(xlabel="Model's mark", ylabel="Raters' mark", title=title)
    return figure


def draw_all(runs: Runs, prompts: dict[str, Prompt], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    figures = {
        "refnet-accuracy-by-gap": accuracy_by_gap(runs),
        "dong-zhang-in-domain": in_domain(runs, prompts),
        "dong-zhang-features": feature_spaces(runs),
        "dong-zhang-confusion": confusions(runs, prompts),
    }
    for name, figure in figures.items():
        if figure:
            figure.savefig(folder / f"{name}.png", dpi=90)
