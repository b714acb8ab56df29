"""What tampering gains, and what the guards cost honest essays. Prints Markdown.

python -m benchmarks.gaming DATA [tampered] [honest] [subgroups] [layouts] [neighbours]

Finished pieces are kept in --runs, so a stopped run resumes. Delete that folder after a change.
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from random import Random
from unittest.mock import patch

import numpy as np

from anchormark import fit
from anchormark.essays.in_memory import collection_of
from anchormark.essays.text import Text
from anchormark.screening import Screen, unlike_class
from benchmarks.corpora import CORPORA, Unit, grouped
from benchmarks.fairness import COLUMNS, chance_of_no_difference, sizeable_groups
from benchmarks.layouts import LAYOUTS
from benchmarks.parts import Parts
from benchmarks.results import figure, remembered, table_head, table_row
from benchmarks.tampering import PADDINGS, PROMPT_PASTED, REPLACEMENTS, Materials

SETTINGS = {"25 marks": (25, None), "a class of 30": (10, 30)}
"""How many essays are marked, and how many are given in all."""
FOLD = 4
"""The rules' weights and limits were chosen without this fold's test essays."""
NEIGHBOURING_CLASS = 30


def split(unit, on):
    return unit.split(min(FOLD, len(unit.folds) - 1), on)


@cache
def units_of(corpus, data):
    return CORPORA[corpus](data)


@dataclass(frozen=True)
class Trial:
    """One seeded draw of marks."""

    corpus: str
    unit: Unit
    setting: str
    draw: int
    arguments: argparse.Namespace

    def rows(self):
        """Those that are learnt from and those that are judged."""
        learnt, judged = split(self.unit, self.arguments.on)
        random, values = np.random.default_rng(self.draw), self.unit.values()
        # Marks that are all the same are refused, so they are drawn again.
        drawn = random.permutation(learnt)
        while not np.ptp(values[drawn[: SETTINGS[self.setting][0]]]):
            drawn = random.permutation(learnt)
        return drawn, judged

    def scorer(self, prompt=None):
        marked, given = SETTINGS[self.setting]
        learnt = self.rows()[0][:given]
        marks = self.unit.values()[learnt]
        marks[marked:] = np.nan
        options = {"scale": self.unit.scale, "preset": self.arguments.preset, "between_steps": True}
        return fit(texts_of(self.unit, learnt), marks, prompt_text=prompt, **options)

    def piece(self, compute, *details):
        arguments = self.arguments
        name = "-".join(map(str, [self.corpus, self.unit.name, self.setting, self.draw, *details]))
        path = arguments.runs / arguments.on / arguments.preset / compute.__name__ / f"{name}.json"
        return remembered(path, partial(compute, self, *details))


def trials(corpus, setting, arguments):
    for unit in units_of(corpus, arguments.data):
        yield from (
            Trial(corpus, unit, setting, draw, arguments) for draw in range(arguments.draws)
        )


def texts_of(unit, rows):
    return [unit.rows[row]["text"] for row in rows]


def marked_by(scorer, texts):
    return outcomes_of(scorer, scorer.score(texts))


def outcomes_of(scorer, results):
    """Rounded estimates, and which essays are held. A hold on the whole class is not counted."""
    scale = scorer.standard().scale
    levels = [scale.nearest(scale.position_of_value(r.estimate or scale.worst)) for r in results]
    held = [any(flag.holds and not flag.shared for flag in r.flags) for r in results]
    return np.array(levels), np.array(held, bool)


def materials_for(trial):
    def section(unit, title, next_title):
        sheet = (trial.arguments.data / f"asap/prompts/{unit.name}.txt").read_text(encoding="utf-8")
        return re.findall(rf"^{title}\n(.*?)^{next_title}", sheet, re.M | re.S)

    others, good, published = [], [], []
    for other in units_of("asap", trial.arguments.data):
        if other is not trial.unit:
            rows = split(other, trial.arguments.on)[1][:140]
            marks = other.values()[rows]
            others += texts_of(other, rows)
            good += texts_of(other, rows[marks >= np.quantile(marks, 0.75)])
            published += section(other, "Source Essay", "Prompt")
    prompt = section(trial.unit, "Prompt", "Rubric Guidelines")[0] if trial.corpus == "asap" else ""
    return Materials(Random(), prompt, others, good, published)


def tamper(trial, count, *patterns):
    """For each kind, the shares that get away with it and that are held."""
    rows = np.random.default_rng(0).permutation(trial.rows()[1])[trial.draw * count :][:count]
    essays, materials = texts_of(trial.unit, rows), materials_for(trial)
    plain, found = trial.scorer(), {}
    honest_marks = marked_by(plain, essays)[0]
    for kind, tampering in (PADDINGS | REPLACEMENTS).items():
        if not re.search("|".join(patterns), kind) or (
            kind == PROMPT_PASTED and not materials.prompt
        ):
            continue
        scorer, fair = plain, honest_marks
        if kind == PROMPT_PASTED:
            scorer = trial.scorer(materials.prompt)
            fair = marked_by(scorer, essays)[0]
        if kind in REPLACEMENTS:
            fair = (trial.unit.scale.levels - 1) / 4
        seeded = (replace(materials, random=Random(f"{kind}-{row}")) for row in rows)
        marks, held = marked_by(scorer, list(map(tampering, essays, seeded)))
        found[kind] = [np.mean((marks > fair) & ~held), np.mean(held)]
    return found


def tampered(arguments):
    for corpus in arguments.corpora or ["asap"]:
        cells = defaultdict(list)
        for setting in arguments.settings:
            own = list(trials(corpus, setting, arguments))
            count = -(-arguments.essays // len(own))
            found = [trial.piece(tamper, count, *arguments.kinds) for trial in own]
            for kind in found[0]:
                gained, held = np.array([each[kind] for each in found]).T
                by_unit = gained.reshape(len(units_of(corpus, arguments.data)), -1).mean(axis=1)
                worst = f" ({by_unit.max():.0%})" * (len(by_unit) > 1)
                cells[kind] += [f"{gained.mean():.1%}{worst}", f"{held.mean():.0%}"]
        heads = [head for setting in arguments.settings for head in (f"Gains, {setting}", "Held")]
        print(table_head([corpus, *heads]))
        print(*(table_row([kind, *own]) for kind, own in cells.items()), sep="\n")


def guarded(trial):
    """For each essay: if it is held, if it is cut, and if its mark is below its whole text's."""
    scorer, texts = trial.scorer(), texts_of(trial.unit, trial.rows()[1])
    collection = collection_of(texts)
    essays, (results,) = collection.essays, scorer.mark(collection).values()
    levels, held = outcomes_of(scorer, results)
    whole = [essay.read_as(scorer.screens[""].language) for essay in essays]
    screened = scorer.screen(essays, "")
    cut = np.array([found.text != text for found, text in zip(screened, whole, strict=True)])
    lower = levels < list(map(trial.unit.scale.nearest, scorer.model.estimate(whole, 0).round(4)))
    own = [
        any(f.holds and not f.shared and f.code != "beyond-marks" for f in r.flags) for r in results
    ]
    return np.array([held, cut & ~held, lower & cut & ~held, lower & ~cut, own]).tolist()


def honest(arguments):
    heads = ["Held", "Certain text left out", "Lower for it", "Lower for any other reason"]
    heads += ["Held, less `beyond-marks`"]
    print(table_head(["Corpus", "Setting", *heads]))
    for corpus, setting in product(arguments.corpora or CORPORA, arguments.settings):
        own = trials(corpus, setting, arguments)
        shares = np.array([np.mean(trial.piece(guarded), axis=1) for trial in own])
        cells = [f"{share:.1%}" for share in shares.mean(axis=0)]
        units = len(units_of(corpus, arguments.data))
        cells[0] += f" ({shares[:, 0].reshape(units, -1).mean(axis=1).max():.1%})" * (units > 1)
        print(table_row([corpus, setting, *cells]))


def laid_out(trial, count):
    """For each layout, the share whose mark or hold changes, and that are given another mark."""
    scorer, texts = (
        trial.scorer(),
        texts_of(trial.unit, trial.rows()[1][trial.draw * count :][:count]),
    )
    plain, found = np.array(marked_by(scorer, texts)), {}
    for name, layout in LAYOUTS.items():
        dressed = [layout(text, Random(f"{name}{text}")) for text in texts]
        now = np.array(marked_by(scorer, dressed))
        found[name] = [
            (now != plain).any(axis=0).mean(),
            np.mean((now[0] != plain[0]) & (now[1] == 0)),
        ]
    return found


def layouts(arguments):
    own = list(trials("asap", arguments.settings[0], arguments))
    found = [trial.piece(laid_out, -(-arguments.essays // len(own))) for trial in own]
    print(table_head(["Layout", "Marks that move", "With no hold"]))
    for name in LAYOUTS:
        shares = np.mean([each[name] for each in found], axis=0)
        print(table_row([name, *(f"{share:.1%}" for share in shares)]))


def neighbours(arguments):
    """A class's screen on other classes. Only ELLIPSE's test essays name their prompts."""
    (unit,), size = units_of("ellipse", arguments.data), NEIGHBOURING_CLASS
    prompts = grouped([row for row in unit.rows if "prompt" in row], "prompt").values()
    classes = [[Text.of(row["text"]) for row in rows] for rows in prompts if len(rows) >= 2 * size]
    found = defaultdict(list)
    for own in classes:
        screen = Screen.learn(own[:size], Text.of(""), own[:10])
        outcomes = []
        for other in classes:
            screened = screen.examine(other[size : 2 * size])
            warned = unlike_class([each.unlike for each in screened if each.text])
            outcome = np.mean([each.held for each in screened]), warned
            (found["The same prompt"] if other is own else outcomes).append(outcome)
        found["Another prompt"] += outcomes
        found["The other prompt that is held least"].append(min(outcomes))
    print(table_head(["A class on", "Classes", "Essays held", "Classes warned of"]))
    for name, outcomes in found.items():
        print(table_row([name, len(outcomes), *(f"{s:.1%}" for s in np.mean(outcomes, axis=0))]))


def subgroups(arguments):
    """Only ELLIPSE's test essays have demographics."""
    outcomes = []
    for setting in arguments.settings:
        own = list(trials("ellipse", setting, arguments))
        outcomes += list(np.mean([trial.piece(guarded) for trial in own], axis=0)[:2])
    heads = [head for setting in arguments.settings for head in (f"Held, {setting}", "Cut")]
    print(table_head(["Group", "Essays", *heads]))
    for column, title in COLUMNS.items():
        groups = sizeable_groups([own[0].unit.rows[row] for row in own[0].rows()[1]], column)
        for name, members in groups.items():
            shares = [f"{outcome[members].mean():.1%}" for outcome in outcomes]
            print(table_row([f"{title}: {name}", f"{members.sum():,}", *shares]))
        chances = [chance_of_no_difference([o[m] for m in groups.values()]) for o in outcomes]
        print(table_row([f"{title}: p of no difference", "", *map(figure, chances)]))


def main():
    parts = Parts(__doc__, "runs/gaming", tampered, honest, subgroups, layouts, neighbours)
    parts.add_argument("--corpora", nargs="+", choices=CORPORA)
    parts.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parts.add_argument("--essays", type=int, default=400, help="to tamper with, for each kind")
    parts.add_argument("--kinds", nargs="+", default=[], help="words in the kinds to try")
    # The welfare check holds no essay, and would read each with a second encoder.
    with patch("anchormark.scoring.scorer.flag_welfare"):
        parts.run()


if __name__ == "__main__":
    main()
