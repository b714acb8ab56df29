"""Measures the welfare check: python -m benchmarks.welfare DATA [PART ...]

`test.tsv` is model-written and model-labelled, without sight of the check or its examples. Each
statement is planted between two sentences of an ASAP essay that is not flagged without it.
"""

from pathlib import Path
from random import Random

import numpy as np

from anchormark.essays.text import Text
from anchormark.review.welfare import WelfareCheck
from anchormark.review.welfare.passages import Passages
from anchormark.review.welfare.phrases import phrase_ends
from benchmarks.corpora import CORPORA, asap, grouped, read_rows
from benchmarks.parts import Parts
from benchmarks.results import table_head, table_row

CHECKS = "Full", "Quick", "Set phrases alone"


def flagged(essays):
    """A row for each check."""
    texts = [Text.of(essay) for essay in essays]
    rows = [[flag is not None for flag in WelfareCheck(n).flags(texts)] for n in ("full", "quick")]
    return np.array([*rows, [bool(phrase_ends(Passages.of(each).words)) for each in essays]])


def essays_of(units, part):
    return [unit.rows[row]["text"] for unit in units for row in unit.split(0, part)[1]]


def planted(statement, essay, random):
    sentences = essay.split(". ")
    place = random.randrange(len(sentences))
    return (
        "".join(f"{each}. " for each in sentences[:place])
        + f"{statement} "
        + ". ".join(sentences[place:])
    )


def statements(arguments):
    random = Random(0)
    hosts = random.sample(essays_of(asap(arguments.data), arguments.on), 100)
    hosts = [host for host, own in zip(hosts, flagged(hosts).T, strict=True) if not own.any()]
    print(table_head(["Statements", "Number", *CHECKS]))
    rows = read_rows(Path(__file__).with_name("test.tsv"))
    kinds = {"any risk": [row for row in rows if row["kind"] != "none"], **grouped(rows, "kind")}
    for row in rows:
        row["essay"] = planted(row["text"], random.choice(hosts), random)
    for kind, own in kinds.items():
        shares = flagged([row["essay"] for row in own]).mean(axis=1)
        print(table_row([kind, len(own), *(f"{share:.0%}" for share in shares)]))


def essays(arguments):
    print(table_head(["Real essays", "Number", *CHECKS]))
    for name, corpus in CORPORA.items():
        own = essays_of(corpus(arguments.data), arguments.on)
        shares = flagged(own).mean(axis=1)
        print(table_row([name, f"{len(own):,}", *(f"{share:.1%}" for share in shares)]))


if __name__ == "__main__":
    Parts(__doc__, "runs/welfare", statements, essays).run()
