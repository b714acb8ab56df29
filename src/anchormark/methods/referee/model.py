"""A fitted referee: for each prompt, a recipe and a predictor."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from anchormark.methods.protocol import Floats, State
from anchormark.methods.referee.predictor import Predictor
from anchormark.representations.features import Recipe, represent

_MOST_REMEMBERED = 4000


@dataclass(frozen=True)
class Panel:
    """Estimates all of one prompt's traits at once, and remembers them for the next trait."""

    recipe: Recipe
    predictor: Predictor
    device: str
    remembered: dict[bytes, Floats] = field(default_factory=dict)

    def estimate(self, texts: Sequence[str]) -> Floats:
        known = {text: self.remembered.get(_digest(text)) for text in texts}
        if new := [text for text, estimates in known.items() if estimates is None]:
            estimates = self.predictor(represent(new, self.recipe, self.device))
            known.update(zip(new, estimates, strict=True))
            self.remember(new, estimates)
        return np.array([known[text] for text in texts])

    def remember(self, texts: Sequence[str], estimates: Floats) -> None:
        if len(self.remembered) > _MOST_REMEMBERED:
            self.remembered.clear()
        self.remembered.update(zip(map(_digest, texts), estimates, strict=True))


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


@dataclass(frozen=True)
class Referee:
    panels: list[Panel]
    seats: list[tuple[int, int]]
    """For each task, its panel and its column there."""

    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        panel, column = self.seats[task]
        return self.panels[panel].estimate(texts)[:, column]

    def state(self) -> State:
        recipes = msgspec.to_builtins([panel.recipe for panel in self.panels])
        arrays = {
            f"{number}.{name}": array
            for number, panel in enumerate(self.panels)
            for name, array in panel.predictor.arrays().items()
        }
        return State({"recipes": recipes, "seats": self.seats}, arrays)

    @classmethod
    def from_state(cls, state: State, device: str) -> "Referee":
        panels = []
        for number, recipe in enumerate(msgspec.convert(state.record["recipes"], list[Recipe])):
            own = {name.removeprefix(f"{number}."): array for name, array in state.arrays.items()}
            panels.append(Panel(recipe, Predictor.from_arrays(own), device))
        return cls(panels, msgspec.convert(state.record["seats"], list[tuple[int, int]]))
