"""Anchormark as a scikit-learn estimator, for pipelines and cross-validation."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from anchormark.api import ScaleLike, fit
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale
from anchormark.marks.agreement import qwk


class EssayScorer(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Takes texts and marks. `score` is quadratic weighted kappa, and `scorer_` the `Scorer`.

    scikit-learn has no way to withhold a prediction, so `predict` gives every essay the mark
    nearest its estimate, and an empty one the lowest. Mark students with `scorer_.score`.
    """

    def __init__(
        self,
        scale: ScaleLike | None = None,
        method: str = "referee",
        preset: str = "standard",
        options: dict[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.scale = scale
        self.method = method
        self.preset = preset
        self.options = options
        self.seed = seed

    def fit(self, X: Iterable[str], y: Iterable[object]) -> Self:
        self.scorer_ = fit(X, y, **self.get_params())
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        scale = self._scale()
        estimates = (result.estimate for result in self.scorer_.score(X))
        return np.array(
            [scale.mark(0 if e is None else scale.position_of_value(e)) for e in estimates]
        )

    def score(self, X: Iterable[str], y: Iterable[Any]) -> float:
        scale = self._scale()
        sides = [list(y), list(self.predict(X))]
        if scale.labels:
            sides = [[scale.position(mark) for mark in side] for side in sides]
        return qwk(*sides)

    def _scale(self) -> Scale:
        check_is_fitted(self)
        scale = self.scorer_.standard().scale
        if scale is None:
            raise AnchormarkError("No essay had a mark, so there is no scale to predict on.")
        return scale
