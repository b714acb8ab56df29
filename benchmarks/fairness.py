"""Fairness on ELLIPSE: learn from train, mark test, and compare the subgroups. Prints Markdown.

python -m benchmarks.fairness DATA [--preset fast]
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import permutation_test

from anchormark import evaluate, fit
from anchormark.evaluation.figures import Undefined
from anchormark.evaluation.sample import NO_GROUP
from benchmarks.corpora import Unit, ellipse
from benchmarks.results import figure, table_head, table_row

COLUMNS = {
    "gender": "Gender",
    "race_ethnicity": "Race or ethnicity",
    "ses": "Economic status",
    "grade": "Grade",
}
FEW_MARKS, DRAWS = 25, 5


def audited(unit: Unit, method: str, preset: str, draw: int | None = None):
    """The test essays' figures and results. With `draw`, it learns from only a few marks."""
    learnt, test = unit.split(0, "test")
    texts, marks = unit.texts, unit.values()
    given = marks[learnt]
    if draw is not None:
        given[np.random.default_rng(draw).permutation(len(given))[FEW_MARKS:]] = np.nan
    scorer = fit(
        [texts[row] for row in learnt],
        given,
        scale=unit.scale,
        method=method,
        preset=preset,
        between_steps=True,
    )
    results = scorer.score([texts[row] for row in test])
    evaluation = evaluate(
        [""] * len(test),
        marks[test],
        scale=unit.scale,
        scores=[result.estimate for result in results],
        groups={column: [unit.rows[row][column] for row in test] for column in COLUMNS},
    )
    return evaluation.sections[0].systems[0], results


def shown(value, signed: bool = False) -> str:
    if isinstance(value, Undefined):
        return "undefined"
    return "+" * (signed and value >= 0) + figure(value)


def differences(systems) -> dict[tuple[str, str], float]:
    found = defaultdict(list)
    for fairness in (fairness for system in systems for fairness in system.fairness):
        for group in fairness.groups:
            found[fairness.column, group.name].append(group.difference)
    return {group: fmean(values) for group, values in found.items()}


def chance_of_no_difference(groups):
    """A permutation test, which holds for small counts. An essay's draws move together."""

    def between(*samples, axis):
        return sum(each.sum(axis) ** 2 / each.shape[axis] for each in samples)

    return float(permutation_test(groups, between, alternative="greater", batch=500, rng=0).pvalue)


def sizeable_groups(rows: list[dict], column: str) -> dict:
    names = np.array([row.get(column, "") for row in rows])
    return {name: names == name for name in np.unique(names) if np.sum(names == name) >= 50}


def print_holds(rows: list[dict], results) -> None:
    held = np.array([result.source == "held" for result in results], float)
    print(table_head(["Holds", "p of no difference"]))
    for column, title in COLUMNS.items():
        groups = [held[members] for members in sizeable_groups(rows, column).values()]
        print(table_row([title, figure(chance_of_no_difference(groups))]))


def print_overall(named: dict[str, list]) -> None:
    print(table_head(["", "QWK", "Correlation", "SMD"]))
    for name, systems in named.items():
        own = [(s.rounded.qwk, s.unrounded.correlation, s.unrounded.smd) for s in systems]
        qwk, correlation, smd = np.mean(own, axis=0).tolist()
        print(table_row([name, shown(qwk), shown(correlation), shown(smd, True)]))


def print_groups(system, others: list[dict], rows: list[dict], results) -> None:
    heads = ["Group", "Essays", "Held", "QWK", "Difference", "95% interval"]
    print(table_head([*heads, f"With {FEW_MARKS} marks", "Length only"]))
    for fairness in system.fairness:
        column = fairness.column
        for group in fairness.groups:
            held = fmean(
                result.source == "held"
                for row, result in zip(rows, results, strict=True)
                if (row[column] or NO_GROUP) == group.name
            )
            ends = group.interval
            cells = [
                f"{COLUMNS[column]}: {group.name}" + " (small)" * group.small,
                f"{group.essays:,}",
                f"{held:.1%}",
                shown(group.qwk),
                shown(group.difference, True),
                ""
                if isinstance(ends, Undefined)
                else f"{shown(ends.low, True)} to {shown(ends.high, True)}",
                *(shown(other[column, group.name], True) for other in others),
            ]
            print(table_row(cells))


def print_analyses(system) -> None:
    heads = ["Overall score accuracy", "Overall score difference", "Conditional score difference"]
    print(table_head(["", "Every group within ±.10", *heads]))
    for fairness, check in zip(system.fairness, system.checks[-len(COLUMNS) :], strict=True):
        analyses = (getattr(fairness, head.lower().replace(" ", "_")) for head in heads)
        cells = (
            f"{each.r2:z.2%} (p {'< .001' if each.p < 0.001 else f'= {figure(each.p)}'})"
            for each in analyses
        )
        print(table_row([COLUMNS[fairness.column], check.verdict, *cells]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset", choices=("standard", "fast"), default="standard")
    arguments = parser.parse_args()
    (unit,) = ellipse(arguments.data)
    system, results = audited(unit, "referee", arguments.preset)
    few = [audited(unit, "referee", arguments.preset, draw)[0] for draw in range(DRAWS)]
    length = [audited(unit, "length", arguments.preset)[0]]
    print_overall({"All marks": [system], f"{FEW_MARKS} marks": few, "Length only": length})
    print()
    rows = [unit.rows[row] for row in unit.split(0, "test")[1]]
    print_groups(system, [differences(few), differences(length)], rows, results)
    print()
    print_analyses(system)
    print()
    print_holds(rows, results)


if __name__ == "__main__":
    main()
