"""What each part of `referee` is worth: python -m benchmarks.ablations DATA

Each row takes one part away. The method runs without the screen, on each corpus's first fold.
"""

import argparse
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from anchormark.essays.language import main_language
from anchormark.essays.text import Text
from anchormark.methods.protocol import Task
from anchormark.methods.referee import calibration, fitting, prior_scores, strays, styles
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.representations.encoder_spec import encoder_for
from anchormark.representations.features import Recipe, represent
from benchmarks.accuracy.protocols import DRAWS, Trial, figures
from benchmarks.corpora import CORPORA
from benchmarks.results import figure, remembered, table_head, table_row

SIZES = (10, 25, 100)
MOST_UNMARKED = 600


def without_kernels(*numbers):
    def muted(style):
        variances = tuple(0 if n in numbers else v for n, v in enumerate(style.variances))
        return replace(style, variances=variances)

    return styles, "STYLES", tuple(map(muted, styles.STYLES))


def level_prior(style):
    return replace(style, overall=0, control=0, accuracy=0)


ABLATIONS = {
    "Nothing": [],
    "The prior as the mean": [(styles, "STYLES", tuple(map(level_prior, styles.STYLES)))],
    "Shared wording in the prior": [(prior_scores, "_WORDING_WEIGHT", 0)],
    "The encoder's imitation of the overall score": [(prior_scores, "_IMITATION_IN_OVERALL", 0)],
    "The rate of errors": [],
    "Two of the three styles": [(styles, "STYLES", styles.STYLES[:1])],
    "The n-gram kernel": [without_kernels(2)],
    "Less weight on rare n-grams": [
        (fitting, "ngram_scales", lambda pool, marks: np.ones(pool.ngrams.shape[1]))
    ],
    "Setting stray marks aside": [(strays, "_BY_LUCK", 0)],
    "The encoder and the errors": [],
    "The stretch": [(calibration, "stretch", lambda unseen, targets: 1.0)],
}


@cache
def represented(written):
    language = main_language(written)
    texts = [Text.of(text, language) or Text.of(".") for text in written]
    return represent(texts, Recipe(language, tuple(prior_coefficients()), encoder_for(language)))


def agreement(trial, removed):
    """The mean QWK at each size."""
    offered, scored = trial.rows
    offered, positions = trial.random().permutation(offered)[:MOST_UNMARKED], trial.unit.positions()
    texts = tuple(trial.texts([*offered, *scored]))
    features, scale = represented(texts), trial.unit.scale
    if "errors" in removed:
        features = replace(features, errors=features.errors[:, :0])
    if "encoder and" in removed:
        features = replace(features, vectors=features.vectors[:, :0])
    tasks = []
    for size in SIZES:
        for draw in range(DRAWS):
            random, marks = trial.random(size, draw), np.zeros(1)
            while np.nanstd(marks) == 0:  # Marks that are all alike would be refused.
                marks = np.where(
                    random.permutation(len(offered)) < size, positions[offered], np.nan
                )
            tasks.append(Task(texts[: len(offered)], marks, scale.levels))
    with ExitStack() as patches:
        for target in ABLATIONS[removed]:
            patches.enter_context(patch.object(*target))
        fitted = fitting.fit_prompt(tasks, features[: len(offered)], share_traits=False)
    truth = trial.unit.values()[scored]
    kappas = [
        figures({"estimate": scale.value(estimates)}, truth, scale)["qwk"]
        for estimates in fitted.predictor(features[len(offered) :]).T
    ]
    return np.reshape(kappas, (len(SIZES), DRAWS)).mean(axis=1).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", choices=("test", "dev"), default="test")
    parser.add_argument("--runs", type=Path, default=Path("runs/ablations"))
    arguments = parser.parse_args()
    corpora = {name: read(arguments.data) for name, read in CORPORA.items()}
    print(table_head(["Without", *corpora, *(f"{size} marks" for size in SIZES)]))
    for number, removed in enumerate(ABLATIONS):
        folder = arguments.runs / arguments.on / str(number)
        by_corpus = [
            np.mean(
                [
                    remembered(
                        folder / f"{name}-{unit.name}.json",
                        partial(agreement, Trial(unit, units, 0, arguments.on), removed),
                    )
                    for unit in units
                ],
                axis=0,
            )
            for name, units in corpora.items()
        ]
        means = [*np.mean(by_corpus, axis=1), *np.mean(by_corpus, axis=0)]
        print(table_row([removed, *map(figure, means)]), flush=True)


if __name__ == "__main__":
    main()
