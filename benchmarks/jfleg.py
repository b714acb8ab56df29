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
from anchormark.representations.suspect_words import suspect_words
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


def suspicion(texts, spec, least):
    """Each word's probability of being an error, or 0 if it is no suspect."""
    found = []
    for text, suspects in zip(texts, suspect_words(texts, spec, least=least), strict=True):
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
        graded = suspicion(written, spec, 1e-3)[votes >= 3]
        thresholds = {f"at recall {share}": np.quantile(graded, 1 - share) for share in (0.25, 0.5)}
        for name, least in ({"as shown": 0} | thresholds).items():
            flagged, alarms = (suspicion(texts, spec, least) > 0 for texts in (written, corrected))
            shares = map(figure, [(votes[flagged] > 0).mean(), flagged[votes >= 3].mean()])
            print(table_row([f"`{preset}`, {name}", *shares, f"{1000 * alarms.mean():.1f}"]))


if __name__ == "__main__":
    main()
