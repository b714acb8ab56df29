"""Dong and Zhang's experiments: within a prompt, and from one prompt to another."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsRegressor

from anchormark.methods.ease.blrr import BlrrTrainer
from anchormark.methods.ease.ml_rho import MlRhoTrainer
from anchormark.methods.ease.svr import SvrTrainer
from anchormark.methods.protocol import Model, Settings, Task
from anchormark.methods.registry import method_named
from anchormark.representations.ease_features import read
from benchmarks.papers.runs import Prompt, Runs

PAIRS = (("1", "2"), ("3", "4"), ("5", "6"), ("7", "8"))
SIZES = (10, 25, 50, 100)
Train = Callable[[Sequence[Task]], Model]
BASELINES = {each.name: each for each in (BlrrTrainer, SvrTrainer, MlRhoTrainer)}
VARIANTS = {
    "blrr-unit": ("blrr", {"dense_range": 1}),
    "ml-rho-unit": ("ml-rho", {"dense_range": 1}),
    "cnn-plain": ("cnn", {"stretch": False, "patience": 7}),
    "cnn-exact": ("cnn", {"stretch": False, "patience": 7, "average": "exact"}),
}


def trainer(name: str, related: Sequence[Task] = (), device: str = "cpu") -> Train:
    """A method's `fit`. For the papers' methods, without the cross-validation that it adds."""
    method, options = VARIANTS.get(name, (name, {}))
    settings = Settings(device=device, options=options)
    if method == "cnn":
        from anchormark.methods.cnn.trainer import CnnTrainer

        return CnnTrainer(related, settings).train
    if method in BASELINES:
        return BASELINES[method](related, settings).train
    return lambda tasks: method_named(method).fit(tasks, related, settings).model


def in_domain(runs: Runs, prompts: dict[str, Prompt], method: str, folds: range) -> None:
    """Figure 2 and Table 4. The CNN stops on dev; the others learn from it too."""

    def run(train: Train, prompt: Prompt, fold: int) -> dict:
        task = prompt.task(prompt.rows(fold, "train", "dev"), dev=prompt.rows(fold, "dev"))
        return prompt.scored(train([task]), prompt.rows(fold, "test"))

    for name, prompt in prompts.items():
        train = trainer(method, device=runs.device)
        for fold in folds:
            runs.ensure(f"in-domain/{method}/{name}-{fold}", partial(run, train, prompt, fold))


def target_sample(target: Prompt, fold: int, repeat: int, size: int) -> Task:
    """Nested samples of the four other folds, the same for every method."""
    rows = np.random.default_rng([fold, repeat]).permutation(target.rows(fold, "train", "dev"))
    return target.task(np.sort(rows[:size]))


def adaptation(
    runs: Runs, prompts: dict[str, Prompt], method: str, folds: range, repeats: int
) -> None:
    """Table 5. Length alone has no use for the source prompt."""

    def run(train: Train, target: Prompt, fold: int, repeat: int, size: int) -> dict:
        model = train([target_sample(target, fold, repeat, size)])
        result = target.scored(model, target.rows(fold, "test"))
        return result | (model.markers[0].fitted if method.startswith("ml-rho") else {})

    for source, target in PAIRS:
        train = trainer(method, [] if method == "length" else [prompts[source].task()], runs.device)
        for repeat, fold, size in ((r, f, n) for r in range(repeats) for f in folds for n in SIZES):
            runs.ensure(
                f"adaptation/{method}/{target}-{size}-{fold}-{repeat}",
                partial(run, train, prompts[target], fold, repeat, size),
            )


def projections(runs: Runs, prompts: dict[str, Prompt]) -> None:
    """Figure 3: the first fold's test essays in three feature spaces, each flattened by t-SNE."""

    def run(source: Prompt, target: Prompt) -> dict:
        rows = target.rows(0, "test")
        essays = [target.essays[row] for row in rows]
        readings = [read(essay, "en") for essay in essays]
        on_source = trainer("blrr")([source.task()]).markers[0]
        adapted = trainer("ml-rho", [source.task()])([target_sample(target, 0, 0, 100)]).markers[0]
        spaces = {
            "discrete": on_source.features.rows(readings),
            "ml-rho": adapted.features.rows(readings),
            "neural": trainer("cnn")([source.task()]).features(essays),
        }
        marks = target.unit.positions()[rows]
        result = {"marks": marks.tolist()}
        for name, features in spaces.items():
            points = TSNE(random_state=0).fit_transform(features)
            # A number for what the eye is asked to judge: do neighbours have like marks?
            neighbours = KNeighborsRegressor(10).fit(points, marks).predict(None)
            result[name] = {"points": points.tolist(), "r": np.corrcoef(marks, neighbours)[0, 1]}
        return result

    for source, target in PAIRS[1:3]:
        runs.ensure(f"features/{target}", partial(run, prompts[source], prompts[target]))
