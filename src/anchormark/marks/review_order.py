"""How much a second look at a model's mark is worth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale

_MOST_FOR_A_CLOSE_CALL = 0.93
# An estimate's error, as a multiple of the usual one, grows with its distance from what length
# alone suggests: by this much for each standard deviation, up to the third.
_AT_LEAST, _GROWTH, _FURTHEST = 0.84, 0.2, 3


@dataclass(frozen=True, slots=True)
class ByLength:
    """The line from the log of an essay's characters to its estimate, and the scatter about it."""

    slope: float
    intercept: float
    scatter: float

    @classmethod
    def learn(cls, lengths: Sequence[int], estimates: Floats) -> "ByLength | None":
        design = np.column_stack([np.log1p(lengths), np.ones(len(lengths))])
        line = np.linalg.lstsq(design, estimates)[0]
        scatter = round(float(np.std(estimates - design @ line)), 6)
        slope, intercept = line.round(6).tolist()
        return cls(slope, intercept, scatter) if scatter else None

    def error_factor(self, position: float, length: int) -> float:
        gap = abs(position - self.intercept - self.slope * math.log1p(length)) / self.scatter
        return _AT_LEAST + _GROWTH * min(gap, _FURTHEST)


def chance_of_a_change(position: float, error: float, tolerance: int, scale: Scale) -> float:
    """That the marker's mark is over `tolerance` steps from the model's."""
    level = scale.nearest(position)
    low, high = level - tolerance, level + tolerance
    below = ndtr((low - 0.5 - position) / error) if low > 0 else 0
    above = ndtr((position - high - 0.5) / error) if high < scale.levels - 1 else 0
    return min(round(float(below + above), 4), _MOST_FOR_A_CLOSE_CALL)
