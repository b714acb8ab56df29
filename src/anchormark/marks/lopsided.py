"""Notices marks that come from one end of the class, such as only the top set.

Such marks can agree well among themselves and still pull every other essay towards that end.
"""

import math
from dataclasses import dataclass

import numpy as np

from anchormark.marks.result import Flag
from anchormark.methods.protocol import Floats

_FEWEST_UNMARKED = 5
_LEAST_LEAN = 0.15
_BEYOND_LUCK = 2.8  # Standard errors: a random sample leans this far one time in two hundred.


@dataclass(frozen=True)
class Lopsided:
    marked_are_stronger: bool
    middle: float
    """The median marked essay's estimate. Only on the marked side of it are estimates sound."""

    @classmethod
    def between(cls, marked: Floats, unmarked: Floats) -> "Lopsided | None":
        """Mann and Whitney's test, on estimates that were made without the essay's own mark."""
        if not len(marked) or len(unmarked) < _FEWEST_UNMARKED:
            return None
        ordered = np.sort(unmarked)
        beaten = np.searchsorted(ordered, marked) + np.searchsorted(ordered, marked, "right")
        lean = float(beaten.mean()) / (2 * len(unmarked)) - 0.5
        error = math.sqrt((len(marked) + len(unmarked) + 1) / (12 * len(marked) * len(unmarked)))
        if abs(lean) < max(_LEAST_LEAN, _BEYOND_LUCK * error):
            return None
        return cls(lean > 0, float(np.median(marked)))

    def flag(self, position: float) -> Flag | None:
        if (position < self.middle) != self.marked_are_stronger:
            return None
        done, needed = (
            ("stronger", "weaker") if self.marked_are_stronger else ("weaker", "stronger")
        )
        message = (
            f"You have marked mostly the {done} essays, so this estimate would lean their way. "
            f"Mark some of the {needed} ones"
        )
        return Flag("lopsided-marks", message, holds=True)
