"""From marked essays to a finished scorer, the same way for every method."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import stdtr

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.scale import Scale
from anchormark.marks.fitting import fit_standard
from anchormark.marks.reasons import learn_trends
from anchormark.methods.protocol import Task
from anchormark.methods.registry import method_named
from anchormark.scoring.choices import Choices
from anchormark.scoring.evidence import Evidence, gather
from anchormark.scoring.scorer import Scorer

_REVERSED_CORRELATION = -0.5
_REVERSED_BY_LUCK = 0.005


def checked_evidence(collection: Collection, choices: Choices) -> tuple[list[Evidence], list[Task]]:
    """What a method learns from: the collection's own tasks, and the related ones."""
    if choices.settings.encoder and choices.method != "referee":
        raise AnchormarkError(f"--encoder is for the method referee, not {choices.method}.")
    evidence = gather(collection, choices)
    for each in evidence:
        _check_direction(collection.name, each)
        if choices.method != "referee" and (choices.judgements or not len(each.task.marked)):
            raise AnchormarkError(
                f"{collection.name}: the method {choices.method} learns only from marks on the "
                "prompt. Mark at least 5 essays and give no judgements, or use --method referee."
            )
    related = [task for other in choices.related for task in _related_tasks(other, choices)]
    return evidence, related


def learn(collection: Collection, choices: Choices) -> Scorer:
    method = method_named(choices.method)
    evidence, related = checked_evidence(collection, choices)
    fit = method.fit([each.task for each in evidence], related, choices.settings)
    prompts = {each.task.prompt: each.task for each in evidence}
    standards = []
    for prompt, task in prompts.items():
        own = [index for index, each in enumerate(evidence) if each.task.prompt == prompt]
        for index, estimates in zip(own, fit.model.estimates(task.texts, own).T, strict=True):
            each = evidence[index]
            scale = each.scale if len(each.task.marked) or choices.related else None
            standard = fit_standard(
                each.task, each.trait, scale, each.ids, fit, index, estimates, choices.swayed
            )
            trends = learn_trends(evidence[index].task, estimates)
            standards.append(replace(standard, trends=trends))
    screens = {each.task.prompt: each.screen for each in evidence}
    return Scorer(choices.method, fit.model, tuple(standards), screens)


def _related_tasks(collection: Collection, choices: Choices) -> list[Task]:
    evidence = gather(collection, Choices(between_steps=choices.between_steps))
    for each in evidence:
        if not len(each.task.marked):
            raise AnchormarkError(
                f"{collection.name} has a prompt without marks, so there is nothing to learn from "
                "it. Give marked essays as the related ones."
            )
        _check_direction(collection.name, each)
    return [replace(each.task, prompt=f"{collection.name}/{each.task.prompt}") for each in evidence]


def _check_direction(name: str, evidence: Evidence) -> None:
    """Refuse marks that fall as essays grow: almost surely, the scale is upside down."""
    task, scale = evidence.task, evidence.scale
    lengths = np.log([len(task.texts[row]) for row in task.marked])
    if scale is None or len(lengths) < 3 or np.ptp(lengths) == 0:
        return
    correlation = max(np.corrcoef(lengths, task.positions[task.marked])[0, 1], -0.999)
    if correlation > _REVERSED_CORRELATION:
        return
    freedom = len(lengths) - 2
    if stdtr(freedom, correlation * math.sqrt(freedom / (1 - correlation**2))) < _REVERSED_BY_LUCK:
        raise AnchormarkError(
            f"{name}: the fuller essays have marks nearer {scale.mark(0)} in the column "
            f"'{evidence.trait}', so {scale.mark(0)} seems to be your best mark. Give the scale "
            f"from worst to best: --scale {_reversed(scale)}"
        )


def _reversed(scale: Scale) -> Scale:
    if scale.labels:
        return Scale.of_labels(scale.labels[::-1])
    return Scale(scale.best, scale.worst, scale.step)
