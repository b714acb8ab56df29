"""The baseline that any scorer must beat: a straight line through the log of the length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.methods.protocol import Fit, Model, Settings, State, Task
from anchormark.methods.requirements import Options


def _lengths(texts: Sequence[str]) -> Floats:
    return np.log([len(text) + 100.0 for text in texts])


@dataclass(frozen=True)
class Length(Model):
    lines: list[tuple[float, float]]

    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        slope, intercept = self.lines[task]
        return slope * _lengths(texts) + intercept

    def state(self) -> State:
        return State({"lines": self.lines})


def _matched_line(moments: Floats) -> tuple[Floats, Floats]:
    """The line that gives lengths the marks' mean and spread, from means of x, y, x², y², xy."""
    x, y, xx, yy, xy = moments
    slope = np.sign(xy - x * y) * np.sqrt(np.abs(yy - y * y) / np.maximum(xx - x * x, 1e-9))
    return slope, y - slope * x


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    Options.read("length", settings)
    if related:
        raise AnchormarkError(
            "The method length cannot learn from other prompts.", "method", "referee"
        )
    lines, held_out = [], []
    for task in tasks:
        x, y = _lengths([task.texts[row] for row in task.marked]), task.positions[task.marked]
        terms = np.array([x, y, x * x, y * y, x * y])
        slope, intercept = _matched_line(terms.mean(axis=1))
        lines.append((float(slope), float(intercept)))
        slopes, intercepts = _matched_line((terms.sum(axis=1)[:, None] - terms) / (len(x) - 1))
        held_out.append(np.full(len(task.texts), np.nan))
        held_out[-1][task.marked] = slopes * x + intercepts
    return Fit(Length(lines), held_out)


def restore(state: State, settings: Settings) -> Length:
    return Length([(slope, intercept) for slope, intercept in state.record["lines"]])
