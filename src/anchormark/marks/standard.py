"""The marker's standard on one prompt and trait: turns any method's estimate into a result."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, stdtrit

from anchormark.essays.flag import Flag
from anchormark.essays.scale import Scale
from anchormark.marks.agreement import Agreement
from anchormark.marks.narrow_sample import Slice
from anchormark.marks.reasons import Trend
from anchormark.marks.result import Result

COVERAGE = 0.9
NORMAL_REACH = 1.645
_MOST_FOR_A_CLOSE_CALL = 0.93
_ROUNDING_VARIANCE = 1 / 12
_SLICE_WORDS = {
    "top": ("stronger", "weaker"),
    "bottom": ("weaker", "stronger"),
    "middle": ("middling", "weakest and strongest"),
}


@dataclass(frozen=True, slots=True)
class Anchor:
    """A marked essay, without its text. All three numbers are positions on the scale."""

    id: str
    position: float
    estimate: float
    held_out: float | None
    """The estimate made without this essay's mark."""


@dataclass(frozen=True)
class Standard:
    prompt: str
    trait: str
    scale: Scale | None
    """None if there were no marks, so that estimates give only an order."""
    anchors: tuple[Anchor, ...]
    agreement: Agreement | None
    error: float
    """The typical distance, in steps, from an estimate to the marker's mark."""
    reach: float
    """The distance within which the marker's mark lies nine times in ten."""
    trends: tuple[Trend, ...] = ()
    """What the model's estimates move with, from which reasons are given."""
    marked_slice: Slice | None = None
    """The part of the class that the marks come from, if they do not stand for all of it."""

    @cached_property
    def doubt(self) -> Flag | None:
        """Why none of the model's marks can be given, or none can be checked, if that is so."""
        if self.scale is None:
            message = "No marks were given, so the estimate only puts the essays in order"
            return Flag("order-only", message, holds=True, shared=True)
        if not self.anchors:
            message = (
                "No essay on this prompt has a mark, so these are spread over the scale like the "
                "related ones, however good they are: mark a few to set the standard"
            )
            return Flag("borrowed", message, shared=True)
        if self.agreement is None:
            message = "There are too few marks to check the model against: mark at least 5 essays"
            return Flag("unchecked", message, holds=True, shared=True)
        if self.marked_slice:
            done, needed = _SLICE_WORDS[self.marked_slice]
            message = (
                f"You seem to have marked mostly {done} essays, so the model's marks would lean "
                f"their way. Mark some of the {needed} ones"
            )
            return Flag("narrow-marks", message, holds=True, shared=True)
        if not self.agreement.trusted:
            message = (
                f"The model agrees too little with your marks (QWK {self.agreement.qwk:.2f}, and "
                f"{self.agreement.needed:.2f} is needed). Check that each mark is beside the "
                "right essay, then mark more, from the weakest to the strongest"
            )
            return Flag("low-agreement", message, holds=True, shared=True)
        return None

    def result(self, position: float | None, flags: Sequence[Flag] = ()) -> Result:
        if position is None:
            return Result(None, None, None, None, "held", tuple(flags), review=1.0)
        flags = (*flags, *filter(None, (self.doubt, self._beyond_the_marks(position))))
        scale = self.scale
        if scale is None:
            return Result(None, round(position, 4), None, None, "held", flags)
        level = scale.nearest(position)
        low, high = map(scale.mark, self._range(position, scale))
        if not scale.labels and scale.best < scale.worst:
            low, high = high, low
        estimate = round(scale.value(position), 4)
        if any(flag.holds for flag in flags):
            return Result(None, estimate, low, high, "held", flags, review=1.0)
        review = min(self._chance_of_another_mark(position, scale), _MOST_FOR_A_CLOSE_CALL)
        return Result(scale.mark(level), estimate, low, high, "model", flags, review)

    def chance_better(self, first: float, second: float) -> float:
        """That the marker would place the first estimate's essay above the second's."""
        return float(ndtr((first - second) / (math.sqrt(2) * self.error)))

    def _range(self, position: float, scale: Scale) -> tuple[int, int]:
        """The levels within reach, and more where those alone would fall short.

        Whole steps within reach hold the mark nine times in ten over a class, but far less often
        for an essay whose reach ends just before the next step.
        """
        top, level = scale.levels - 1, scale.nearest(position)
        inside = min(max(position, 0), top)
        low = max(min(math.ceil(inside - self.reach), level), 0)
        high = min(max(math.floor(inside + self.reach), level), top)
        variance = (self.reach / NORMAL_REACH) ** 2
        unrounded = math.sqrt(max(variance - _ROUNDING_VARIANCE, variance / 2))
        while True:
            below = ndtr((low - 0.5 - inside) / unrounded) if low > 0 else 0
            above = ndtr((inside - high - 0.5) / unrounded) if high < top else 0
            if below + above <= 1 - COVERAGE:
                return low, high
            low, high = (low - 1, high) if below > above else (low, high + 1)

    def _chance_of_another_mark(self, position: float, scale: Scale) -> float:
        level = scale.nearest(position)
        below = (level - 0.5 - position) / self.error if level > 0 else -math.inf
        above = (level + 0.5 - position) / self.error if level < scale.levels - 1 else math.inf
        return round(float(ndtr(below) + ndtr(-above)), 4)

    def _beyond_the_marks(self, position: float) -> Flag | None:
        if not self.scale or not self.scale.inferred:
            return None
        top = self.scale.levels - 1
        if max(-position, position - top) <= max(0.75, top / 10):
            return None
        side = "below" if position < 0 else "above"
        message = (
            f"It looks well {side} the marks that you gave "
            f"({self.scale.mark(0)} to {self.scale.mark(top)}). Mark it yourself, or state the "
            "whole scale with --scale"
        )
        return Flag("beyond-marks", message, holds=True)


def error_and_reach(errors: Sequence[float]) -> tuple[float, float]:
    """From out-of-sample errors, by Student's prediction interval, which widens when few."""
    count = len(errors)
    if count < 2:
        return 1.0, 2.0
    error = math.sqrt(max(float(np.mean(np.square(errors))), _ROUNDING_VARIANCE))
    return error, error * math.sqrt(1 + 1 / count) * stdtrit(count - 1, (1 + COVERAGE) / 2).item()
