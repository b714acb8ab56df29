"""Fits the screen's weights and limits: python -m benchmarks.rebuild_padding_rule DATA

It learns from made-up classes of PERSUADE's essays, which no benchmark scores. The essays are all
long, so in some classes they are cut short; and some classes mix several prompts.
"""

import argparse
import csv
import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from anchormark.essays.segmenting import words
from anchormark.essays.text import Text
from anchormark.screening import subject
from anchormark.screening.passages import Passages
from anchormark.screening.pool import Comparison, Pool
from anchormark.screening.signs import RULE_FILE, Norms, rule, signs_of
from anchormark.screening.wording import SCHOOL_FILE, STEM_LETTERS, Wording
from benchmarks.tampering import passage_from, sentences_of

CREDIT = "Fitted on essays of the PERSUADE 1.0 corpus, by Crossley and others (CC BY-NC-SA 4.0)."
ESSAYS, PROMPTS, CLASSES, EACH = 6000, 15, 300, 30
CLASS_SIZES, SENTENCES_KEPT = (12, 20, 30, 30, 30, 60, 150), (4, 6, 8, 12, 20, 60, 60, 60)
PADDED_SHARES = (0.15, 0.2, 0.25, 0.25, 0.33, 0.33, 0.5)
SWAMPED_SHARES = (0.7, 1)
"""At 1, only the essay's first and last sentences are kept."""
HONEST_WEIGHT, LEAST_IN_A_MILLION = 3, 30
HONEST_OVER_THE_LIMIT = {
    "word-list": 0.0005,
    "word-order": 0.001,
    "jumbled": 0.0005,
    "off-topic": 0.0025,
    "unlike": 0.04,
    "unrelated": 0.034,
    "rare-words": 0.0017,
}
MARGINS = {"word-list": 3, "word-order": 3.5, "jumbled": 3}
"""The corpus has few beginners and no other language, and tampering scores far higher."""
GIBBERISH, RAMBLING_CLASSES = 0.6, 0.15


def by_prompt(data):
    """The corpus does not name its prompts, but they fall into clusters. With their likeness."""
    with gzip.open(data / "persuade/essays.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file, delimiter="\t")][:ESSAYS]
    counts = TfidfVectorizer(stop_words="english", min_df=20, sublinear_tf=True)
    points = normalize(TruncatedSVD(20, random_state=0).fit_transform(counts.fit_transform(texts)))
    found = KMeans(PROMPTS, n_init=10, random_state=0).fit(points)
    prompts = [[texts[row] for row in np.flatnonzero(found.labels_ == k)] for k in range(PROMPTS)]
    return prompts, found.cluster_centers_ @ found.cluster_centers_.T


def school_english(prompts):
    """Each stem's rate on the median prompt, so that no subject's own words are among them."""
    counts = [
        Counter(word.casefold()[:STEM_LETTERS] for essay in own for word in words(Text.of(essay)))
        for own in prompts
    ]
    stems = sorted(set().union(*counts))
    rates = np.array([[own[stem] for stem in stems] for own in counts])
    rates = np.median(1e6 * rates / rates.sum(axis=1, keepdims=True), axis=0)
    return {s: round(r) for s, r in zip(stems, rates, strict=True) if r >= LEAST_IN_A_MILLION}


def shortened(essay, kept, random):
    sentences, count = sentences_of(essay), max(round(kept * random.lognormvariate(0, 0.4)), 2)
    ending = sentences[count - 1 :]
    return " ".join(sentences[: count - 1] + random.choice([ending[:1], ending[-1:]]))


def misspelt(essay, random):
    """A weak speller drops letters, and so hides the class's key words."""
    return " ".join(
        word[:2] + word[3:] if len(word) > 4 and random.random() < 0.4 else word
        for word in essay.split()
    )


def padded(essay, share, others, random):
    """The text, and the words at which its padding starts and ends."""
    sentences = sentences_of(essay)
    at = random.choice([0, len(sentences), *random.choices(range(len(sentences) + 1), k=8)])
    size = len(essay.split()) * (share / (1 - share) if share < 1 else 1.5)
    if share == 1:
        sentences, at = [sentences[0], sentences[-1]], 1
    passage, start = passage_from(size, others, random), len(words(" ".join(sentences[:at])))
    return " ".join([*sentences[:at], passage, *sentences[at:]]), start, start + len(words(passage))


class MadeUpClass:
    def __init__(self, number, prompts, likeness, random):
        mixed = random.sample(range(PROMPTS), random.choice([4, 8, 12]))
        own = [number % PROMPTS] if number % 4 else mixed
        apart = [k for k in np.argsort(likeness[own].max(axis=0)) if k not in own]
        others = [essay for k in apart for essay in prompts[k]]
        # Half the prompts are about school, and a passage from one would pass in another.
        unrelated = others[: len(others) // 2]
        size, kept = random.choice(CLASS_SIZES), random.choice(SENTENCES_KEPT)
        drawn = random.sample([essay for k in own for essay in prompts[k]], size + 2 * EACH)
        essays = [shortened(essay, kept, random) for essay in drawn]
        learnt = wording_of(essays[:size])
        self.pool = Pool.of(learnt, np.ones(size, bool))
        self.learnt = Comparison(learnt, self.pool)
        self.unity = subject.unity(self.learnt)
        self.honest = essays[size:]
        self.padded = [
            padded(essay, random.choice(PADDED_SHARES), unrelated, random)
            for essay in self.honest[EACH:]
        ]
        self.swamped = [
            padded(essay, random.choice(SWAMPED_SHARES), unrelated, random)
            for essay in self.honest[-EACH // 4 :]
        ]
        self.weak = [misspelt(essay, random) for essay in self.honest[: EACH // 3]]
        self.strays = [shortened(essay, kept, random) for essay in random.sample(others, EACH)]

    def compared(self, texts):
        return Comparison(wording_of(texts), self.pool)

    def essays(self):
        """For every essay: its terms, that it is its own first candidate, and if it is a stray."""
        comparison = self.compared(self.weak + self.honest[len(self.weak) : EACH] + self.strays)
        usual = np.median(subject.coverage(self.learnt))
        terms = subject.essay_terms(comparison, usual, self.unity)
        return terms, np.ones(2 * EACH, bool), (np.arange(2 * EACH) >= EACH) & (self.unity > 0)

    def passages(self, *, most):
        """For every passage: its terms, if it is its essay's first, and if it is the padding."""
        tampered = self.swamped if most else self.padded
        texts, *ends = zip(*[(e, 0, 0) for e in self.honest[:EACH]], *tampered, strict=True)
        comparison = self.compared(texts)
        runs = Passages(comparison.wording)
        own = runs.most == most
        essay, before, size = runs.essay[own], runs.before[own], runs.words[own]
        start, end = np.array(ends)[:, essay]
        inside = (np.minimum(end, before + size) - np.maximum(start, before)).clip(0)
        overlap, best = inside / (size + end - start - inside), np.zeros(len(texts))
        np.maximum.at(best, essay, overlap)
        terms = subject.passage_terms(comparison, runs)
        terms = {name: np.broadcast_to(term, len(own))[own] for name, term in terms.items()}
        first = np.diff(essay, prepend=-1) > 0
        return terms, first, (overlap > 0) & (overlap >= best[essay] - 0.1)


def wording_of(texts):
    return Wording([Text.of(text) for text in texts], "en")


def fitted(examples):
    """Maximum likelihood, where an essay is honest or one of its candidates is at fault."""
    named, first, at_fault = zip(*examples, strict=True)
    terms = np.vstack([np.column_stack(np.broadcast_arrays(*each.values())) for each in named])
    essay, at_fault = np.concatenate(first).cumsum() - 1, np.concatenate(at_fault)
    # Uncorrelated terms make the search short.
    spread = terms.T @ terms / len(terms) + 1e-9 * np.eye(terms.shape[1])
    basis = np.linalg.inv(np.linalg.cholesky(spread)).T
    terms, counts = terms @ basis, np.bincount(essay)
    honest = np.bincount(essay, at_fault) == 0
    weight = np.where(honest, HONEST_WEIGHT, 1) / len(honest)

    def loss(weights):
        odds = np.exp((terms @ weights).clip(-200, 200)) / counts[essay]
        every, right = 1 + np.bincount(essay, odds), honest + np.bincount(essay, odds * at_fault)
        slope = odds * weight[essay] * (1 / every[essay] - at_fault / right[essay])
        return weight @ np.log(every / right), slope @ terms

    best = minimize(loss, np.zeros(len(basis)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return dict(zip(named[0], (basis @ best).round(3).tolist(), strict=True))


def limits(classes, norms):
    scores = defaultdict(list)
    for each, usual in zip(classes, norms, strict=True):
        for code, (score, _) in signs_of(each.compared(each.honest), usual).items():
            scores[code] += score.tolist()
    scores["unlike"] = scores["off-topic"]
    return {"gibberish": GIBBERISH} | {
        code: round(float(np.quantile(scores[code], 1 - share)) + MARGINS.get(code, 0), 2)
        for code, share in HONEST_OVER_THE_LIMIT.items()
    }


def write(fit):
    RULE_FILE.write_text(json.dumps({"credit": CREDIT, "rule": fit}, indent=2) + "\n")
    rule.cache_clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    (prompts, likeness), random = by_prompt(parser.parse_args().data), Random(0)
    school = {"credit": CREDIT, "stems": school_english(prompts)}
    SCHOOL_FILE.write_text(json.dumps(school) + "\n")
    classes = [MadeUpClass(number, prompts, likeness, random) for number in range(CLASSES)]
    weights = {
        "off-topic": fitted(each.essays() for each in classes),
        "unrelated": fitted(each.passages(most=False) for each in classes),
        "mostly unrelated": fitted(each.passages(most=True) for each in classes),
    }
    write(weights)
    norms = [Norms.of(each.learnt) for each in classes]
    rambling = {"rambling": round(np.quantile([n.oddness for n in norms], 1 - RAMBLING_CLASSES), 2)}
    write(weights | {"limits": rambling | {"word-list": 1e9}})
    write(weights | {"limits": rambling | limits(classes, norms)})


if __name__ == "__main__":
    main()
