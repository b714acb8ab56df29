"""The marker's standard on one prompt and trait: turns any method's estimate into a result."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, stdtrit

from anchormark.arrays import Floats
from anchormark.essays.flag import Flag
from anchormark.essays.scale import MOST_LEVELS, Scale
from anchormark.marks.agreement import FEWEST_CHECKED, LEAST_TRUSTED, Agreement, likely_agreement
from anchormark.marks.narrow_sample import Slice
from anchormark.marks.reasons import Trend
from anchormark.marks.result import Result
from anchormark.marks.review_order import ByLength, chance_of_a_change

COVERAGE = 0.9
NORMAL_REACH = 1.645
FEWEST_FOR_FIRM_MARKS = 20
# Across corpora, the errors' variance is about this share of the marks'. It is worth a few marks.
_USUAL_ERROR_SHARE, _ITS_MARKS = 0.6, 3
_LONE_STEPS = 3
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
    stray: bool = False
    """True if the mark is so far from the rest that it was not learnt from."""


@dataclass(frozen=True)
class Standard:
    prompt: str
    trait: str
    scale: Scale | None
    """None if there were no marks, so that estimates give only an order."""
    anchors: tuple[Anchor, ...]
    agreement: Agreement | None
    """On the marks that were given without sight of the model's."""
    error: float
    """The typical distance, in steps, from an estimate to the marker's mark."""
    reach: float
    """The distance within which the marker's mark lies nine times in ten."""
    trends: tuple[Trend, ...] = ()
    """What the model's estimates move with, from which reasons are given."""
    marked_slice: Slice | None = None
    """The part of the class that the marks come from, if they do not stand for all of it."""
    on_a_larger_scale: tuple[str, ...] = ()
    """The ids of essays whose marks seem to be out of a larger total than the rest."""
    judged_gaps: tuple[float, ...] = ()
    """How well the model foresaw each judgement: see `likely_agreement`."""
    by_length: ByLength | None = None

    @cached_property
    def likely_agreement(self) -> float | None:
        """The QWK to expect on new essays, or None if there are too few marks to check.

        Marks given after seeing the model's count here, or no further marking could lift a hold.
        """
        checked = [a for a in self.anchors if a.held_out is not None and not a.stray]
        if self.scale is None or len(checked) < FEWEST_CHECKED:
            return None
        marks, estimates = np.transpose([(a.position, a.held_out) for a in checked])
        return likely_agreement(marks, estimates.clip(0, self.scale.levels - 1), self.judged_gaps)

    @property
    def draft(self) -> bool:
        """Whether the model's marks rest on so few of the marker's own that they are drafts."""
        return not self.agreement or self.agreement.essays < FEWEST_FOR_FIRM_MARKS

    @cached_property
    def doubt(self) -> Flag | None:
        """Why none of the model's marks can be given, or none can be checked, if that is so."""
        if self.scale is None:
            message = "With too few marks to learn from, the estimate only puts the essays in order"
            return Flag("order-only", message, holds=True, shared=True)
        if not self.anchors:  # Only in a model file of format 1.
            message = (
                "No essay on this prompt has a mark, so these are spread over the scale like the "
                "related ones, however good they are: mark a few to set the standard"
            )
            return Flag("borrowed", message, shared=True)
        if self.likely_agreement is None:
            code = "unchecked"
            message = "There are too few marks to check the model against: mark at least 5 essays"
        elif self.scale.inferred and (ids := self.on_a_larger_scale):
            code = "mixed-scales"
            message = (
                f"{len(ids)} of your marks, such as those of {ids[0]} and {ids[-1]}, seem to be "
                "out of a larger total than the rest. Put them all on one scale or, if they "
                "already are, state that scale"
            )
        elif self.marked_slice:
            code, (done, needed) = "narrow-marks", _SLICE_WORDS[self.marked_slice]
            message = (
                f"You seem to have marked mostly {done} essays, so the model's marks would lean "
                f"their way. Mark some of the {needed} ones"
            )
        elif self.likely_agreement < LEAST_TRUSTED:
            code = "low-agreement"
            message = (
                "The model agrees too little with your marking. Check that each mark is beside "
                "the right essay"
            )
        else:
            return None
        return Flag(code, message, holds=True, shared=True)

    def result(self, position: float | None, flags: Sequence[Flag] = (), length: int = 0) -> Result:
        """`length`, in characters, informs `review`."""
        if position is None:
            return Result(None, None, None, None, "held", tuple(flags), review=1.0)
        scale = self.scale
        beyond = self._beyond(position, scale) if scale else None
        flags = (*flags, *filter(None, [beyond, self.doubt]))
        if scale is None:
            return Result(None, round(position, 4), None, None, "held", flags)
        least, most = self.span if scale.inferred else (0, scale.levels - 1)
        inside = min(max(position, least), most)
        mark, low, high = map(scale.mark, (inside, *self._range(inside, least, most)))
        if not scale.labels and scale.best < scale.worst:
            low, high = high, low
        estimate = round(scale.value(position), 4)
        if any(flag.holds for flag in flags):
            return Result(None, estimate, low, high, "held", flags, review=1.0)
        factor = self.by_length.error_factor(position, length) if self.by_length and length else 1
        review = chance_of_a_change(position, factor * self.error, int(self.error), scale)
        return Result(mark, estimate, low, high, "model", flags, review)

    def chance_better(self, first: float, second: float) -> float:
        """That the marker would place the first estimate's essay above the second's."""
        return float(ndtr((first - second) / (math.sqrt(2) * self.error)))

    def _range(self, inside: float, least: int, most: int) -> tuple[int, int]:
        """The levels within reach, and more where those alone would fall short.

        Whole steps within reach hold the mark nine times in ten over a class, but far less often
        for an essay whose reach ends just before the next step.
        """
        level = math.floor(inside + 0.5)
        low = max(min(math.ceil(inside - self.reach), level), least)
        high = min(max(math.floor(inside + self.reach), level), most)
        variance = (self.reach / NORMAL_REACH) ** 2
        unrounded = math.sqrt(max(variance - _ROUNDING_VARIANCE, variance / 2))
        while True:
            below = ndtr((low - 0.5 - inside) / unrounded) if low > least else 0
            above = ndtr((inside - high - 0.5) / unrounded) if high < most else 0
            if below + above <= 1 - COVERAGE:
                return low, high
            low, high = (low - 1, high) if below > above else (low, high + 1)

    @cached_property
    def span(self) -> tuple[int, int]:
        """The levels that the marks reach. A stray one stretches this for no other essay.

        Among few marks a slip cannot be told from a fine essay. So on an inferred scale, a lone
        mark that lies as far from the rest as they do from each other is left out too.
        """
        given = sorted(anchor.position for anchor in self.anchors if not anchor.stray)
        if self.scale and self.scale.inferred and len(given) > FEWEST_CHECKED + 1:
            if given[-1] - given[-2] >= max(given[-2] - given[0], _LONE_STEPS):
                given.pop()
            elif given[1] - given[0] >= max(given[-1] - given[1], _LONE_STEPS):
                given.pop(0)
        return math.floor(min(given, default=0)), math.ceil(max(given, default=MOST_LEVELS))

    def _beyond(self, position: float, scale: Scale) -> Flag | None:
        least, most = self.span
        if scale.inferred:
            # The mark cannot follow the estimate past the marks given, so less is allowed.
            margin, remedy = max(0.75, (most - least) / 10), ", or state the whole scale"
        else:
            # The fewer the marks, the further past them the class's own ends lie.
            margin, remedy = max(1.5, (most - least) * max(5.5 / (len(self.anchors) + 1), 0.2)), ""
            position = min(max(position, 0), scale.levels - 1)
        if max(least - position, position - most) <= margin:
            return None
        message = (
            f"It looks well {'below' if position < least else 'above'} the marks that you gave "
            f"({scale.mark(least)} to {scale.mark(most)}). Mark it yourself{remedy}"
        )
        return Flag("beyond-marks", message, holds=True)


def error_and_reach(errors: Floats, spread: float) -> tuple[float, float]:
    """From out-of-sample errors and what is usual for marks with this standard deviation.

    The reach is Student's prediction interval, which widens when the errors are few.
    """
    count = len(errors) + _ITS_MARKS
    squares = float(np.sum(np.square(errors))) + _ITS_MARKS * _USUAL_ERROR_SHARE * spread**2
    error = math.sqrt(max(squares / count, _ROUNDING_VARIANCE))
    return error, error * math.sqrt(1 + 1 / count) * stdtrit(count - 1, (1 + COVERAGE) / 2).item()
