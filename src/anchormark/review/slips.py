"""Finds the marker's own marks that lie far from what their other marks suggest."""

import numpy as np
from scipy.special import stdtrit

from anchormark.essays.flag import Flag
from anchormark.essays.scale import Scale
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard

_BY_CHANCE = 0.01
_LEAST_STEPS = 1.5
_FEWEST_CHECKED = 8


class Slips:
    def __init__(self, standard: Standard, scale: Scale) -> None:
        self._scale, self._span = scale, standard.span
        self._anchors = {anchor.id: anchor for anchor in standard.anchors}
        # An inferred scale holds the whole class instead.
        self._larger = frozenset(() if scale.inferred else standard.on_a_larger_scale)
        misses = [
            self._miss(a.position, a.held_out)
            for a in standard.anchors
            if a.held_out is not None and not a.stray
        ]
        self._too_far = np.inf
        if len(misses) >= _FEWEST_CHECKED:
            # The largest misses are capped, or a slip would widen the limit enough to hide itself.
            capped = np.minimum(misses, np.quantile(misses, 0.9, method="lower"))
            spread = 1.1 * np.sqrt(np.mean(capped**2))
            self._too_far = max(spread * stdtrit(len(misses) - 1, 1 - _BY_CHANCE / 2), _LEAST_STEPS)

    def flag(self, id: str, result: Result) -> Flag | None:
        if result.source != "marker" or result.estimate is None:
            return None
        scale, (least, most) = self._scale, self._span
        given = scale.position(result.mark, between_steps=True)
        expected: float | None = scale.position_of_value(result.estimate)
        anchor = self._anchors.get(id)
        # Another file may use the same id for another essay, which the estimate gives away.
        stray = lone = False
        if anchor and abs(scale.value(anchor.estimate) - result.estimate) < 0.01 * scale.step:
            expected, stray = anchor.held_out, anchor.stray and given == anchor.position
            lone = given == anchor.position and not least <= anchor.position <= most
            if id in self._larger:
                message = (
                    f"This mark and {len(self._larger) - 1} others seem to be out of a larger "
                    "total than the rest: check that all your marks are on one scale"
                )
                return Flag("slip", message)
        if given is None or expected is None:
            return None
        if self._miss(given, expected) < self._too_far and not (stray or lone):
            return None
        return Flag(
            "slip",
            f"You gave {result.mark}, and your other marks suggest {scale.mark(expected)}: check "
            f"that it is the mark you meant{'. The model has not learnt from it' * stray}",
        )

    def _miss(self, given: float, expected: float) -> float:
        """An estimate past every mark given says only that the essay is at that end."""
        least, most = self._span
        return abs(given - min(max(expected, min(least, given)), max(most, given)))
