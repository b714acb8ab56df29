"""What every method is given and gives back. Marks are positions on the scale, from 0."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Text
from anchormark.representations.suspect_words import Suspect, suspect_words

_MARGIN = 1.8
"""In standard deviations, which are a little cautious: see `benchmarks.markers`."""


class Rating(NamedTuple):
    """One person's mark for the essay in one row of a task."""

    row: int
    marker: str
    position: float


@dataclass(frozen=True)
class Task:
    """One prompt's essays, marked on one trait."""

    texts: Sequence[Text]
    """Cleaned, never empty, unmarked ones included, in an order that the input's has no part in."""
    positions: Floats
    """NaN where unmarked. A position may lie between two levels."""
    levels: int
    prompt: str = ""
    """Tasks with the same prompt are traits of the same `texts`."""
    prompt_text: str = ""
    language: str = "en"
    dev: NDArray[np.bool_] | None = None
    """Marked essays for a network to stop on. Without them, it sets some aside itself."""
    judgements: Sequence[tuple[int, int]] = ()
    """Indices into `texts`: the better essay, then the worse."""
    marks_in_all: int = 0
    """Before any were set aside for a trial, so that each trial reads the essays the same way."""
    shorter_is_better: bool = False
    """The marker has confirmed that the fuller essays deserve the lower marks."""
    ratings: Sequence[Rating] = ()
    """Every mark with its marker, if they are named. `positions` then holds each essay's mean.

    The ratings of an essay whose position is NaN are ignored, so a trial need only hide that.
    """
    points: tuple[str, ...] = ()
    """The mark scheme."""

    @property
    def marked(self) -> NDArray[np.intp]:
        return np.flatnonzero(~np.isnan(self.positions))


@dataclass(frozen=True)
class Settings:
    preset: str = "standard"
    device: str = "cpu"
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    """The method's own, such as RefNet's `backbone`. An unknown one is refused."""
    encoder: str | None = None
    """A hub name or a folder, instead of the built-in choice."""

    def __post_init__(self) -> None:
        if self.preset not in ("standard", "fast"):
            raise AnchormarkError(f"There is no preset '{self.preset}'. Choose standard or fast.")
        if not re.fullmatch(r"cpu|cuda(:\d+)?", self.device):
            raise AnchormarkError(f"There is no device '{self.device}'. Choose cpu or cuda.")
        if self.encoder and self.preset == "fast":
            raise AnchormarkError("The preset fast uses no encoder. Leave out one of the two.")


@dataclass(frozen=True)
class State:
    """A model as data, with no essay's text or n-grams in it."""

    record: dict[str, Any]
    """JSON: the whole recipe and the small parameters."""
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)


class Model(Protocol):
    @property
    def uses_encoder(self) -> bool:
        """If so, the checks around it may download and run one too."""
        return False

    def estimate(self, texts: Sequence[Text], task: int) -> Floats:
        """Unrounded, uncapped positions on one task's scale, each independent of the others."""

    def estimates(self, texts: Sequence[Text], tasks: Sequence[int]) -> Floats:
        """A column for each of one prompt's tasks. Override it where they can share work."""
        return np.column_stack([self.estimate(texts, task) for task in tasks])

    def influences(self, texts: Sequence[Text], tasks: Sequence[int]) -> dict[str, Floats]:
        """How far each named thing moved `estimates` from an average essay's, if it can tell."""
        return {}

    def suspects(self, texts: Sequence[Text], task: int) -> list[list[Suspect]]:
        """Each essay's likely errors. Override it where the model has read for them."""
        return suspect_words(texts, None)

    def points_found(self, texts: Sequence[Text], task: int) -> list[tuple[PointFound, ...]]:
        """What each essay did with each point of the mark scheme, if the model has one."""
        return [()] * len(texts)

    def state(self) -> State: ...


@dataclass(frozen=True)
class Markers:
    """How one task's markers differ, in steps of the scale."""

    names: tuple[str, ...]
    severity: Floats
    """How far below the markers' mean each one marks. Adding it to a mark moderates the mark."""
    covariance: Floats
    """Of the severities. It is wide where a marker's essays may simply be better or weaker."""
    scatter: Floats
    """The standard deviation of each one's marks about their own standard: low is consistent."""

    @property
    def margins(self) -> Floats:
        """Half of each severity's interval, which holds the truth about 19 times in 20."""
        return _MARGIN * np.sqrt(self.covariance.diagonal())

    @property
    def differ(self) -> NDArray[np.bool_]:
        """Whose interval leaves out 0. Of the others, one cannot tell."""
        return np.abs(self.severity) > self.margins


@dataclass(frozen=True)
class Fit:
    model: Model
    held_out: list[Floats]
    """Per task and essay, an estimate made without that essay's mark, or NaN if there is none."""
    checked_by: str = "leave-one-out"
    """How `held_out` was made, for the summary."""
    unaided: Sequence[Floats] = ()
    """Per task and essay, a score that used no mark, if the method has a better one than length."""
    held_out_gaps: Sequence[Floats] = ()
    """Per task and judgement, the better essay's estimate less the worse one's, made without it."""
    strays: Sequence[NDArray[np.intp]] = ()
    """Per task, the rows with a mark so far from the rest that it was not learnt from."""
    markers: Sequence[Markers | None] = ()
    """Per task, None unless it has ratings by several. Estimates are on their mean standard."""


class Method(Protocol):
    """A module with these two functions, named in `registry`."""

    def fit(self, tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
        """Learn all tasks. Raise AnchormarkError for evidence that the method cannot use."""

    def restore(self, state: State, settings: Settings) -> Model: ...
