"""Suggested marks against random ones: python -m benchmarks.suggestions DATA

Each draw takes 500 of the essays on offer as the class. Suggestions come in rounds, with a new fit
before each, as when `anchormark suggest` is run again. Essays are not screened.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from anchormark.essays.text import Text
from anchormark.marks.agreement import qwk
from anchormark.methods import length
from anchormark.methods.protocol import Settings, Task
from anchormark.methods.referee.fitting import fit_prompt
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.representations.encoder_spec import encoder_for
from anchormark.representations.features import Recipe, represent
from anchormark.representations.small_reader import small_reader_for
from anchormark.review.sampling import design_of, spread_sample
from benchmarks.corpora import CORPORA
from benchmarks.results import figure, table_head, table_row

SIZES = (10, 15, 25)
CLASS_SIZE = 500
DRAWS = 5


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", choices=("test", "dev"), default="test", help="choose on dev")
    parser.add_argument("--preset", choices=("standard", "fast"), default="standard")
    return parser


def represented(texts, preset):
    encoder = encoder_for("en") if preset == "standard" else None
    reader = "" if encoder else small_reader_for("en")
    return represent(texts, Recipe("en", tuple(prior_coefficients()), encoder, reader=reader))


def task_with(marked, texts, positions, levels, judgements=()):
    known = np.full(len(texts), np.nan)
    known[marked] = positions[marked]
    return Task(texts, known, levels, judgements=judgements)


def rounded_qwk(truth, estimates, levels):
    return np.nan_to_num(qwk(truth, np.floor(estimates + 0.5).clip(0, levels - 1)))


def one_draw(texts, features, positions, levels, pool, scored):
    """QWK by way of choosing and number of marks. `pool` is already in a random order."""
    own, unseen = features[pool], features[scored]
    own_texts, truth = [texts[row] for row in pool], positions[scored]

    def task(marked):
        return task_with(marked, own_texts, positions[pool], levels)

    def judge(marked, estimate):
        # Marks that are all the same are refused, which counts as no agreement.
        alike = np.ptp(positions[pool][marked]) == 0
        return 0.0 if alike else rounded_qwk(truth, estimate(task(marked)), levels)

    def by_referee(task):
        fits.append(fit_prompt([task], own))
        return fits[-1].predictor(unseen)[:, 0]

    def by_length(task):
        return length.fit([task], [], Settings()).model.estimate([texts[r] for r in scored], 0)

    found, suggested, fits = {}, [], [fit_prompt([task([])], own)]
    for size in SIZES:
        ranked = np.argsort(fits[-1].estimates[:, 0]).tolist()
        design = design_of(own_texts, fits[-1].estimates[:, 0])[ranked]
        suggested += spread_sample(ranked, size - len(suggested), set(suggested), (), design)
        found["suggested", size] = judge(suggested, by_referee)
    for size in SIZES:
        found["random", size] = judge(np.arange(size), by_referee)
        found["random, length only", size] = judge(np.arange(size), by_length)
    return found


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--corpus", choices=("asap", "ellipse"), default="asap")
    parser.add_argument("--draws", type=int, default=DRAWS, help="for each fold")
    arguments = parser.parse_args()
    found = defaultdict(list)
    for number, unit in enumerate(CORPORA[arguments.corpus](arguments.data)):
        texts = [Text.of(text) for text in unit.texts]
        essays = texts, represented(texts, arguments.preset), unit.positions(), unit.scale.levels
        for fold, draw in np.ndindex(len(unit.folds), arguments.draws):
            offered, scored = unit.split(fold, arguments.on)
            pool = np.random.default_rng([number, fold, draw]).permutation(offered)[:CLASS_SIZE]
            for key, value in one_draw(*essays, pool, scored).items():
                found[key].append(value)
    print(table_head(["choice", *(f"{size} marks" for size in SIZES)]))
    for way in dict.fromkeys(way for way, _ in found):
        print(table_row([way, *(figure(float(np.mean(found[way, size]))) for size in SIZES)]))
    gains = [np.subtract(found["suggested", size], found["random", size]) for size in SIZES]
    cells = [f"{gain.mean():+.3f} ± {gain.std() / len(gain) ** 0.5:.3f}" for gain in gains]
    print(table_row(["gain ± standard error", *cells]))


if __name__ == "__main__":
    main()
