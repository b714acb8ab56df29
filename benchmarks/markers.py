"""Five markers, two of them off: python -m benchmarks.markers DATA --draws 8

Each has a class of 36. One is harsh and one generous by 0.6 standard deviations,
on top of the raters' marks. The method runs without the screen.
"""

from functools import partial
from itertools import product

import numpy as np

from anchormark.essays.text import Text
from anchormark.methods import referee
from anchormark.methods.protocol import Rating, Settings, Task
from anchormark.review.moderation import adjustments, moderated
from benchmarks.accuracy.protocols import rounded_qwk
from benchmarks.corpora import asap, ellipse
from benchmarks.parts import Parts
from benchmarks.results import figure, remembered, table_head, table_row

CLASS_SIZE, COMMON, MARKS_EACH = 36, 5, (10, 20)
OFFSETS = np.array([-0.6, 0.6, 0, 0, 0])
SETTING_ERROR, MARKING_ERROR = 0.6, 0.35
"""In standard deviations: of the ability that sets go by, and of a mark for a common essay."""
IN_CLASSES = CLASS_SIZE * len(OFFSETS)
DESIGNS = list(product(("Mixed", "Set"), (0, COMMON)))


def marked(texts, truth, levels, classes, common, each, offsets, random):
    """A shifted mark is rounded up or down at random, so that its mean shift is the offset."""
    spread, ratings = truth.std(), []
    for marker, offset in enumerate(offsets):
        rows = [*np.flatnonzero(classes == marker)[:each], *range(IN_CLASSES, IN_CLASSES + common)]
        slips = random.normal(0, MARKING_ERROR, len(rows)) * (np.array(rows) >= IN_CLASSES)
        marks = np.floor(truth[rows] + spread * (offset + slips) + random.random(len(rows)))
        ratings += map(Rating, rows, [str(marker)] * len(rows), marks.clip(0, levels - 1))
    rows, _, marks = zip(*ratings, strict=True)
    counts = np.bincount(rows, minlength=len(texts))
    positions = np.bincount(rows, marks, len(texts)) / np.where(counts, counts, np.nan)
    return Task(texts, positions, levels, ratings=ratings)


def after_moderation(task, estimates, markers):
    """Every essay's level in the column `moderated`."""
    positions = estimates.copy()
    for row, position in moderated(task.ratings, estimates, adjustments(markers)[0]).items():
        positions[row] = position
    return np.floor(positions + 0.5).clip(0, task.levels - 1)


def year_group(unit, number, arguments):
    """For each design and number of marks: the off and the fair named, the gap left, QWK lost."""
    random = np.random.default_rng([len(unit.rows), number])
    offered = np.flatnonzero(unit.folds[0] != "test") if arguments.on == "dev" else len(unit.rows)
    rows = random.permutation(offered)[: IN_CLASSES + COMMON]
    texts, truth = [Text.of(unit.rows[row]["text"]) for row in rows], unit.positions()[rows]
    ability = (truth + random.normal(0, SETTING_ERROR * truth.std(), len(rows)))[:IN_CLASSES]
    sets = random.permutation(len(OFFSETS))[ability.argsort().argsort() // CLASS_SIZE]
    classes = {"Mixed": np.arange(IN_CLASSES) % len(OFFSETS), "Set": sets}
    settings, found = Settings(arguments.preset, options={"share_traits": False}), []
    for (kind, common), each in product(DESIGNS, MARKS_EACH):
        design = texts, truth, unit.scale.levels, classes[kind], common, each
        off, alike = (marked(*design, offsets, random) for offsets in (OFFSETS, 0 * OFFSETS))
        fit = referee.fit([off, alike, Task(texts, alike.positions, alike.levels)], [], settings)
        severity, named = fit.markers[0].severity, fit.markers[0].differ
        estimates = fit.model.estimates(texts, [0, 1, 2]).T
        moderated_marks = after_moderation(off, estimates[0], fit.markers[0])
        harsh, generous = (np.flatnonzero(classes[kind] == marker)[:each] for marker in (0, 1))
        before, after = (
            np.mean((marks - truth)[generous]) - np.mean((marks - truth)[harsh])
            for marks in (off.positions, moderated_marks)
        )
        unmarked = np.isnan(alike.positions)
        without, with_names, applied = (
            rounded_qwk(np.floor(truth + 0.5), own, alike.levels)
            for own in (
                np.where(unmarked, estimates[2], alike.positions),
                np.where(unmarked, estimates[1], alike.positions),
                after_moderation(alike, estimates[1], fit.markers[1]),
            )
        )
        found.append(
            [
                np.mean(named[:2] & (severity * OFFSETS < 0)[:2]),
                np.mean(named[2:]),
                after / before,
                without - with_names,
                without - applied,
            ]
        )
    return found


def moderation(arguments):
    heads = ["Corpus", "Classes", "Common essays", "Marks each", "Off: named", "Fair: named"]
    print(table_head([*heads, "Gap left", "Alike: QWK lost in mark", "In moderated"]))
    for name, read, draws in [("ASAP", asap, 1), ("ELLIPSE", ellipse, 8)]:
        folder = arguments.runs / arguments.on / arguments.preset
        found = [
            remembered(folder / f"{unit.name}-{n}.json", partial(year_group, unit, n, arguments))
            for unit in read(arguments.data)
            for n in range(draws * arguments.draws)
        ]
        for (design, each), means in zip(
            product(DESIGNS, MARKS_EACH), np.mean(found, axis=0), strict=True
        ):
            shares = (f"{share:.0%}" for share in means[:3])
            print(table_row([name, *design, each, *shares, *map(figure, means[3:])]))


if __name__ == "__main__":
    Parts(__doc__, "runs/markers", moderation).run()
