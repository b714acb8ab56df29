"""What the review list is worth, and how often the class pass speaks up. Prints Markdown.

python -m benchmarks.review DATA [remarking] [slips] [flags] [copies]

Finished pieces are kept in --runs, so a stopped run resumes. Delete that folder after a change.
"""

from functools import partial

import numpy as np

from anchormark import AnchormarkError, fit
from anchormark.essays.in_memory import collection_of
from anchormark.essays.text import Text
from anchormark.marks.agreement import qwk
from anchormark.review.near_copies import NearCopies
from benchmarks.corpora import CORPORA, asap
from benchmarks.parts import Parts
from benchmarks.results import figure, remembered, table_head, table_row

MARKS, UNMARKED, RANDOM_FIFTHS = 25, 175, 50


def drawn(unit, draw, on):
    """Each draw is on the next fold. The first of the essays seen are the marked ones."""
    random = np.random.default_rng([int(unit.name), draw])
    learnt, judged = unit.split(draw % len(unit.folds), on)
    seen = random.permutation(learnt)[: MARKS + UNMARKED]
    marks = np.where(np.arange(len(seen)) < MARKS, unit.values()[seen], np.nan)
    return [unit.rows[row]["text"] for row in seen], marks, judged, random


def reviewed(scorer, texts, marks=None):
    essays = collection_of(texts, marks)
    return scorer.review(essays)["mark"]


def remark(unit, draw, arguments):
    """QWK as the model leaves it, and with a random fifth and the top fifth put right."""
    texts, marks, judged, random = drawn(unit, draw, arguments.on)
    scorer = fit(texts, marks, scale=unit.scale, preset=arguments.preset)
    results = reviewed(scorer, [unit.rows[row]["text"] for row in judged])
    scale, truth = unit.scale, unit.positions()[judged]
    given = np.array([scale.nearest(scale.position_of_value(r.estimate or 0)) for r in results])

    def with_first_fifth_remarked(order):
        return qwk(truth, np.where(np.argsort(order) < len(order) // 5, truth, given))

    by_chance = [
        with_first_fifth_remarked(random.permutation(len(truth))) for _ in range(RANDOM_FIFTHS)
    ]
    ranked = np.lexsort((random.random(len(truth)), [-result.review for result in results]))
    return [qwk(truth, given), float(np.mean(by_chance)), with_first_fifth_remarked(ranked)]


def over_draws(measure, arguments):
    folder = arguments.runs / arguments.on / arguments.preset / measure.__name__
    return np.array(
        [
            [
                remembered(folder / f"{unit.name}-{n}.json", partial(measure, unit, n, arguments))
                for n in range(arguments.draws)
            ]
            for unit in asap(arguments.data)
        ]
    )


def remarking(arguments):
    found = over_draws(remark, arguments).mean(axis=1)
    gains = found[:, 2] - found[:, 1]
    print(table_head(["None remarked", "A random fifth", "The top fifth", "Gain", "By prompt"]))
    means = [*found.mean(axis=0).tolist(), gains.mean().item()]
    print(table_row([*map(figure, means), " ".join(map(figure, gains.tolist()))]))


def slip(unit, draw, arguments):
    """Moves one mark by half the scale. Is it pointed out, and how many of the rest are?"""
    texts, marks, _, _ = drawn(unit, draw, arguments.on)
    texts, marks, scale = texts[: MARKS + 5], marks[: MARKS + 5], unit.scale
    level, half = scale.position_of_value(marks[0]), scale.levels // 2
    marks[0] = scale.value(level - half if level >= half else level + half)
    try:
        scorer = fit(texts, marks, scale=scale, preset=arguments.preset)
    except AnchormarkError:
        return [0, 0]
    flagged = [any(f.code == "slip" for f in r.flags) for r in reviewed(scorer, texts, marks)]
    return [int(flagged[0]), sum(flagged[1:]) / (MARKS - 1)]


def slips(arguments):
    found = over_draws(slip, arguments).reshape(-1, 2)
    print(table_head(["Classes", "Planted slips pointed out", "Other marks pointed out"]))
    print(table_row([len(found), *(f"{share:.1%}" for share in found.mean(axis=0))]))


def flags(arguments):
    print(table_head(["Corpus", "Essays", "Near-copy"]))
    for name, corpus in CORPORA.items():
        counts = np.zeros(2, int)
        for unit in corpus(arguments.data):
            texts = [Text.of(text) for text in unit.texts]
            copies = NearCopies().add([""] * len(texts), texts)
            counts += [len(texts), len(copies)]
        print(table_row([name, f"{counts[0]:,}", counts[1]]))


def copies(arguments):
    """Plants 200 copies, with some words changed at random, among the essays on one prompt."""
    texts = [Text.of(text) for text in asap(arguments.data)[0].texts]
    random, shares = np.random.default_rng(0), (0, 0.05, 0.1, 0.15, 0.2)
    index = NearCopies()
    index.add([str(row) for row in range(len(texts))], texts)
    found = []
    for number, share in enumerate(shares):
        rows = range(200 * number, 200 * (number + 1))
        planted = [
            " ".join("other" if random.random() < share else word for word in texts[row].split())
            for row in rows
        ]
        named = index.add([""] * len(rows), planted)
        found.append(np.mean([named.get(at) == str(row) for at, row in enumerate(rows)]))
    print(table_head(["Words changed", *(f"{share:.0%}" for share in shares)]))
    print(table_row(["Copies found", *(f"{share:.0%}" for share in found)]))


if __name__ == "__main__":
    Parts(__doc__, "runs/review", remarking, slips, flags, copies).run()
