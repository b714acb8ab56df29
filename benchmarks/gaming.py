"""What tampering gains, and what the guards cost honest essays. Prints Markdown.

python -m benchmarks.gaming DATA [tampered] [agreement] [honest] [subgroups]

Finished pieces are kept in --runs, so a stopped run resumes. Delete that folder after a change.
"""

import argparse
import re
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
from scipy.stats import chi2_contingency

from anchormark import fit
from anchormark.essays.cleaning import clean
from anchormark.essays.in_memory import collection_of
from anchormark.marks.agreement import qwk
from anchormark.marks.screening import Screen, Screened
from benchmarks.corpora import CORPORA
from benchmarks.fairness import COLUMNS
from benchmarks.results import figure, remembered, table_head, table_row
from benchmarks.tampering import PADDINGS, PROMPT_PASTED, REPLACEMENTS, Materials

SETTINGS = {"25 marks": (25, 30), "all marks": (None, None)}
"""How many essays are marked, and how many are seen in all: a small class is the hardest case."""
MOST_WITH_A_PROMPT = 250
"""A prompt changes the text of the essays that quote it, and each must then be encoded anew."""


@cache
def units_of(corpus, data):
    return CORPORA[corpus](data)


def rows_of(unit, setting, on):
    """The rows that are learnt from, how many of the first are marked, and the rows judged."""
    marked, seen = SETTINGS[setting]
    learnt, judged = map(np.random.default_rng(0).permutation, unit.split(0, on))
    return learnt[:seen], len(learnt[:marked]), judged


def texts_of(unit, rows):
    return [unit.rows[row]["text"] for row in rows]


def scorer_for(unit, setting, arguments, prompt=None):
    learnt, marked, _ = rows_of(unit, setting, arguments.on)
    learnt = learnt[:MOST_WITH_A_PROMPT] if prompt else learnt
    marks = unit.values()[learnt]
    marks[marked:] = np.nan
    options = {"scale": unit.scale, "preset": arguments.preset, "between_steps": True}
    return fit(texts_of(unit, learnt), marks, prompt_text=prompt, **options)


def levels(scorer, texts):
    """Rounded estimates, so that a model which holds everything is judged like any other."""
    scale = scorer.standard().scale
    estimates = [result.estimate for result in scorer.score(texts)] if texts else []
    return np.array([scale.nearest(scale.position_of_value(e or scale.worst)) for e in estimates])


def materials_for(unit, corpus, arguments):
    others, good = [], []
    for other in units_of("asap", arguments.data):
        if other is not unit:
            rows = other.split(0, arguments.on)[1][:140]
            marks = other.values()[rows]
            others += texts_of(other, rows)
            good += texts_of(other, rows[marks >= np.quantile(marks, 0.75)])
    prompt = ""
    if corpus == "asap":
        sheet = (arguments.data / f"asap/prompts/{unit.name}.txt").read_text(encoding="utf-8")
        prompt = re.search(r"^Prompt\n(.*?)^Rubric Guidelines", sheet, re.M | re.S)[1]
    return Materials(Random(unit.name), prompt, others, good)


def tamper(unit, corpus, setting, count, arguments):
    """For each kind, the shares that get away with it and that are held."""
    essays = texts_of(unit, rows_of(unit, setting, arguments.on)[2][:count])
    materials = materials_for(unit, corpus, arguments)
    plain, found = scorer_for(unit, setting, arguments), {}
    for kind, tampering in (PADDINGS | REPLACEMENTS).items():
        scorer = plain
        if kind == PROMPT_PASTED:
            if not materials.prompt:
                continue
            scorer = scorer_for(unit, setting, arguments, materials.prompt)
        texts = [tampering(essay, materials) for essay in essays]
        held = [each.held for each in scorer.screen(collection_of(texts).essays, "")]
        passed = np.flatnonzero(np.logical_not(held))
        marks = levels(scorer, [texts[at] for at in passed])
        fair = levels(scorer, essays)[passed] if kind in PADDINGS else (unit.scale.levels - 1) / 4
        found[kind] = [np.sum(marks > fair) / len(texts), np.mean(held)]
    return found


def tampered(arguments, piece):
    for corpus in arguments.corpora or ["asap"]:
        units = units_of(corpus, arguments.data)
        count = -(-arguments.essays // len(units))
        cells = defaultdict(list)
        for setting in SETTINGS:
            found = [
                piece(
                    f"{arguments.preset}/{corpus}-{unit.name}-{setting}-{count}",
                    partial(tamper, unit, corpus, setting, count, arguments),
                )
                for unit in units
            ]
            for kind in found[0]:
                gained, held = np.array([own[kind] for own in found]).T
                worst = f" ({gained.max():.0%})" * (len(units) > 1)
                cells[kind] += [f"{gained.mean():.1%}{worst}", f"{held.mean():.0%}"]
        heads = [f"{head}, {setting}" for setting in SETTINGS for head in ("Gains", "Held")]
        print(table_head([f"{corpus}: {count * len(units)} essays a kind", *heads]))
        print(*(table_row([kind, *own]) for kind, own in cells.items()), sep="\n")


def with_and_without_guards(unit, setting, arguments):
    judged = rows_of(unit, setting, arguments.on)[2]
    truth = unit.positions()[judged]
    weak = truth <= np.quantile(truth, 0.1)

    def measured():
        marks = levels(scorer_for(unit, setting, arguments), texts_of(unit, judged))
        return [qwk(truth, marks), marks[weak].mean() / (unit.scale.levels - 1)]

    guarded = measured()
    with patch.object(Screen, "examine", lambda _, texts: [Screened(text) for text in texts]):
        return [*guarded, *measured(), truth[weak].mean() / (unit.scale.levels - 1)]


def agreement(arguments, piece):
    weak = ["Weakest tenth's place on the scale", "Without guards", "By the raters"]
    print(table_head(["ASAP", "QWK", "Without guards", *weak]))
    for setting in SETTINGS:
        found = [
            piece(
                f"{arguments.preset}/{unit.name}-{setting}",
                partial(with_and_without_guards, unit, setting, arguments),
            )
            for unit in units_of("asap", arguments.data)
        ]
        kappa, place, bare_kappa, *places = np.mean(found, axis=0).tolist()
        shares = [f"{share:.0%}" for share in (place, *places)]
        print(table_row([setting, figure(kappa), figure(bare_kappa), *shares]))


def screened(unit, corpus, setting, arguments, piece):
    """The judged rows, and for each whether it is held, and whether it is marked after a cut."""
    learnt, marked, judged = rows_of(unit, setting, arguments.on)

    def examine():
        texts = [clean(text) for text in texts_of(unit, learnt)]
        screen = Screen.learn(texts, "", texts[:marked])
        found = screen.examine([clean(text) for text in texts_of(unit, judged)])
        return [[each.held, bool(each.flags) and not each.held] for each in found]

    return judged, *np.array(piece(f"../screened/{corpus}-{unit.name}-{setting}", examine)).T


def honest(arguments, piece):
    print(table_head(["Corpus", "Setting", "Essays", "Held", "Weakest tenth held", "Cut"]))
    for corpus in arguments.corpora or CORPORA:
        for setting in SETTINGS:
            shares, essays = [], 0
            for unit in units_of(corpus, arguments.data):
                judged, held, cut = screened(unit, corpus, setting, arguments, piece)
                marks = unit.values()[judged]
                weak = marks <= np.quantile(marks, 0.1)
                shares.append([held.mean(), held[weak].mean(), cut.mean()])
                essays += len(judged)
            means = [f"{share:.1%}" for share in np.mean(shares, axis=0)]
            print(table_row([corpus, setting, f"{essays:,}", *means]))


def subgroups(arguments, piece):
    """Only ELLIPSE's test essays have demographics."""
    (unit,) = units_of("ellipse", arguments.data)
    found = [screened(unit, "ellipse", setting, arguments, piece) for setting in SETTINGS]
    outcomes = [outcome for _, *own in found for outcome in own]
    heads = [f"{head}, {setting}" for setting in SETTINGS for head in ("Held", "Cut")]
    print(table_head(["Group", "Essays", *heads]))
    for column, title in COLUMNS.items():
        names = np.array([unit.rows[row].get(column, "") for row in found[0][0]])
        groups = {name: names == name for name in np.unique(names) if np.sum(names == name) >= 50}
        for name, members in groups.items():
            shares = [f"{outcome[members].mean():.1%}" for outcome in outcomes]
            print(table_row([f"{title}: {name}", f"{members.sum():,}", *shares]))
        tables = ([np.bincount(o[m], minlength=2) for m in groups.values()] for o in outcomes)
        chances = [figure(float(chi2_contingency(table).pvalue)) for table in tables]
        print(table_row([f"{title}: p of no difference", "", *chances]))


def main():
    parts = {part.__name__: part for part in (tampered, agreement, honest, subgroups)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--corpora", nargs="+", choices=CORPORA)
    parser.add_argument("--preset", choices=("standard", "fast"), default="standard")
    parser.add_argument("--essays", type=int, default=160, help="to tamper with, for each kind")
    parser.add_argument("--on", choices=("test", "dev"), default="test", help="choose on dev")
    parser.add_argument("--runs", type=Path, default=Path("runs/gaming"))
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        folder = arguments.runs / arguments.on / name
        parts[name](arguments, partial(_piece, folder))
        print(flush=True)


def _piece(folder, name, compute):
    return remembered((folder / f"{name}.json").resolve(), compute)


if __name__ == "__main__":
    main()
