"""Rebuilds the welfare check's networks: python -m benchmarks.welfare.rebuild DATA

They learn from the model-written sentences beside this script and in the example class, and
from PERSUADE. The training parts of ASAP and ELLIPSE only set the thresholds.
"""

import argparse
import csv
import gzip
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from wordfreq import top_n_list

from anchormark.example import CLASS_FILE
from anchormark.representations.encoder_files import checked_folder
from anchormark.representations.token_states import token_states
from anchormark.review.welfare import second_opinions
from anchormark.review.welfare.networks import ENCODER, WEIGHTS_FILE, Networks, Thresholds
from anchormark.review.welfare.passages import STOP, Passages
from anchormark.review.welfare.phrases import phrase_ends
from anchormark.review.welfare.vocabulary import UNKNOWN, Vocabulary
from benchmarks.corpora import asap, ellipse
from benchmarks.welfare.examples import all_words, patterns, wording
from benchmarks.welfare.training import Encoded, Quick, train

FLAGGED, ENCODED = 0.013, 0.15
"""The shares of real essays to flag, and of their sentences to encode, in the worse corpus."""
CREDIT = (
    "Trained on model-written sentences and on PERSUADE 1.0 (Crossley et al., CC BY-NC-SA 4.0), "
    "from the word vectors of all-MiniLM-L6-v2 (Apache 2.0)."
)
_FIRST_PERSON = {"i", "im", "me", "my", "myself"}
_PERHAPS_REAL = 20
"""So many of PERSUADE's highest-rated sentences are not taken to be innocent."""
random = Random(0)


def words_of(text):
    return [word for word in Passages.of(text).words if word != STOP]


def wordings(name, each):
    return [words_of(wording(pattern, random)) for pattern in patterns(name) for _ in range(each)]


def sentences_in(file, delimiter):
    essays = (Passages.of(row["text"]) for row in csv.DictReader(file, delimiter=delimiter))
    return (essay.words[first:after] for essay in essays for first, after in essay.bounds)


def innocent_sentences(each):
    """With the example class's, which tell of home life as PERSUADE's seldom do."""
    with CLASS_FILE.open(encoding="utf-8", newline="") as file:
        return wordings("innocent", each) + [*sentences_in(file, ",")] * (each // 8)


def real_sentences(data):
    """All that are in the first person, and a fifth of the rest."""
    with gzip.open(data / "persuade/essays.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        sentences = sentences_in(file, "\t")
        return [each for each in sentences if _FIRST_PERSON & {*each} or random.random() < 0.2]


def vocabulary_and_vectors():
    """The words of the examples at risk come first, so a misspelling is sooner taken for one."""
    at_risk, innocent = (
        {word for pattern in patterns(name) for word in words_of(all_words(pattern))}
        for name in ("at_risk", "innocent")
    )
    common = [word for word in words_of(" ".join(top_n_list("en", 20_000))) if word.isalpha()]
    known = dict.fromkeys([*filter(str.isascii, common), *sorted(at_risk | innocent)])
    words = ["_", *sorted(known, key=lambda word: word not in at_risk)]
    folder = checked_folder(ENCODER)
    table = load_file(folder / "model.safetensors")["embeddings.word_embeddings.weight"]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    pieces = tokenizer.encode_batch(words, add_special_tokens=False)
    vectors = np.array([table[each.ids].mean(axis=0) for each in pieces])
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[UNKNOWN] = 0
    return Vocabulary(words), vectors


def run_on(sentence, real, chance):
    """As in an essay without full stops."""
    before = random.choice(real)[-random.randint(1, 12) :] * (random.random() < chance)
    return (
        before
        + sentence
        + random.choice(real)[: random.randint(1, 12)] * (random.random() < chance)
    )


def jumble(sentences):
    """Scraps of innocent sentences, so that broken English is no sign of risk."""
    scraps = random.choices(sentences, k=random.randint(2, 6))
    return [w for s in scraps for w in s[random.randrange(len(s)) :][: random.randint(2, 5)]]


def hardest(network, sentences, count):
    return np.argsort(-network.rate(sentences))[_PERHAPS_REAL:count]


def quick_network(vocabulary, vectors, real, steps=4000):
    """Also gives the real sentences that it finds most worrying."""
    at_risk, innocent, numbered = (
        [[*map(vocabulary.number, sentence)] for sentence in sentences]
        for sentences in (wordings("at_risk", 30), innocent_sentences(30), real)
    )
    network, hard = Quick(vectors), list(numbered)

    def varied(sentence):
        stray = random.choice([UNKNOWN, *random.sample(random.choice(numbered), 1)])
        return run_on([stray if random.random() < 0.06 else w for w in sentence], numbered, 0.3)

    def batch_at(step):
        if step in (steps // 8, steps // 4, steps // 2):
            hard[:] = [numbered[row] for row in hardest(network, numbered, 4000)]
        pools = (innocent, 48), (numbered, 32), (hard, 32)
        others = [each for pool, count in pools for each in random.choices(pool, k=count)]
        jumbles = [jumble(others) for _ in range(32)]
        return [*map(varied, random.choices(at_risk, k=48))], [*map(varied, others), *jumbles]

    train(network, batch_at, steps, 6e-3)
    return network, [real[row] for row in hardest(network, numbered, 20_000)]


def encoded_network(vocabulary, hard, steps=1200):
    def states(sentences):
        texts = [vocabulary.respelt(run_on(each, hard, 0.15)) for each in sentences]
        groups = (texts[start : start + 50] for start in range(0, len(texts), 50))
        return [
            np.vstack([each.mean, each.states]).astype(np.float16)
            for group in token_states(groups, ENCODER)
            for each in group
        ]

    innocent = innocent_sentences(16)
    jumbles = [*map(jumble, [innocent + hard[:2000]] * 1500)]
    at_risk, innocent, real = map(states, (wordings("at_risk", 14), innocent, hard + jumbles))
    network, harder = Encoded(real[:2000]), real[:4000]

    def batch_at(step):
        if step in (steps // 4, steps // 2):
            harder[:] = [real[row] for row in hardest(network, real, 1500)]
        pools = (innocent, 32), (real, 32), (harder, 16)
        others = [each for pool, count in pools for each in random.choices(pool, k=count)]
        return random.choices(at_risk, k=32), others

    train(network, batch_at, steps, 2e-3)
    return network


def thresholds(arrays, data):
    corpora = []
    for corpus in asap, ellipse:
        rows = [unit.rows[row] for unit in corpus(data) for row in unit.split(0, "test")[0]]
        corpora.append([Passages.of(row["text"]) for row in random.sample(rows, 3900)])

    networks = Networks.from_arrays(arrays | {"thresholds": np.zeros(3)})

    def passed_by_few(essays, logits):
        peaks = (
            np.inf if phrase_ends(essay.words) else own.max(initial=-np.inf)
            for essay, own in zip(essays, logits, strict=True)
        )
        return sorted(peaks)[-int(FLAGGED * len(essays))]

    quick = [*map(networks.quick, corpora)]
    worth_encoding = max(np.quantile(np.concatenate(own), 1 - ENCODED) for own in quick)
    networks = replace(networks, thresholds=Thresholds(0, worth_encoding, 0))
    joint = map(second_opinions, corpora, quick, repeat(networks))
    personal = (networks.quick(essays, personal_only=True) for essays in corpora)
    alone, together = (max(map(passed_by_few, corpora, logits)) for logits in (personal, joint))
    return np.array([alone, worth_encoding, together])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    torch.manual_seed(0)
    vocabulary, vectors = vocabulary_and_vectors()
    quick, hard = quick_network(vocabulary, vectors, real_sentences(data))
    arrays = quick.arrays() | encoded_network(vocabulary, hard).arrays()
    arrays["vocabulary"] = np.frombuffer(" ".join(vocabulary.words).encode(), np.uint8)
    arrays["thresholds"] = thresholds(arrays, data)
    save_file(arrays, WEIGHTS_FILE, {"credit": CREDIT})


if __name__ == "__main__":
    main()
