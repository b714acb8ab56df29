"""Keeps a top set from making its teacher look generous.

A text shows only part of an essay's quality. So where classes are set by ability, a class whose
texts look strong is stronger still, and its marker's high marks are no offset.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from anchormark.arrays import Floats
from anchormark.methods.referee.observations import Observations

_SET_VARIANCE = 0.7
"""Between sets, as a multiple of the variance within one."""
_SHARE_SHOWN = (0.4, 0.8)
_UNFORESEEN = 0.02
"""The variance of a set's level that its texts give no sign of."""


@dataclass(frozen=True)
class ClassLevels:
    """For each mark, how far the essay's class is likely to lift it above what its text shows."""

    expected: Floats
    doubt: Floats
    """The standard deviation of a further lift, which a marker's whole class shares."""


def class_levels(shown: Floats, seen: Observations) -> ClassLevels:
    """From the prior's mean for each essay. A class is the essays that only one person marked."""
    expected, doubt = np.zeros((2, len(seen.rows)))
    once = np.bincount(seen.rows)[seen.rows] == 1
    own = seen.keeping(once)
    sizes = own.by_marker(np.ones(len(own.rows)))
    classes = np.count_nonzero(sizes)
    if not 1 < classes < len(own.rows) or not np.ptp(shown[own.rows]):
        return ClassLevels(expected, doubt)
    scores = shown[own.rows] - shown[own.rows].mean()
    means = own.by_marker(scores) / np.maximum(sizes, 1)
    within = np.sum((scores - means[own.markers]) ** 2) / (len(scores) - classes) + 1e-9
    # The Bayes factor for sets against mixed classes, whose means differ by luck alone.
    widening = 1 + _SET_VARIANCE * sizes
    log_factor = np.sum(sizes * means**2 / within * (1 - 1 / widening) - np.log(widening)) / 2
    in_sets = expit(log_factor)
    hidden_per_shown = 1 / np.clip(scores.var(), *_SHARE_SHOWN) - 1
    # The prior already allows for what a text's own score says of its class.
    between = min(means[own.markers].var() / scores.var(), 0.8)
    lifts = hidden_per_shown * (means[own.markers] - between * scores) / (1 - between)
    expected[once] = in_sets * lifts
    doubt[once] = np.sqrt(
        in_sets * (hidden_per_shown**2 * within / sizes[own.markers] + _UNFORESEEN)
    )
    return ClassLevels(expected, doubt)
