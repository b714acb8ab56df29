"""Rebuilds the shipped prior from AES 2.0: python -m benchmarks.rebuild_prior DATA"""

import argparse
import json
from pathlib import Path

import numpy as np

from anchormark.essays.text import Text
from anchormark.methods.referee.prior import PRIOR_FILE
from anchormark.methods.referee.space import Space
from anchormark.representations.features import Recipe, represent
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised
from benchmarks.corpora import grouped, read_rows

# Far more than fits AES 2.0 best: evenly spread weights carry over to other corpora.
PENALTY = 3.0
CREDIT = (
    "Ridge coefficients fitted on 1,574 essays of the Learning Agency Lab's AES 2.0 corpus "
    "(CC BY-NC-SA 4.0), as marked by its raters."
)


def ridge(features, marks):
    gram = features.T @ features + PENALTY * len(marks) * np.eye(features.shape[1])
    return np.linalg.solve(gram, features.T @ marks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rows = read_rows(parser.parse_args().data / "aes2/essays.tsv")
    names = tuple(surface_features(Tokenised.of([*map(Text.of, ["Any text."])]), "en"))
    blocks, scores = [], []
    for group in grouped(rows, "prompt").values():
        essays = represent([Text.of(row["text"]) for row in group], Recipe("en", names, None))
        blocks.append(Space.around(essays).place(essays).surface[:, : len(names)])
        score = np.array([float(row["score"]) for row in group])
        scores.append((score - score.mean()) / score.std())
    features, marks = np.vstack(blocks), np.concatenate(scores)
    length = features[:, names.index("words")]
    beyond_length = features - np.outer(length, length @ features) / (length @ length)
    columns = np.column_stack([ridge(features, marks), ridge(beyond_length, marks)])
    lines = [
        f'    "{name}": {json.dumps(row)}'
        for name, row in zip(names, (columns.round(4) + 0.0).tolist(), strict=True)
    ]
    body = ",\n".join(lines)
    PRIOR_FILE.write_text(
        f'{{\n  "credit": "{CREDIT}",\n  "columns": ["overall", "at equal length"],\n'
        f'  "coefficients": {{\n{body}\n  }}\n}}\n'
    )


if __name__ == "__main__":
    main()
