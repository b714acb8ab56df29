"""What a mark scheme adds on ASAP-SAS: python -m benchmarks.scheme DATA

The schemes in `asap_sas/points` are model-written. Each fold gives the method 300 of its answers
to learn from, most of them unmarked.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import anchormark
from anchormark.essays.in_memory import collection_of
from anchormark.essays.scheme import points_in
from benchmarks.accuracy.protocols import DRAWS, rounded_qwk
from benchmarks.corpora import asap_sas
from benchmarks.results import figure, table_head, table_row

MARKS, OFFERED = (10, 25, 50), 300
OTHER_PROMPT = {"1": "5", "2": "6", "5": "1", "6": "2"}


def schemes(data, unit):
    def of(name):
        return points_in((data / f"asap_sas/points/{name}.txt").read_text(encoding="utf-8"))

    # Openings of answers drawn whatever their marks: on the subject, but not what earns marks.
    drawn = np.random.default_rng(0).choice(unit.texts, 7)
    return {
        "No scheme": None,
        "The prompt's scheme": of(unit.name),
        "Another prompt's": of(OTHER_PROMPT[unit.name]),
        "Random answers' first ten words": [" ".join(text.split()[:10]) for text in drawn],
    }


def trial(unit, answers, points, fold, arguments):
    """For each number of marks, each draw's QWK; and the share held for a contradiction."""
    random = np.random.default_rng([int(unit.name), fold])
    offered, scored = unit.split(fold, arguments.on)
    offered, values = random.permutation(offered)[:OFFERED], unit.values()
    draws = {f"{n}#{k}": random.permutation(offered)[:n] for n in MARKS for k in range(DRAWS)}
    draws = {name: set(rows) for name, rows in draws.items() if np.ptp(values[rows])}
    # Copies of an essay share its reading, so each answer is read once for all the folds.
    essays = tuple(
        replace(
            answers.essays[row], marks={d: f"{values[row]:g}" for d in draws if row in draws[d]}
        )
        for row in offered
    )
    scorer = anchormark.fit(
        replace(answers, essays=essays, mark_columns=tuple(draws)),
        scale=unit.scale,
        points=points,
        preset=arguments.preset,
        options={"share_traits": False},
        so_far=True,
    )
    results = scorer.mark(replace(answers, essays=tuple(answers.essays[row] for row in scored)))
    found = defaultdict(list)
    for name, own in results.items():
        estimates = np.nan_to_num(np.array([result.estimate for result in own], float))
        found[int(name.partition("#")[0])].append(
            rounded_qwk(values[scored], estimates, unit.scale.levels)
        )
    held = [any(f.code == "contradicts" for f in r.flags) for own in results.values() for r in own]
    return [*(np.mean(found[count]) for count in MARKS), np.mean(held)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset", choices=("standard", "fast"), default="standard")
    parser.add_argument("--on", choices=("test", "dev"), default="test", help="choose on dev")
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    found = defaultdict(list)
    for unit in asap_sas(arguments.data):
        if unit.name in OTHER_PROMPT:
            answers = collection_of(unit.texts)
            for name, points in schemes(arguments.data, unit).items():
                found[name] += (
                    trial(unit, answers, points, fold, arguments) for fold in range(arguments.folds)
                )
    print(table_head(["QWK", *(f"{count} marks" for count in MARKS), "Held as `contradicts`"]))
    for name, trials in found.items():
        *qwks, held = np.mean(trials, axis=0)
        print(table_row([name, *map(figure, qwks), f"{held:.1%}"]))


if __name__ == "__main__":
    main()
