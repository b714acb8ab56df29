"""Moves a mark up the review list when it is far from what the essay's length suggests.

Markers follow length more closely than such a mark does, so it is more often changed.
"""

import math
from dataclasses import replace

import numpy as np

from anchormark.essays.segmenting import words
from anchormark.marks.result import Result
from anchormark.marks.standard import REVIEW_AFTER_A_CUT, Standard

_WEIGHT = 0.08
"""Chosen on development data."""


class LengthCheck:
    def __init__(self, standard: Standard) -> None:
        self._standard = standard
        self._trend = next((trend for trend in standard.trends if trend.measure == "words"), None)
        marks = [anchor.position for anchor in standard.anchors] or [0.0]
        self._centre, self._variance = float(np.mean(marks)), float(np.var(marks))

    def reviewed(self, text: str, result: Result) -> Result:
        trend, scale = self._trend, self._standard.scale
        if not (trend and scale) or result.source != "model" or result.estimate is None:
            return result
        count = text.count(" ") + 1 if text.isascii() else len(words(text))
        longer = math.log(count + 5) - trend.typical(self._centre)
        by_length = self._centre + trend.slope * self._variance / trend.spread**2 * longer
        gap = (scale.position_of_value(result.estimate) - by_length) / self._standard.error
        room = max(REVIEW_AFTER_A_CUT - 0.01 - result.review, 0)
        return replace(
            result, review=round(result.review - room * math.expm1(-_WEIGHT * gap**2), 4)
        )
