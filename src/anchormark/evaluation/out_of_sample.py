"""Each method's estimate for every marked essay, made without that essay's mark."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.evaluation.estimators import FittedEstimators
from anchormark.evaluation.figures import Undefined
from anchormark.evaluation.learning_curve import Curve, learning_curves
from anchormark.evaluation.sample import Plan, Sample
from anchormark.methods.held_out import Estimator, cross_validated
from anchormark.methods.protocol import Fit, Task
from anchormark.methods.registry import METHODS, method_named
from anchormark.scoring.choices import Choices
from anchormark.scoring.learning import checked_evidence

BASELINE = "length"
_LEAVE_ONE_OUT = "leave-one-out"
_USUAL_FOLDS = 5
_QUICK = ("referee", BASELINE)


@dataclass(frozen=True)
class Estimates:
    positions: Floats
    """One for each of a sample's essays, and NaN for those with no text."""
    checked_by: str


class Trials:
    """Fits the plan's methods, and the length baseline, on one collection."""

    def __init__(
        self, collection: Collection, samples: Sequence[Sample], choices: Choices, plan: Plan
    ) -> None:
        method = "referee" if "referee" in plan.methods else [*plan.methods, BASELINE][0]
        choices = replace(choices, method=method)
        self._evidence, self._related = checked_evidence(
            *_marked_prompts(collection, samples, choices)
        )
        self._tasks = [replace(e.task, marks_in_all=len(e.task.marked)) for e in self._evidence]
        self._index = {(e.task.prompt, e.trait): at for at, e in enumerate(self._evidence)}
        self._samples, self._choices, self._plan = samples, choices, plan
        self._options = _options_by_method(choices.settings.options, plan)
        self._held_out: dict[str, tuple[list[Floats], str]] = {}
        self._folds = plan.folds
        self._check_methods([*dict.fromkeys([*plan.methods, BASELINE])])

    def estimates(self, sample: Sample) -> dict[str, Estimates]:
        index = self._index[sample.prompt, sample.trait]
        found = {}
        for name, (held_out, checked_by) in self._held_out.items():
            by_id = dict(zip(self._evidence[index].ids, held_out[index], strict=True))
            positions = np.array([by_id.get(essay.id, np.nan) for essay in sample.essays])
            found[name] = Estimates(positions, checked_by)
        return found

    def curves(self, prompt: str) -> dict[str, Curve | Undefined]:
        """The first method's learning curve on each of a prompt's traits."""
        samples = [sample for sample in self._samples if sample.prompt == prompt]
        if why := self._why_no_curve():
            return {sample.trait: Undefined(why) for sample in samples}
        name = self._plan.methods[0]
        indices = [self._index[prompt, sample.trait] for sample in samples]
        curves = learning_curves(
            name,
            [self._tasks[index] for index in indices],
            [sample.scale for sample in samples],
            [self._held_out[name][0][index] for index in indices],
            1 - 1 / self._folds if self._folds else 1,
            len({sample.prompt for sample in self._samples}),
            partial(self._train, name, indices),
        )
        return {sample.trait: curve for sample, curve in zip(samples, curves, strict=True)}

    def _why_no_curve(self) -> str:
        if not self._plan.methods:
            return "another system's scores cannot be learnt again from fewer marks"
        if self._plan.curve is None and self._plan.methods[0] not in _QUICK:
            return "this method is slow to fit many times, so it is drawn only when asked for"
        return "it was not asked for" if self._plan.curve is False else ""

    def _check_methods(self, names: list[str]) -> None:
        if not self._folds:
            for name in (name for name in names if name not in self._plan.estimators):
                fit = self._fit(name, self._tasks)
                pairs = zip(fit.held_out, self._tasks, strict=True)
                if not any(np.isnan(own[task.marked]).any() for own, task in pairs):
                    self._held_out[name] = fit.held_out, fit.checked_by
            if [how for _, how in self._held_out.values()] == [_LEAVE_ONE_OUT] * len(names):
                return
            # Leave-one-out learns from more marks than folds do, which would tilt a comparison.
            stated = re.findall(r"(\d+)-fold", " ".join(how for _, how in self._held_out.values()))
            self._folds = max(map(int, stated), default=_USUAL_FOLDS)
        wanted = f"{self._folds}-fold cross-validation"
        train = {name: partial(self._train, name, range(len(self._tasks))) for name in names}
        self._held_out = {
            name: self._held_out[name]
            if name in self._held_out and self._held_out[name][1] == wanted
            else (cross_validated(self._tasks, train[name], self._folds), wanted)
            for name in names
        }

    def _train(self, name: str, indices: Sequence[int], tasks: Sequence[Task]) -> Estimator:
        """`tasks` are the collection's at `indices`, with some of their marks."""
        if name not in self._plan.estimators:
            return self._fit(name, tasks).model
        scales = {self._index[each.prompt, each.trait]: each.scale for each in self._samples}
        return FittedEstimators.fit(
            self._plan.estimators[name], tasks, [scales[i] for i in indices]
        )

    def _fit(self, name: str, tasks: Sequence[Task]) -> Fit:
        settings = self._choices.settings
        encoder = settings.encoder if name == "referee" else None
        settings = replace(settings, options=self._options.get(name, {}), encoder=encoder)
        return method_named(name).fit(tasks, () if name == BASELINE else self._related, settings)


def _options_by_method(options: Mapping[str, Any], plan: Plan) -> dict[str, dict[str, Any]]:
    """`METHOD.NAME` is for that method, as is a mapping under its name; the rest for the first."""
    found: dict[str, dict[str, Any]] = {m: {} for m in plan.methods if m not in plan.estimators}
    for key, value in options.items():
        method, _, name = key.rpartition(".")
        own = {name: value}
        if key in METHODS and isinstance(value, Mapping):
            method, own = key, dict(value)
        if (method := method or next(iter(found), "")) not in found:
            raise AnchormarkError(f"The option '{key}' is for no method that is being evaluated.")
        found[method] |= own
    return found


def _marked_prompts(
    collection: Collection, samples: Sequence[Sample], choices: Choices
) -> tuple[Collection, Choices]:
    """Without the prompts that have no marks, and with the scales that both raters showed."""
    blank = {essay.prompt for essay in collection.essays} - {sample.prompt for sample in samples}
    scales = {name: scale for name, scale in choices.scales.items() if name not in blank}
    scales |= {f"{sample.prompt}/{sample.trait}": sample.scale for sample in samples}
    texts = {name: text for name, text in choices.prompt_texts.items() if name not in blank - {""}}
    points = {name: own for name, own in choices.points.items() if name not in blank - {""}}
    return (
        replace(collection, essays=tuple(e for e in collection.essays if e.prompt not in blank)),
        replace(choices, scales=scales, prompt_texts=texts, points=points),
    )
