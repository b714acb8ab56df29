"""Notices several prompts evaluated as one, where knowing the prompt alone earns agreement."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import fdtrc

from anchormark.arrays import Floats
from anchormark.essays import header_names
from anchormark.essays.collection import Essay
from anchormark.files.rows import plain

_MOST_EXPLAINED = 0.15
_BY_CHANCE = 0.01


def pooled_column(essays: Sequence[Essay], marks: Floats) -> str:
    """The name of a column of prompts whose marks differ in level, or nothing."""
    for header in dict.fromkeys(header for essay in essays for header in essay.cells):
        if plain(header) in header_names.PROMPT:
            prompts = [essay.cells.get(header, "").strip() for essay in essays]
            if _differ_in_level(prompts, marks):
                return header
    return ""


def _differ_in_level(prompts: Sequence[str], marks: Floats) -> bool:
    """By a one-way analysis of variance, whose adjusted R² must be both large and clear."""
    by_prompt = defaultdict(list)
    for prompt, mark in zip(prompts, marks, strict=True):
        by_prompt[prompt].append(mark)
    between, within = len(by_prompt) - 1, len(marks) - len(by_prompt)
    if not (between and within and np.ptp(marks)):
        return False
    left = max(sum(len(own) * np.var(own) for own in by_prompt.values()), 1e-12)
    f = (len(marks) * marks.var() - left) / between / (left / within)
    explained = 1 - left / within / marks.var(ddof=1)
    return bool(explained > _MOST_EXPLAINED and fdtrc(between, within, f) < _BY_CHANCE)
