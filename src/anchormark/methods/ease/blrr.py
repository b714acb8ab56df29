"""Bayesian linear ridge regression on EASE's features."""

from collections.abc import Sequence

from anchormark.arrays import Floats
from anchormark.methods.ease.features import Features
from anchormark.methods.ease.model import restore
from anchormark.methods.ease.ridge import bayesian_ridge
from anchormark.methods.ease.trainer import Domain, EaseOptions, EaseTrainer
from anchormark.methods.protocol import Fit, Settings, Task

__all__ = ["BlrrTrainer", "fit", "restore"]


class BlrrTrainer(EaseTrainer[EaseOptions]):
    name = "blrr"
    option_kind = EaseOptions

    def solve(self, target: Domain) -> tuple[Features, Floats, dict[str, float]]:
        ridge = bayesian_ridge(target.features.rows(target.essays), target.marks)
        return target.features, ridge.weights, {"noise": ridge.noise}


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    return BlrrTrainer(related, settings).fit(tasks)
