"""Probability majority voting: equations 3 to 5 of the RefNet paper."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats

Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Ballot:
    """How one essay's mark came about. Marks are positions on the scale, from 0."""

    anchor_marks: Positions
    anchor_probabilities: Floats
    """R(anchor, essay): the chance that each anchor is the better essay."""
    marks: Positions
    """Those that have anchors, rising. Equation 3 is undefined for any other."""
    probabilities: Floats
    """Equation 3, for each of `marks`."""
    votes: Floats
    """Equation 4."""
    winner: int
    """Equation 5."""

    @property
    def estimate(self) -> float:
        """Rounds to the winner, and orders its essays by how they fare against its anchors."""
        beaten = np.interp(self.winner, self.marks, self.probabilities)
        return self.winner + 0.98 * (0.5 - float(beaten))


def vote(anchor_marks: Positions, anchor_probabilities: Floats) -> Ballot:
    marks, notch = np.unique(anchor_marks, return_inverse=True)
    better = np.bincount(notch, anchor_probabilities) / np.bincount(notch)
    from_below = np.cumsum(1 - better) - (1 - better)
    from_above = better.sum() - np.cumsum(better)
    votes = from_below + from_above - np.abs(better - 0.5)
    # Votes that are equal on paper can differ in their last bit.
    tied = marks[votes >= votes.max() - 1e-9]
    winner = math.floor(tied.mean() + 0.5)
    return Ballot(anchor_marks, anchor_probabilities, marks, better, votes, winner)
