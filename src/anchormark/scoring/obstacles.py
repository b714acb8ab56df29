"""Why a trait's marks cannot be learnt from: too few, all alike, or seemingly upside down."""

import math

import numpy as np
from scipy.special import stdtr

from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.methods.protocol import Task
from anchormark.scoring.choices import Choices

_FEWEST_EXEMPLARS = 3
_FEWEST_WITH_HELP = 2
_REVERSED_CORRELATION = -0.5
_REVERSED_BY_LUCK = 0.005


class TooFewMarksError(AnchormarkError):
    """More marking is the only remedy, so it is no news to someone who has just begun."""


def obstacle_to(task: Task, scale: Scale, choices: Choices, where: str) -> AnchormarkError | None:
    marks = task.positions[task.marked]
    whole_scale = len(set(marks)) >= max(scale.levels, _FEWEST_EXEMPLARS)
    fewest = _FEWEST_WITH_HELP if task.judgements or choices.related else FEWEST_MARKS
    if len(marks) < fewest and not whole_scale:
        return TooFewMarksError(
            f"{where}: only {len(marks)} of the essays with text have a mark. Mark at least "
            f"{FEWEST_MARKS}, from the weakest to the strongest."
        )
    if marks.min() == marks.max():
        return TooFewMarksError(
            f"{where}: all {len(marks)} marked essays have the mark {scale.mark(marks[0])}, so "
            "nothing shows what makes one better. Mark some weaker essays and some stronger ones."
        )
    if not choices.shorter_is_better and falls_with_length(task):
        return AnchormarkError(
            f"{where}: the fuller essays have marks nearer {scale.mark(0)}. If {scale.mark(0)} is "
            "your best mark, give the scale from worst to best. If you reward concision, say so.",
            "scale",
            str(_reversed(scale)),
            or_setting="shorter_is_better",
        )
    return None


def falls_with_length(task: Task) -> bool:
    """Whether the marks clearly fall as essays grow, which mostly means a reversed scale."""
    lengths = np.log([len(task.texts[row]) for row in task.marked])
    if len(lengths) < 3 or np.ptp(lengths) == 0:
        return False
    correlation = max(np.corrcoef(lengths, task.positions[task.marked])[0, 1], -0.999)
    if correlation > _REVERSED_CORRELATION:
        return False
    freedom = len(lengths) - 2
    by_luck = stdtr(freedom, correlation * math.sqrt(freedom / (1 - correlation**2)))
    return bool(by_luck < _REVERSED_BY_LUCK)


def _reversed(scale: Scale) -> Scale:
    if scale.labels:
        return Scale.of_labels(scale.labels[::-1])
    return Scale(scale.best, scale.worst, scale.step)
