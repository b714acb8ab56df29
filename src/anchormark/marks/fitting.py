"""Sets a fitted method beside the marker's own marks, to learn how far it can be trusted."""

from collections.abc import Container, Sequence

import numpy as np

from anchormark.arrays import Floats
from anchormark.essays.scale import Scale
from anchormark.marks.agreement import Agreement
from anchormark.marks.narrow_sample import narrow_slice
from anchormark.marks.standard import NORMAL_REACH, Anchor, Standard, error_and_reach
from anchormark.methods.protocol import Fit, Task

# Without marks there are no errors to measure, so these are typical ones: in standard deviations
# of an order, and as a share of a scale whose standard is borrowed from related prompts.
_ORDER_ERROR = 0.6
_BORROWED_ERROR = 0.2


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
    if scale is None:
        return Standard(task.prompt, trait, None, (), None, _ORDER_ERROR, 0.0)
    if not len(task.marked):
        error = _BORROWED_ERROR * (scale.levels - 1)
        return Standard(task.prompt, trait, scale, (), None, error, NORMAL_REACH * error)
    held_out = fit.held_out[index]
    anchors = tuple(
        Anchor(
            ids[row],
            float(task.positions[row]),
            round(float(estimate), 6),
            None if np.isnan(held_out[row]) else float(held_out[row]),
        )
        for row, estimate in zip(task.marked, estimates[task.marked], strict=True)
    )
    checked = [
        (anchor.position, min(max(anchor.held_out, 0), scale.levels - 1))
        for anchor in anchors
        if anchor.held_out is not None and anchor.id not in swayed
    ]
    marks = [scale.nearest(position) for position, _ in checked]
    agreement = Agreement.between(marks, [scale.nearest(e) for _, e in checked], fit.checked_by)
    errors = [mark - estimate for mark, (_, estimate) in zip(marks, checked, strict=True)]
    unaided = fit.unaided[index] if fit.unaided else np.array([len(t) for t in task.texts], float)
    marked_slice = narrow_slice(task.positions, unaided, scale)
    # Marks that sit beside the wrong essays look like a middle slice too.
    if marked_slice == "middle" and not (agreement and agreement.trusted):
        marked_slice = None
    error, reach = error_and_reach(errors)
    return Standard(
        task.prompt,
        trait,
        scale,
        anchors,
        agreement,
        error,
        reach,
        marked_slice=marked_slice,
    )
