"""Trains an error detector on damaged PERSUADE essays: python -m benchmarks.rebuild_detector DATA

Model files name their detector, so a released one is never replaced: give the new one a new name.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from anchormark.representations.detector import FOLDER
from anchormark.representations.small_reader import looked_up
from benchmarks.rebuild_detector.examples import damaged_tokens, examples, persuade
from benchmarks.rebuild_detector.network import Network, export, on_states, trained
from benchmarks.rebuild_detector.word_table import WIDTH, LearningTable, Table


def for_the_encoder(texts, path):
    columns = zip(*examples(texts), strict=True)
    words, labels = (torch.from_numpy(np.concatenate(column)) for column in columns)
    export(trained(on_states(words[:100_000]), words, labels, pace=2e-3), words, path)


def small_reader(texts, path):
    table = LearningTable()
    vocabulary, tokens, labels = damaged_tokens(texts)
    words = torch.from_numpy(looked_up(vocabulary, table.known)[tokens])
    network = Network(table, WIDTH, (1, 1, 2), dropout=0)
    network = trained(network, words, torch.from_numpy(labels), pace=4e-3)
    network.reading, network.in_bulk = Table(table), True
    export(network, words, path)
    table.save(path.with_suffix(".npz"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--small", action="store_true", help="the reader that needs no encoder")
    parser.add_argument("--name", default="rebuilt")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    train = small_reader if arguments.small else for_the_encoder
    train(persuade(arguments.data), FOLDER / f"{arguments.name}.onnx")


if __name__ == "__main__":
    main()
