"""A teacher's class with a handful of her marks, and the checks that may hold it. Prints Markdown.

python -m benchmarks.handful DATA [handful] [shuffled] [judged] [narrow] [mixed]

Every class is a fit of its own, on essays of the first fold. Finished pieces are kept in --runs,
so a stopped run resumes.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from anchormark import AnchormarkError, Scale, fit
from anchormark.marks.agreement import qwk
from benchmarks.corpora import asap, ellipse
from benchmarks.parts import Parts
from benchmarks.results import figure, remembered, table_head, table_row

CLASS_SIZE, COUNTS = 28, (6, 8, 10)
# These prompts' published marks add two raters' up.
ONE_RATER_S_SCALE = {"1": Scale(1, 6), "7": Scale(0, 15), "8": Scale(0, 30)}
_COLUMNS = ("model", "hers", "other")
ELLIPSE_PROMPTS = 5
"""ELLIPSE is pooled, and gets as many classes as this many prompts would."""
SLICES = {
    "At random": (0, 1),
    "The top third": (2 / 3, 1),
    "The top two thirds": (1 / 3, 1),
    "The bottom third": (0, 1 / 3),
    "The middle half": (1 / 4, 3 / 4),
}


@dataclass(frozen=True)
class Class:
    texts: list[str]
    hers: np.ndarray
    other: np.ndarray
    """The second rater's marks, or hers where there is only one rater."""
    scale: Scale
    random: np.random.Generator

    def marks(self, rows, values=None):
        marks = np.full(len(self.texts), np.nan)
        marks[rows] = self.hers[rows] if values is None else values
        return marks


def drawn(unit, number, on, size):
    random = np.random.default_rng([len(unit.rows), number])
    rows = random.permutation(unit.split(0, on)[1])[:size]
    scale = ONE_RATER_S_SCALE.get(unit.name, unit.scale)
    columns = ("rater1", "rater2") if "rater1" in unit.rows[0] else ("score", "score")
    hers, other = (
        np.array([on_scale(float(unit.rows[row][name]), scale) for row in rows]) for name in columns
    )
    return Class([unit.rows[row]["text"] for row in rows], hers, other, scale, random)


def on_scale(value, scale):
    return float(scale.mark(scale.position_of_value(value)))


def over_classes(name, measure, arguments, size=CLASS_SIZE):
    """By corpus, a list for each prompt of what `measure` gives on each of its classes."""

    def on_prompt(unit, count):
        return [measure(drawn(unit, number, arguments.on, size)) for number in range(count)]

    folder = arguments.runs / arguments.on / arguments.preset / f"{name}-{arguments.draws}"
    return {
        corpus: [
            remembered(folder / f"{unit.name}.json", partial(on_prompt, unit, count))
            for unit in units(arguments.data)
        ]
        for corpus, units, count in [
            ("ASAP", asap, arguments.draws),
            ("ELLIPSE", ellipse, ELLIPSE_PROMPTS * arguments.draws),
        ]
    }


def hold_on(essays, marks, arguments, **choices):
    """Why the class gets no marks, or None if it gets them."""
    try:
        scorer = fit(
            essays.texts, marks, preset=arguments.preset, **{"scale": essays.scale} | choices
        )
    except AnchormarkError:
        return "refused"
    doubt = scorer.standard().doubt
    return doubt and doubt.code


def share(prompts, is_counted=bool):
    return f"{np.mean([is_counted(each) for classes in prompts for each in classes]):.1%}"


def marked_class(count, method, preset, essays):
    """A held essay counts with its rounded estimate, and a refused class with her mean mark."""
    scale, usual = essays.scale, on_scale(essays.hers[:count].mean(), essays.scale)
    found = {"hers": essays.hers[count:].tolist(), "other": essays.other[count:].tolist()}
    found["marked"] = [essays.hers[:count].tolist(), essays.other[:count].tolist()]
    try:
        marks = essays.marks(np.arange(count))
        scorer = fit(essays.texts, marks, scale=scale, method=method, preset=preset)
    except AnchormarkError:
        return found | {"model": [usual] * len(found["hers"]), "no marks": True}
    results = scorer.score(essays.texts[count:])
    ranges = [(r.low, mark, r.high) for r, mark in zip(results, found["hers"], strict=True)]
    low, hers, high = np.array([each for each in ranges if None not in each]).T
    return found | {
        "model": [usual if r.estimate is None else on_scale(r.estimate, scale) for r in results],
        "no marks": all(result.mark is None for result in results),
        "beyond": np.mean([any(f.code == "beyond-marks" for f in r.flags) for r in results]),
        "covered": np.mean((low <= hers) & (hers <= high)),
        "width": np.mean(high - low) / (scale.best - scale.worst),
    }


def pooled_qwk(prompts, column):
    def pooled(classes, name):
        return np.concatenate([each[name] for each in classes])

    return float(np.mean([qwk(pooled(own, column), pooled(own, "other")) for own in prompts]))


def with_her_marks(found):
    """The whole class, as she would hand it back."""
    hers, other = found["marked"]
    return {name: (other if name == "other" else hers) + found[name] for name in _COLUMNS}


def handful(arguments):
    """On ASAP the model is set against the other rater, and on ELLIPSE against the only mark."""
    agreements = ["Model", "Length only", "Two raters", "Behind them by", "Over all 28"]
    checks = ["Classes given no marks", "Beyond the marks", "Ranges hold her mark", "Width"]
    print(table_head(["Corpus", "Marks", *agreements, *checks]))
    for count in COUNTS:
        model, length = (
            over_classes(
                f"{method}-{count}", partial(marked_class, count, method, preset), arguments
            )
            for method, preset in (("referee", arguments.preset), ("length", "fast"))
        )
        for corpus, prompts in model.items():
            ours, raters = pooled_qwk(prompts, "model"), pooled_qwk(prompts, "hers")
            figures = [ours, pooled_qwk(length[corpus], "model")]
            whole = [[*map(with_her_marks, classes)] for classes in prompts]
            behind = raters - ours, pooled_qwk(whole, "hers") - pooled_qwk(whole, "model")
            figures += [raters, *behind] if corpus == "ASAP" else [None] * 3
            fitted = [each for classes in prompts for each in classes if "width" in each]
            means = [np.mean([c[name] for c in fitted]) for name in ("beyond", "covered", "width")]
            shares = [share(prompts, lambda c: c["no marks"]), *(f"{m:.1%}" for m in means)]
            print(table_row([corpus, count, *map(figure, figures), *shares]))


def print_shares(heading, rows, is_counted=bool):
    print(table_head([heading, "ASAP", "ELLIPSE"]))
    for label, found in rows.items():
        print(table_row([label, *(share(prompts, is_counted) for prompts in found.values())]))


def shuffled(arguments):
    def held(count, essays):
        marks = essays.marks(np.arange(count), essays.random.permutation(essays.hers[:count]))
        return hold_on(essays, marks, arguments)

    rows = {
        f"{count} of {size}": over_classes(
            f"shuffled-{count}", partial(held, count), arguments, size
        )
        for count, size in ((8, CLASS_SIZE), (25, 50))
    }
    print_shares("Held, with marks shuffled", rows)


def judged(arguments):
    """Five marks and 30 random pairs. She prefers her higher mark, and tosses a coin on a tie."""

    def held(honest, essays):
        pairs = [essays.random.permutation(CLASS_SIZE)[:2].tolist() for _ in range(30)]
        judgements = [sorted(pair, key=lambda row: -essays.hers[row] * honest) for pair in pairs]
        marks = essays.marks(np.arange(5))
        return hold_on(essays, marks, arguments, judgements=judgements)

    rows = {
        label: over_classes(f"judged-{honest}", partial(held, honest), arguments)
        for label, honest in (("Her own judgements", True), ("Coin tosses", False))
    }
    print_shares("Held, with 5 marks and 30 judgements", rows)


def narrow(arguments):
    def held(least, most, essays):
        ranked = np.argsort(essays.hers, kind="stable")
        rows = essays.random.permutation(ranked[int(least * len(ranked)) : int(most * len(ranked))])
        return hold_on(essays, essays.marks(rows[:25]), arguments)

    rows = {
        label: over_classes(f"narrow-{number}", partial(held, *ends), arguments, 120)
        for number, (label, ends) in enumerate(SLICES.items())
    }
    print_shares(
        "Held as `narrow-marks`, with 25 of 120 marked", rows, {"narrow-marks"}.__contains__
    )
    print()
    print_shares("Held for any reason", rows)


def mixed(arguments):
    """The last 10 of 25 marks are multiplied, and no scale is stated."""

    def held(ratio, essays):
        values = essays.hers[:25] * np.repeat([1, ratio], [15, 10])
        values = np.round(values / essays.scale.step) * essays.scale.step
        return hold_on(essays, essays.marks(np.arange(25), values), arguments, scale=None)

    ratios = {"One total": 1, "Out of 6 and 10": 10 / 6, "Out of 20 and 100": 5}
    rows = {
        label: over_classes(f"mixed-{ratio:.1f}", partial(held, ratio), arguments, 40)
        for label, ratio in ratios.items()
    }
    print_shares("Asked about, or refused", rows, ("mixed-scales", "refused").__contains__)


if __name__ == "__main__":
    parser = Parts(__doc__, "runs/handful", handful, shuffled, judged, narrow, mixed)
    parser.set_defaults(draws=20)
    parser.run()
