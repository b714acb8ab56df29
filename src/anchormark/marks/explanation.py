"""Why an essay has its mark: the marked essays around it, and what separates it from them."""

from collections.abc import Mapping
from dataclasses import dataclass

from anchormark.essays.scale import Mark, Scale, plain
from anchormark.marks.reasons import Reason, differences
from anchormark.marks.result import Result
from anchormark.marks.standard import Anchor, Standard

# Closer estimates than this are a tie: results are rounded.
_TIE = 1e-3


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A marked essay that the marker's marks and the model's estimates put on the same side."""

    id: str
    mark: Mark
    probability: float
    """That the essay being explained is the better of the two."""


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

    @property
    def mark(self) -> Mark | None:
        return self.result.mark


def explanation_of(
    result: Result, measured: Mapping[str, float], standard: Standard | None, id: str
) -> Explanation:
    """`id` keeps an essay that the marker marked from being its own neighbour."""
    if standard is None or standard.scale is None or standard.doubt or result.estimate is None:
        return Explanation(result)
    scale = standard.scale
    position = scale.position(result.mark, between_steps=True)
    if position is None:
        return Explanation(result)
    estimate, level = scale.position_of_value(result.estimate), scale.nearest(position)
    anchors = [a for a in standard.anchors if result.source == "model" or a.id != id]
    above, below = (
        Neighbour(a.id, _mark_of(a, scale), standard.chance_better(estimate, a.estimate))
        if (a := _nearest(anchors, position, estimate, side))
        else None
        for side in (1, -1)
    )
    # The model can give no reasons for a person's mark that it would not have given itself.
    trends = standard.trends if scale.nearest(estimate) == level else ()
    up, down = level + 1, level - 1
    next_mark = scale.mark(up) if up < scale.levels else None
    reasons = () if next_mark is None else differences(trends, measured, up, next_mark, False)
    strengths = differences(trends, measured, down, scale.mark(down), True) if level else ()
    wanting = {reason.aspect for reason in reasons}
    strengths = tuple(strength for strength in strengths if strength.aspect not in wanting)
    return Explanation(result, above, below, next_mark, reasons, strengths)


def _nearest(anchors: list[Anchor], position: float, estimate: float, side: int) -> Anchor | None:
    """The closest on one side with another mark or, failing that, with the same mark."""
    return min(
        (
            anchor
            for anchor in anchors
            if side * (anchor.position - position) >= 0
            and side * (anchor.estimate - estimate) > _TIE
        ),
        key=lambda a: (a.position == position, side * a.position, side * a.estimate),
        default=None,
    )


def _mark_of(anchor: Anchor, scale: Scale) -> Mark:
    return scale.mark(anchor.position) if scale.labels else plain(scale.value(anchor.position))
