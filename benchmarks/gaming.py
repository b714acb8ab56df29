"""What tampering gains, and what the guards cost honest essays. Prints Markdown.

python -m benchmarks.gaming DATA [tampered] [agreement] [honest] [subgroups]

Finished pieces are kept in --runs, so a stopped run resumes. Delete that folder after a change.
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress, product
from random import Random
from unittest.mock import patch

import numpy as np
from scipy.stats import permutation_test

from anchormark import fit
from anchormark.essays.in_memory import collection_of
from anchormark.essays.text import Text
from anchormark.marks.agreement import qwk
from anchormark.screening import Screen, Screened
from benchmarks.corpora import CORPORA, Unit
from benchmarks.fairness import COLUMNS
from benchmarks.parts import Parts
from benchmarks.results import figure, remembered, table_head, table_row
from benchmarks.tampering import PADDINGS, PROMPT_PASTED, REPLACEMENTS, Materials

SETTINGS = {"25 marks": (25, None), "all marks": (None, None), "a class of 30": (10, 30)}
"""How many essays are marked, and how many are given in all."""
MOST_WITH_A_PROMPT = 250
"""A prompt changes the text of the essays that quote it, and each must then be encoded anew."""


@cache
def units_of(corpus, data):
    return CORPORA[corpus](data)


@dataclass(frozen=True)
class Trial:
    """One seeded draw of marks, on the first fold: the screen was tuned on the others' tests."""

    corpus: str
    unit: Unit
    setting: str
    draw: int
    arguments: argparse.Namespace

    def rows(self):
        """Those that are learnt from and those that are judged."""
        learnt, judged = self.unit.split(0, self.arguments.on)
        random, values = np.random.default_rng(self.draw), self.unit.values()
        # Marks that are all the same are refused, so they are drawn again.
        drawn = random.permutation(learnt)
        while not np.ptp(values[drawn[: SETTINGS[self.setting][0]]]):
            drawn = random.permutation(learnt)
        return drawn, judged

    def scorer(self, prompt=None):
        marked, given = SETTINGS[self.setting]
        learnt = self.rows()[0][:given][: MOST_WITH_A_PROMPT if prompt else None]
        marks = self.unit.values()[learnt]
        marks[marked or len(marks) :] = np.nan
        options = {"scale": self.unit.scale, "preset": self.arguments.preset, "between_steps": True}
        return fit(texts_of(self.unit, learnt), marks, prompt_text=prompt, **options)

    def piece(self, compute, *details):
        arguments = self.arguments
        name = "-".join(map(str, [self.corpus, self.unit.name, self.setting, self.draw, *details]))
        path = arguments.runs / arguments.on / arguments.preset / compute.__name__ / f"{name}.json"
        return remembered(path, partial(compute, self, *details))


def trials(corpus, setting, arguments):
    for unit in units_of(corpus, arguments.data):
        draws = arguments.draws if SETTINGS[setting][0] else 1
        yield from (Trial(corpus, unit, setting, draw, arguments) for draw in range(draws))


def texts_of(unit, rows):
    return [unit.rows[row]["text"] for row in rows]


def marked_by(scorer, texts):
    """Rounded estimates, and which essays are held. A hold on the whole class is not counted."""
    scale, results = scorer.standard().scale, scorer.score(texts) if texts else []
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
            rows = other.split(0, trial.arguments.on)[1][:140]
            marks = other.values()[rows]
            others += texts_of(other, rows)
            good += texts_of(other, rows[marks >= np.quantile(marks, 0.75)])
            published += section(other, "Source Essay", "Prompt")
    prompt = section(trial.unit, "Prompt", "Rubric Guidelines")[0] if trial.corpus == "asap" else ""
    return Materials(Random(), prompt, others, good, published)


def tamper(trial, count):
    """For each kind, the shares that get away with it and that are held.

    Every setting gets the same texts, and a text that the screen holds is never encoded.
    """
    rows = np.random.default_rng(0).permutation(trial.rows()[1])[trial.draw * count :][:count]
    essays, materials = texts_of(trial.unit, rows), materials_for(trial)
    plain, found = trial.scorer(), {}
    for kind, tampering in (PADDINGS | REPLACEMENTS).items():
        if kind == PROMPT_PASTED and not materials.prompt:
            continue
        scorer = trial.scorer(materials.prompt) if kind == PROMPT_PASTED else plain
        seeded = (replace(materials, random=Random(f"{kind}-{row}")) for row in rows)
        texts = list(map(tampering, essays, seeded))
        passed = [not each.held for each in scorer.screen(collection_of(texts).essays, "")]
        marks, held = marked_by(scorer, list(compress(texts, passed)))
        fair = (trial.unit.scale.levels - 1) / 4
        if kind in PADDINGS:
            fair = marked_by(scorer, list(compress(essays, passed)))[0]
        found[kind] = [np.sum((marks > fair) & ~held) / len(texts), 1 - np.sum(~held) / len(texts)]
    return found


def tampered(arguments):
    for corpus in arguments.corpora or ["asap"]:
        cells = defaultdict(list)
        for setting in arguments.settings:
            own = list(trials(corpus, setting, arguments))
            found = [trial.piece(tamper, -(-arguments.essays // len(own))) for trial in own]
            for kind in found[0]:
                gained, held = np.array([each[kind] for each in found]).T
                by_unit = gained.reshape(len(units_of(corpus, arguments.data)), -1).mean(axis=1)
                worst = f" ({by_unit.max():.0%})" * (len(by_unit) > 1)
                cells[kind] += [f"{gained.mean():.1%}{worst}", f"{held.mean():.0%}"]
        heads = [head for setting in arguments.settings for head in (f"Gains, {setting}", "Held")]
        print(table_head([corpus, *heads]))
        print(*(table_row([kind, *own]) for kind, own in cells.items()), sep="\n")


def guarded(trial):
    """For each essay: its level, and whether it is held, is cut, and has another mark for it."""
    scorer, texts = trial.scorer(), texts_of(trial.unit, trial.rows()[1])
    levels, held = marked_by(scorer, texts)
    cut = ~held & [bool(each.flags) for each in scorer.screen(collection_of(texts).essays, "")]
    changed = cut.copy()
    if cut.any():
        whole = scorer.model.estimate([Text.of(text) for text in compress(texts, cut)], 0)
        changed[cut] = levels[cut] != list(map(trial.unit.scale.nearest, whole))
    return np.array([levels, held, cut, changed]).tolist()


def unguarded(trial):
    with patch.object(Screen, "examine", lambda _, texts: [Screened(text) for text in texts]):
        return marked_by(trial.scorer(), texts_of(trial.unit, trial.rows()[1]))[0].tolist()


def truth_and_weakest(trial):
    truth = trial.unit.positions()[trial.rows()[1]]
    return truth, truth <= np.quantile(truth, 0.1)


def agreement(arguments):
    weakest = ["Weakest tenth's place on the scale", "Without guards", "By the raters"]
    print(table_head(["ASAP", "QWK", "Without guards", "Difference (standard error)", *weakest]))
    for setting in arguments.settings:
        kappas, places = [], []
        for trial in trials("asap", setting, arguments):
            truth, weak = truth_and_weakest(trial)
            marks = np.array([trial.piece(guarded)[0], trial.piece(unguarded), truth])
            kappas.append([qwk(truth, each) for each in marks[:2]])
            places.append(marks[:, weak].mean(axis=1) / (trial.unit.scale.levels - 1))
        gaps = -np.diff(kappas)
        gap = f"{gaps.mean():+.4f} ({gaps.std(ddof=1) / len(gaps) ** 0.5:.4f})"
        shares = [f"{share:.0%}" for share in np.mean(places, axis=0)]
        print(table_row([setting, *map(figure, np.mean(kappas, axis=0).tolist()), gap, *shares]))


def honest(arguments):
    print(table_head(["Corpus", "Setting", "Held", "Weakest tenth held", "Cut", "Mark changed"]))
    for corpus, setting in product(arguments.corpora or CORPORA, arguments.settings):
        shares = []
        for trial in trials(corpus, setting, arguments):
            held, cut, changed = np.array(trial.piece(guarded)[1:])
            weak = truth_and_weakest(trial)[1]
            shares.append([held.mean(), held[weak].mean(), cut.mean(), changed.mean()])
        cells = [f"{share:.1%}" for share in np.mean(shares, axis=0)]
        units = len(units_of(corpus, arguments.data))
        worst = np.array(shares)[:, 0].reshape(units, -1).mean(axis=1).max()
        cells[0] += f" ({worst:.1%})" * (units > 1)
        print(table_row([corpus, setting, *cells]))


def chance_of_no_difference(groups):
    """A permutation test, which holds for small counts. An essay's draws move together."""

    def between(*samples, axis):
        return sum(each.sum(axis) ** 2 / each.shape[axis] for each in samples)

    return float(permutation_test(groups, between, alternative="greater", batch=500, rng=0).pvalue)


def subgroups(arguments):
    """Only ELLIPSE's test essays have demographics."""
    outcomes = []
    for setting in arguments.settings:
        own = list(trials("ellipse", setting, arguments))
        outcomes += list(np.mean([trial.piece(guarded) for trial in own], axis=0)[1:3])
    heads = [head for setting in arguments.settings for head in (f"Held, {setting}", "Cut")]
    print(table_head(["Group", "Essays", *heads]))
    for column, title in COLUMNS.items():
        names = np.array([own[0].unit.rows[row].get(column, "") for row in own[0].rows()[1]])
        groups = {name: names == name for name in np.unique(names) if np.sum(names == name) >= 50}
        for name, members in groups.items():
            shares = [f"{outcome[members].mean():.1%}" for outcome in outcomes]
            print(table_row([f"{title}: {name}", f"{members.sum():,}", *shares]))
        chances = [chance_of_no_difference([o[m] for m in groups.values()]) for o in outcomes]
        print(table_row([f"{title}: p of no difference", "", *map(figure, chances)]))


def main():
    parts = Parts(__doc__, "runs/gaming", tampered, agreement, honest, subgroups)
    parts.add_argument("--corpora", nargs="+", choices=CORPORA)
    parts.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parts.add_argument("--essays", type=int, default=400, help="to tamper with, for each kind")
    parts.run()


if __name__ == "__main__":
    main()
