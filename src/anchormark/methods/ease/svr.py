"""Support vector regression on EASE's features.

The kernel is linear. Any other would keep its support vectors, each an essay's n-gram counts.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVR

from anchormark.arrays import Floats
from anchormark.methods.ease.features import Features
from anchormark.methods.ease.model import restore
from anchormark.methods.ease.trainer import Domain, EaseOptions, EaseTrainer
from anchormark.methods.protocol import Fit, Settings, Task
from anchormark.methods.requirements import number
from anchormark.progress import announce

__all__ = ["SvrTrainer", "fit", "restore"]


@dataclass(frozen=True)
class SvrOptions(EaseOptions):
    cost: float = number(0.003, 1e-6, 100)
    epsilon: float = number(0.1, 0, 1)


class SvrTrainer(EaseTrainer[SvrOptions]):
    name = "svr"
    option_kind = SvrOptions

    def solve(self, target: Domain) -> tuple[Features, Floats, dict[str, float]]:
        rows = target.features.rows(target.essays)
        # LIBLINEAR shrinks the intercept too, so centre first.
        centre, mean = rows.mean(axis=0), target.marks.mean()
        machine = LinearSVR(
            C=self.options.cost,
            epsilon=self.options.epsilon,
            max_iter=5000,
            random_state=self.seed % 2**32,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weights = machine.fit(rows - centre, target.marks - mean).coef_.copy()
        if machine.n_iter_ >= machine.max_iter:
            announce("SVR stopped before it had settled. A lower cost option settles sooner.")
        weights[-1] = mean + machine.intercept_[0] - centre @ weights
        return target.features, weights, {}


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    return SvrTrainer(related, settings).fit(tasks)
