"""Trains the error detector on damaged PERSUADE essays: python -m benchmarks.rebuild_detector DATA

Model files name their detector, so a released one is never replaced: give the new one a new name.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from anchormark.representations.detector import FOLDER
from benchmarks.rebuild_detector.examples import examples, persuade
from benchmarks.rebuild_detector.network import export, trained


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--name", default="rebuilt")
    arguments = parser.parse_args()
    columns = zip(*examples(persuade(arguments.data)), strict=True)
    words, labels = (torch.from_numpy(np.concatenate(column)) for column in columns)
    export(trained(words, labels), FOLDER / f"{arguments.name}.onnx")


if __name__ == "__main__":
    main()
