"""ML-ρ: BLRR that also learns from related prompts, as far as they prove to agree with this one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.ease.features import Features, good_among
from anchormark.methods.ease.model import restore
from anchormark.methods.ease.ridge import correlated_ridge
from anchormark.methods.ease.trainer import Domain, EaseOptions, EaseTrainer
from anchormark.methods.protocol import Fit, Settings, Task
from anchormark.methods.requirements import number
from anchormark.representations.word_hashes import Hashes

__all__ = ["MlRhoTrainer", "fit", "restore"]


@dataclass(frozen=True)
class MlRhoOptions(EaseOptions):
    rho: float | None = number(None, 0, 1)


class MlRhoTrainer(EaseTrainer[MlRhoOptions]):
    name = "ml-rho"
    option_kind = MlRhoOptions

    def check_related(self) -> None:
        if not self.related:
            raise AnchormarkError(
                "The method ml-rho learns from marked essays on another prompt as well, and there "
                "are none.",
                setting="related",
            )

    def solve(self, target: Domain) -> tuple[Features, Floats, dict[str, float]]:
        written, stemmed = (
            np.union1d(own, related)
            for own, related in zip(
                (target.features.written, target.features.stemmed), self.source_ngrams, strict=True
            )
        )
        # Each prompt keeps its own prompt words and its own minima and maxima.
        features, *source_features = (
            replace(domain.features, written=written, stemmed=stemmed)
            for domain in (target, *self.sources)
        )
        source_rows = [
            own.rows(source.essays)
            for own, source in zip(source_features, self.sources, strict=True)
        ]
        ridge = correlated_ridge(
            features.rows(target.essays),
            target.marks,
            np.vstack(source_rows),
            np.concatenate([source.marks for source in self.sources]),
            self.options.rho,
        )
        return features, ridge.weights, {"noise": ridge.noise, "rho": ridge.rho}

    @cached_property
    def sources(self) -> list[Domain]:
        return [self.domain(task) for task in self.related]

    @cached_property
    def source_ngrams(self) -> tuple[Hashes, Hashes]:
        """Chosen once for all related prompts, so that their number does not multiply features."""
        essays = [essay for source in self.sources for essay in source.essays]
        good = np.concatenate([good_among(source.marks) for source in self.sources])
        return self.ngrams(essays, good)


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    return MlRhoTrainer(related, settings).fit(tasks)
