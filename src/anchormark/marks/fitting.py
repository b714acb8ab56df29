"""Sets a fitted method beside the marker's own marks, to learn how far it can be trusted."""

from collections.abc import Container, Sequence

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.marks.agreement import Agreement
from anchormark.marks.mixed_scales import on_a_larger_scale
from anchormark.marks.narrow_sample import narrow_slice
from anchormark.marks.review_order import ByLength
from anchormark.marks.standard import Anchor, Standard, error_and_reach
from anchormark.methods.protocol import Fit, Task

_ORDER_ERROR = 0.6
"""Without marks there are no errors to measure, so this is a typical one, in standard scores."""
_MOST_JUDGEMENTS = 200


def fit_standard(
    task: Task,
    trait: str,
    scale: Scale | None,
    ids: Sequence[str],
    fit: Fit,
    index: int,
    estimates: Floats,
    swayed: Container[str] = (),
) -> Standard:
    """For the task at `index` in the fit. `swayed` names essays marked with the model's in view."""
    marked, marks = task.marked, task.positions[task.marked]
    if scale is None or not len(marked):
        return Standard(task.prompt, trait, None, (), None, _ORDER_ERROR, 0.0)
    held_out = fit.held_out[index][marked]
    stray = np.isin(marked, fit.strays[index] if fit.strays else ())
    anchors = tuple(
        Anchor(ids[row], mark, round(float(estimates[row]), 6), None if np.isnan(own) else own, odd)
        for row, mark, own, odd in zip(
            marked, marks.tolist(), held_out.tolist(), stray.tolist(), strict=True
        )
    )
    checked = ~np.isnan(held_out)
    blind = checked & [anchor.id not in swayed for anchor in anchors]
    levels = np.array([scale.nearest(mark) for mark in marks])
    agreement = Agreement.between(
        levels[blind], [scale.nearest(own) for own in held_out[blind]], fit.checked_by
    )
    errors = levels - held_out.clip(0, scale.levels - 1)
    spread = float(marks[~stray].std(ddof=1))
    # Marks given after seeing the model's may show that its errors are larger, never smaller.
    error, reach = max(error_and_reach(errors[each & ~stray], spread) for each in (blind, checked))
    lengths = [len(text) for text in task.texts]
    unaided = fit.unaided[index] if fit.unaided else np.log(lengths)
    larger = []
    if scale.best > scale.worst and not scale.labels:
        values = marks + scale.worst / scale.step
        larger = on_a_larger_scale([anchor.id for anchor in anchors], values, unaided[marked])
    return Standard(
        task.prompt,
        trait,
        scale,
        anchors,
        agreement,
        error,
        reach,
        marked_slice=narrow_slice(task.positions, unaided, scale),
        on_a_larger_scale=tuple(larger),
        judged_gaps=_judged_gaps(fit.held_out_gaps[index], estimates) if fit.held_out_gaps else (),
        by_length=ByLength.learn(lengths, estimates),
    )


def _judged_gaps(gaps: Floats, estimates: Floats) -> tuple[float, ...]:
    """Further judgements of the same essays say little that is new, so a sample stands for all."""
    count = min(len(gaps), len(estimates), _MOST_JUDGEMENTS)
    sample = gaps[np.linspace(0, len(gaps) - 1, count).astype(int)]
    return tuple((sample / max(estimates.std(), 1e-9)).round(4).tolist())
