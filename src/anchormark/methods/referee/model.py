"""A fitted referee: for each prompt, a recipe and a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from anchormark.arrays import Floats
from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Text
from anchormark.methods.protocol import Model, State
from anchormark.methods.referee.influences import influences_on
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.saved import Record, arrays_of, predictor_from
from anchormark.representations.features import Recipe, represent
from anchormark.representations.scheme import read_against
from anchormark.representations.suspect_words import Suspect, suspect_words


@dataclass(frozen=True)
class Referee(Model):
    recipes: list[Recipe]
    predictors: list[Predictor]
    columns: list[tuple[int, int]]
    """For each task, its prompt's number and its column in that predictor's estimates."""
    device: str

    @property
    def uses_encoder(self) -> bool:
        return any(recipe.encoder for recipe in self.recipes)

    def estimate(self, texts: Sequence[Text], task: int) -> Floats:
        return self.estimates(texts, [task])[:, 0]

    def estimates(self, texts: Sequence[Text], tasks: Sequence[int]) -> Floats:
        prompt = self.columns[tasks[0]][0]
        estimates = self.predictors[prompt](represent(texts, self.recipes[prompt], self.device))
        return estimates[:, [self.columns[task][1] for task in tasks]]

    def influences(self, texts: Sequence[Text], tasks: Sequence[int]) -> dict[str, Floats]:
        prompt, columns = self.columns[tasks[0]][0], [self.columns[task][1] for task in tasks]
        recipe = self.recipes[prompt]
        features = represent(texts, recipe, self.device)
        found = influences_on(self.predictors[prompt], features, recipe.surface)
        return {kind: moved[:, columns] for kind, moved in found.items()}

    def suspects(self, texts: Sequence[Text], task: int) -> list[list[Suspect]]:
        return suspect_words(texts, self.recipes[self.columns[task][0]].encoder, self.device)

    def points_found(self, texts: Sequence[Text], task: int) -> list[tuple[PointFound, ...]]:
        if not (scheme := self.recipes[self.columns[task][0]].scheme):
            return [()] * len(texts)
        return [reading.found for reading in read_against(texts, scheme, self.device)]

    def state(self) -> State:
        arrays = {
            f"{prompt}.{name}": array
            for prompt, predictor in enumerate(self.predictors)
            for name, array in arrays_of(predictor).items()
        }
        return State(msgspec.to_builtins(Record(self.recipes, self.columns)), arrays)

    @classmethod
    def from_state(cls, state: State, device: str) -> "Referee":
        in_format_1 = {"columns": state.record.get("seats")}
        record = msgspec.convert(in_format_1 | state.record, Record)
        predictors = [
            predictor_from({name.removeprefix(f"{prompt}."): a for name, a in state.arrays.items()})
            for prompt in range(len(record.recipes))
        ]
        return cls(record.recipes, predictors, record.columns, device)
