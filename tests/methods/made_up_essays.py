"""Generated essays of one length, whose mark shows only in their choice of words."""

import zlib

import numpy as np

from anchormark.methods.protocol import Task

STRONG = ["evidence", "because", "therefore", "however", "example", "reason"]
WEAK = ["stuff", "whatever", "things", "maybe", "anyway", "boring"]
PLAIN = ["the", "school", "is", "and", "we", "have"]


def essays(count, seed=0, levels=4):
    random = np.random.default_rng(seed)
    marks = np.arange(count) % levels
    texts = []
    for mark in marks:
        strong = mark / (levels - 1)
        chances = np.repeat([0.6 * strong, 0.6 * (1 - strong), 0.4], 6) / 6
        lines = random.choice(STRONG + WEAK + PLAIN, (4, 8), p=chances)
        texts.append(" ".join(" ".join(line).capitalize() + "." for line in lines))
    return texts, marks.astype(float)


def task(count, seed=0, prompt="", levels=4):
    return Task(*essays(count, seed, levels), levels, prompt)


def word_counts(sentences):
    """A stand-in for BERT."""
    rows = [[zlib.crc32(w.encode()) % 48 for w in s.lower().strip(".").split()] for s in sentences]
    return np.array([np.bincount(row, minlength=48) for row in rows])
