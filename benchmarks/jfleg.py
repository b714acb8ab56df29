"""Suspect words against four correctors' changes: python -m benchmarks.jfleg DATA

A word is wrong if a corrector replaced or removed it. Precision counts any of the four, and recall
the words that three or more changed. A word beside which they only inserted something is not wrong.
"""

import argparse
import re
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from anchormark.essays.segmenting import is_word
from anchormark.essays.text import Text
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.suspect_words import SURE_ENOUGH, suspect_words
from benchmarks.corpora import read_rows
from benchmarks.results import figure, table_head, table_row

CORRECTORS = [f"corrected{number}" for number in range(1, 5)]


def closed_up(sentence):
    """The corpus has spaces before punctuation and inside contractions, and around quotations."""
    sentence = re.sub(
        r"""(``|\() | (?=[.,;:!?)%]|n't\b|'(s|re|ve|ll|d|m)?(\s|$)|'')""", r"\1", sentence
    )
    return Text.of(re.sub(r'" ([^"]*) "', r'"\1"', sentence.replace("``", '"')))


def changes(text, corrections):
    """How many correctors changed each token."""
    counts = np.full(len(text.tokens), len(corrections))
    for corrected in corrections:
        matcher = SequenceMatcher(None, text.tokens, corrected.tokens, autojunk=False)
        for start, _, size in matcher.get_matching_blocks():
            counts[start : start + size] -= 1
    return counts


def sentences(data, split):
    rows = [row for row in read_rows(data / "jfleg/sentences.tsv") if row["split"] == split]
    return [(closed_up(row["text"]), [closed_up(row[c]) for c in CORRECTORS]) for row in rows]


def words_of(texts):
    return np.array([is_word(token) for text in texts for token in text.tokens])


def suspicion(texts, spec):
    """Each word's probability of being an error, as users are given it."""
    found = []
    for text, suspects in zip(texts, suspect_words(texts, spec, least=0), strict=True):
        at = {suspect.span: suspect.probability for suspect in suspects}
        found += [at.get(text.locate(*span), 0) for span in text.token_spans]
    return np.array(found)[words_of(texts)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    pairs = sentences(arguments.data, arguments.split)
    written = [text for text, _ in pairs]
    corrected = [text for _, corrections in pairs for text in corrections]
    votes = np.concatenate([changes(*pair) for pair in pairs])[words_of(written)]
    print(table_head(["Words flagged", "Precision", "Recall", "In 1,000 corrected words"]))
    for preset, spec in (("standard", ENGLISH), ("fast", None)):
        found, in_corrected = suspicion(written, spec), suspicion(corrected, spec)
        thresholds = {"as shown": SURE_ENOUGH}
        for recall in (0.25, 0.5) if spec else ():
            thresholds[f"at recall {recall}"] = np.quantile(found[votes >= 3], 1 - recall)
        for name, least in thresholds.items():
            precision, recall = (
                (votes[found >= least] > 0).mean(),
                (found >= least)[votes >= 3].mean(),
            )
            alarms = f"{1000 * (in_corrected >= least).mean():.1f}"
            print(table_row([f"`{preset}`, {name}", figure(precision), figure(recall), alarms]))


if __name__ == "__main__":
    main()
