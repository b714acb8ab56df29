"""A fitted referee: for each prompt, a recipe and a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from anchormark.arrays import Floats
from anchormark.essays.text import Text
from anchormark.methods.protocol import Model, State
from anchormark.methods.referee.predictor import Predictor
from anchormark.representations.features import Recipe, represent


@dataclass(frozen=True)
class Panel:
    """Estimates all of one prompt's traits at once."""

    recipe: Recipe
    predictor: Predictor
    device: str


@dataclass(frozen=True)
class Referee(Model):
    panels: list[Panel]
    seats: list[tuple[int, int]]
    """For each task, its panel and its column there."""

    def estimate(self, texts: Sequence[Text], task: int) -> Floats:
        return self.estimates(texts, [task])[:, 0]

    def estimates(self, texts: Sequence[Text], tasks: Sequence[int]) -> Floats:
        panel = self.panels[self.seats[tasks[0]][0]]
        estimates = panel.predictor(represent(texts, panel.recipe, panel.device))
        return estimates[:, [self.seats[task][1] for task in tasks]]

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
