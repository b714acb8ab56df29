"""Why an essay has its mark: the marked essays around it, and what separates it from them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from anchormark.essays.scale import Mark
from anchormark.marks.measures import Measured
from anchormark.marks.reasons import Reason, differences, mark_at
from anchormark.marks.result import Result
from anchormark.marks.standard import Anchor, Standard

# Closer estimates than this are a tie: results are rounded.
_TIE = 1e-3
_LEAST_INFLUENCE = 0.05


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A marked essay that the marker's marks and the model's estimates put on the same side."""

    id: str
    mark: Mark
    probability: float
    """That the essay being explained is the better of the two."""


@dataclass(frozen=True, slots=True)
class Influence:
    """What the model's estimate would lose if the essay were the class's average in one respect."""

    aspect: str
    steps: float
    """Of the scale. More than 0 is towards a better mark."""


@dataclass(frozen=True, slots=True)
class Explanation:
    result: Result
    """A held essay has only this: its flags say why it has no mark."""
    above: Neighbour | None = None
    below: Neighbour | None = None
    next_mark: Mark | None = None
    """None at the top of the scale."""
    reasons: tuple[Reason, ...] = ()
    """What most separates it from the next mark up, the weightiest first."""
    strengths: tuple[Reason, ...] = ()
    """What most lifts it above the next mark down."""
    influences: tuple[Influence, ...] = ()
    """The weightiest first. Only the default method has them."""

    @property
    def mark(self) -> Mark | None:
        return self.result.mark


class SortedAnchors:
    """A standard's anchors by mark and then by estimate, going up (side 1) and down (side -1)."""

    def __init__(self, standard: Standard) -> None:
        self.standard = standard
        self._by_mark = {side: defaultdict[float, list[Anchor]](list) for side in (1, -1)}
        for side, by_mark in self._by_mark.items():
            for a in sorted(standard.anchors, key=lambda a: (side * a.position, side * a.estimate)):
                by_mark[a.position].append(a)

    def nearest(
        self, position: float, estimate: float, side: int, own: str | None
    ) -> Anchor | None:
        """The closest on one side with another mark or, failing that, with the same mark."""
        by_mark = self._by_mark[side]
        for mark in (*(mark for mark in by_mark if side * (mark - position) > 0), position):
            same = by_mark.get(mark, [])
            first = bisect_right(same, _TIE, key=lambda a: side * (a.estimate - estimate))
            if beyond := [anchor for anchor in same[first : first + 2] if anchor.id != own]:
                return beyond[0]
        return None


def explanation_of(
    result: Result, measured: Measured, moved: Mapping[str, float], anchors: SortedAnchors, id: str
) -> Explanation:
    """`id` keeps an essay that the marker marked from being its own neighbour."""
    standard = anchors.standard
    if standard.scale is None or standard.doubt or result.estimate is None:
        return Explanation(result)
    scale = standard.scale
    position = scale.position(result.mark, between_steps=True)
    if position is None:
        return Explanation(result)
    estimate, level = scale.position_of_value(result.estimate), scale.nearest(position)
    own = None if result.source == "model" else id
    above, below = (
        Neighbour(a.id, mark_at(a.position, scale), standard.chance_better(estimate, a.estimate))
        if (a := anchors.nearest(position, estimate, side, own))
        else None
        for side in (1, -1)
    )
    # The model can give no reasons for a person's mark that it would not have given itself.
    agrees = scale.nearest(estimate) == level
    trends = standard.trends if agrees else ()
    influences = tuple(
        Influence(aspect, round(steps, 1))
        for aspect, steps in sorted(moved.items(), key=lambda pair: -abs(pair[1]))
        if agrees and abs(steps) > _LEAST_INFLUENCE
    )
    next_mark = scale.mark(level + 1) if level + 1 < scale.levels else None
    reasons = () if next_mark is None else differences(trends, measured, level, scale, False)
    strengths = differences(trends, measured, level, scale, True) if level else ()
    wanting = {reason.aspect for reason in reasons}
    strengths = tuple(strength for strength in strengths if strength.aspect not in wanting)
    return Explanation(result, above, below, next_mark, reasons, strengths, influences)
