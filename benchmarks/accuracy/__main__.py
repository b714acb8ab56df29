"""Prints agreement tables: python -m benchmarks.accuracy DATA [SUITE ...]

Finished folds are kept in --runs, so a stopped run resumes.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from anchormark import Scale
from benchmarks.accuracy import draws
from benchmarks.accuracy.protocols import Trial, a_class, drawn, traits, two_raters
from benchmarks.accuracy.systems import SYSTEMS
from benchmarks.corpora import CORPORA
from benchmarks.results import figure, remembered, table_head, table_row

ASAP_TRAITS = (
    *("score", "content", "organization", "word_choice", "sentence_fluency", "conventions"),
    *("prompt_adherence", "language", "narrativity", "style", "voice"),
)
ELLIPSE_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
SOURCES = {"2": ["1"], "4": ["3"], "6": ["5"], "8": ["7"]}
DETAILS = ("covered", "width", "held", "distrusted", "bias")


def sizes(*counts):
    return {f"{count} marks": draws.at_random(count) for count in counts}


ALL_MARKS = drawn({"all marks": draws.everything}, draws=1)
FEW = sizes(10, 25, 50, 100) | {
    "one mark per score point": draws.one_per_level,
    "exemplars": draws.exemplars,
}
SUITES = {
    "asap": ("asap", ALL_MARKS),
    "asap-few": ("asap", drawn(FEW)),
    "asap-class": ("asap", a_class),
    "asap-related": ("asap", drawn(sizes(10, 25, 50, 100), related=lambda p: SOURCES.get(p, []))),
    "asap-traits": ("asap", traits(ASAP_TRAITS)),
    "ellipse": ("ellipse", ALL_MARKS),
    "ellipse-few": ("ellipse", drawn(sizes(10, 25, 100))),
    "ellipse-traits": ("ellipse", traits(ELLIPSE_TRAITS, Scale(1, 5, 0.5))),
}
for _corpus in ("asap_sas", "merlin", "essay_br"):
    SUITES[_corpus] = (_corpus, ALL_MARKS)
    SUITES[f"{_corpus}-few"] = (_corpus, drawn(sizes(50)))


def measure(suite, trials, system, arguments):
    """For each label and figure, every unit's mean over its folds and draws."""
    found = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for trial in trials:
        path = (
            arguments.runs / arguments.on / suite / system / f"{trial.unit.name}-{trial.fold}.json"
        )
        for label, outcomes in remembered(
            path, partial(SUITES[suite][1], trial, SYSTEMS[system])
        ).items():
            for outcome in outcomes:
                for name, value in outcome.items():
                    found[label][name][trial.unit.name].append(value)
    return {
        label: {name: {u: np.mean(v) for u, v in units.items()} for name, units in named.items()}
        for label, named in found.items()
    }


def mean(by_unit):
    return figure(np.mean(list(by_unit.values())) if by_unit else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument(
        "--systems", nargs="+", choices=SYSTEMS, default=["referee", "fast", "length"]
    )
    parser.add_argument("--on", choices=("test", "dev"), default="test", help="choose on dev")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--runs", type=Path, default=Path("runs/accuracy"))
    arguments = parser.parse_args()
    print(table_head(["suite", "marks", "system", "QWK", *DETAILS, "QWK by unit"]))
    for suite in arguments.suites or SUITES:
        units = CORPORA[SUITES[suite][0]](arguments.data)
        folds = range(min(arguments.folds, len(units[0].folds)))
        trials = [Trial(unit, units, fold, arguments.on) for unit in units for fold in folds]
        for system in arguments.systems:
            for label, found in measure(suite, trials, system, arguments).items():
                each = " ".join(map(figure, found["qwk"].values()))
                means = [mean(found.get(name)) for name in ("qwk", *DETAILS)]
                print(table_row([suite, label, system, *means, each]), flush=True)
        if None not in (human := [two_raters(trial) for trial in trials]):
            print(table_row([suite, "", "two raters", figure(np.mean(human)), *[""] * 6]))


if __name__ == "__main__":
    main()
