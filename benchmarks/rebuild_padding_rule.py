"""Rebuilds the rule for unrelated passages: python -m benchmarks.rebuild_padding_rule DATA

It learns from AES 2.0's essays alone, which no benchmark scores. They are all long, so in some
classes they are cut short.
"""

import argparse
import json
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize

from anchormark.essays.segmenting import words
from anchormark.essays.text import Text
from anchormark.screening import Screen
from anchormark.screening.passages import Passages
from anchormark.screening.pool import Comparison
from anchormark.screening.unrelated import RULE_FILE, log_odds
from anchormark.screening.wording import Wording
from benchmarks.corpora import grouped, read_rows
from benchmarks.tampering import passage_from, sentences_of

POOL_SIZES, SENTENCES_KEPT = (30, 30, 100), (6, 12, 30)
HONEST, PADDED, HONEST_WEIGHT = 50, 35, 3
CREDIT = "Fitted on essays of the Learning Agency Lab's AES 2.0 corpus (CC BY-NC-SA 4.0)."


def shortened(essay, kept, random):
    return " ".join(sentences_of(essay)[: max(round(kept * random.lognormvariate(0, 0.3)), 3)])


def padded(essay, others, random):
    """The text, and the words at which its padding starts and ends."""
    sentences, share = sentences_of(essay), random.choice([0.15, 0.2, 0.25, 0.25, 0.33, 0.5])
    at = random.choice([0, len(sentences), *random.choices(range(len(sentences) + 1), k=2)])
    passage = passage_from(len(essay.split()) * share / (1 - share), others, random)
    start = len(words(" ".join(sentences[:at])))
    return " ".join([*sentences[:at], passage, *sentences[at:]]), start, start + len(words(passage))


def examples(own, others, size, kept, names, random):
    """For every passage in a class: its terms, its essay's first, and if it is the padding."""
    essays = [shortened(essay, kept, random) for essay in random.sample(own, len(own))]
    pool, rest = essays[:size], essays[size:] or essays
    cases = [(essay, 0, 0) for essay in rest[:HONEST]]
    cases += [padded(essay, others, random) for essay in rest[:PADDED]]
    screen, (texts, starts, ends) = Screen.learn(pool, "", pool[:25]), zip(*cases, strict=True)
    wording = Wording(texts, screen.language)
    comparison, runs = Comparison(wording, screen.pool), Passages(wording)
    terms = [log_odds(comparison, runs, dict.fromkeys(names, 0) | {name: 1}) for name in names]
    place = np.arange(len(wording.essay)) - wording.starts[wording.essay]
    start, end = np.array(starts), np.array(ends)
    inside = runs.total((start[wording.essay] <= place) & (place < end[wording.essay]))
    overlap = inside / (runs.words + (end - start)[runs.essay] - inside)
    best = np.zeros(len(texts))
    np.maximum.at(best, runs.essay, overlap)
    is_padding = (overlap > 0) & (overlap >= best[runs.essay] - 0.1)
    return np.column_stack(terms), np.diff(runs.essay, prepend=-1) > 0, is_padding


def fitted(terms, first, is_padding):
    """Maximum likelihood, where an essay is honest or has one padded passage."""
    essay, scale = first.cumsum() - 1, np.sqrt(np.mean(terms**2, axis=0))
    terms, counts = terms / scale, np.bincount(essay)
    honest = np.bincount(essay, is_padding) == 0
    weight = np.where(honest, HONEST_WEIGHT, 1) / len(honest)

    def loss(weights):
        odds = np.exp((terms @ weights).clip(-200, 200)) / counts[essay]
        every, right = 1 + np.bincount(essay, odds), honest + np.bincount(essay, odds * is_padding)
        slope = odds * weight[essay] * (1 / every[essay] - is_padding / right[essay])
        return weight @ np.log(every / right), slope @ terms

    return minimize(loss, np.zeros(len(scale)), jac=True, method="BFGS").x / scale


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    groups = grouped(read_rows(parser.parse_args().data / "aes2/essays.tsv"), "prompt")
    prompts = [[Text.of(row["text"]) for row in rows] for rows in groups.values()]
    classes = [(own, [e for other in prompts if other != own for e in other]) for own in prompts]
    names, random = list(json.loads(RULE_FILE.read_bytes())["weights"]), Random(0)
    parts = [
        examples(*essays, size, kept, names, random)
        for essays, size, kept in product(classes, POOL_SIZES, SENTENCES_KEPT)
    ]
    weights = fitted(*map(np.concatenate, zip(*parts, strict=True))).round(2).tolist()
    rule = {"credit": CREDIT, "weights": dict(zip(names, weights, strict=True))}
    RULE_FILE.write_text(json.dumps(rule, indent=2) + "\n")


if __name__ == "__main__":
    main()
