"""What people said of a task's essays, as arrays: marks, their markers, and judgements."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.methods.protocol import Rating, Task

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Observations:
    rows: Rows
    markers: Rows
    marks: Floats
    """These three have an entry for each mark. A marker is a place in `names`."""
    names: tuple[str, ...]
    judgements: Rows
    """A line each: the better essay's row, then the worse one's."""

    @classmethod
    def of(cls, task: Task) -> "Observations":
        ratings = [each for each in task.ratings if not np.isnan(task.positions[each.row])]
        unnamed = np.setdiff1d(task.marked, [each.row for each in ratings]).astype(np.intp)
        ratings = sorted(ratings + [Rating(row, "", task.positions[row]) for row in unnamed])
        names, markers = np.unique([each.marker for each in ratings], return_inverse=True)
        return cls(
            np.array([each.row for each in ratings], np.intp),
            markers,
            np.array([each.position for each in ratings], float),
            tuple(names.tolist()) or ("",),
            np.array(task.judgements, np.intp).reshape(-1, 2),
        )

    @property
    def essays(self) -> Rows:
        """The rows that are marked or judged."""
        return np.union1d(self.rows, self.judgements)

    def keeping(self, marks: NDArray[np.bool_]) -> "Observations":
        return replace(
            self, rows=self.rows[marks], markers=self.markers[marks], marks=self.marks[marks]
        )

    def renumbered(self) -> "Observations":
        """With each row replaced by its place in `essays`."""
        place = self.essays.searchsorted
        return replace(self, rows=place(self.rows), judgements=place(self.judgements))

    def by_essay(self, values: Floats, count: int) -> Floats:
        """Each essay's mean of a value for each mark, or NaN if it has no mark."""
        marks = np.bincount(self.rows, minlength=count)
        return np.bincount(self.rows, values, count) / np.where(marks, marks, np.nan)

    def by_marker(self, values: Floats) -> Floats:
        """Each marker's sum of a value for each mark."""
        return np.bincount(self.markers, values, len(self.names)).astype(float)
