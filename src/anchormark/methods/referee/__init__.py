"""The default method: each essay is judged against the marked ones by a Gaussian process."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from anchormark.methods.protocol import Fit, Floats, Settings, State, Task
from anchormark.methods.referee.fitting import fit_task
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.representations.encoder_spec import encoder_for
from anchormark.representations.features import Recipe, represent


@dataclass(frozen=True)
class Referee:
    recipes: list[Recipe]
    predictors: list[Predictor]
    device: str

    def estimate(self, texts: Sequence[str], task: int) -> Floats:
        return self.predictors[task](represent(texts, self.recipes[task], self.device))

    def state(self) -> State:
        arrays = {
            f"{task}.{name}": array
            for task, predictor in enumerate(self.predictors)
            for name, array in predictor.arrays().items()
        }
        return State({"recipes": msgspec.to_builtins(self.recipes)}, arrays)


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    recipes, predictors, held_out = [], [], []
    for task in tasks:
        encoder = encoder_for(task.language, len(task.marked))
        recipe = Recipe(
            task.language,
            tuple(prior_coefficients()),
            encoder if settings.preset == "standard" else None,
        )
        predictor, estimates = fit_task(task, represent(task.texts, recipe, settings.device))
        recipes.append(recipe)
        predictors.append(predictor)
        held_out.append(estimates)
    return Fit(Referee(recipes, predictors, settings.device), held_out)


def restore(state: State, settings: Settings) -> Referee:
    recipes = msgspec.convert(state.record["recipes"], list[Recipe])
    predictors = [
        Predictor.from_arrays(
            {name.removeprefix(f"{task}."): array for name, array in state.arrays.items()}
        )
        for task in range(len(recipes))
    ]
    return Referee(recipes, predictors, settings.device)
