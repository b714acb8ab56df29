"""The default method: each essay is judged against the marked ones by a Gaussian process."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from anchormark.methods.protocol import Fit, Settings, State, Task
from anchormark.methods.referee.fitting import FittedTrait, fit_prompt
from anchormark.methods.referee.inference import FEW_MARKS
from anchormark.methods.referee.model import Referee
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.referee.prior_scores import MOST_RELATED_MARKS, RelatedScore
from anchormark.methods.requirements import Options, switch
from anchormark.progress import track
from anchormark.representations.encoder_files import spec_of
from anchormark.representations.encoder_spec import encoder_for
from anchormark.representations.features import Recipe, represent
from anchormark.representations.scheme import Scheme
from anchormark.representations.small_reader import small_reader_for


@dataclass(frozen=True)
class RefereeOptions(Options):
    share_traits: bool = switch(True)


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    options = RefereeOptions.read("referee", settings)
    by_prompt: dict[str, list[int]] = {}
    for number, task in enumerate(tasks):
        by_prompt.setdefault(task.prompt, []).append(number)
    recipes, predictors = [], []
    related_scores: dict[Recipe, list[RelatedScore]] = {}
    columns: dict[int, tuple[int, int]] = {}
    fitted: dict[int, FittedTrait] = {}
    for prompt, numbers in enumerate(track(by_prompt.values(), "Learning", unit="prompt")):
        traits = [tasks[number] for number in numbers]
        recipe = _recipe(traits, settings)
        if recipe not in related_scores:
            related_scores[recipe] = [_related_score(other, recipe, settings) for other in related]
        scores = related_scores[recipe]
        if points := traits[0].points:
            scheme = Scheme.of(points, recipe.language, with_encoder=settings.preset == "standard")
            recipe = replace(recipe, scheme=scheme)
        features = represent(traits[0].texts, recipe, settings.device)
        found = fit_prompt(traits, features, scores, options.share_traits)
        recipes.append(recipe)
        predictors.append(found.predictor)
        columns |= {number: (prompt, column) for column, number in enumerate(numbers)}
        fitted |= zip(numbers, found.traits, strict=True)
    in_order = [fitted[number] for number in sorted(fitted)]
    return Fit(
        Referee(recipes, predictors, [columns[n] for n in sorted(columns)], settings.device),
        [each.held_out for each in in_order],
        unaided=[each.unaided for each in in_order],
        held_out_gaps=[each.held_out_gaps for each in in_order],
        strays=[each.strays for each in in_order],
        markers=[each.markers for each in in_order],
    )


def restore(state: State, settings: Settings) -> Referee:
    return Referee.from_state(state, settings.device)


def _recipe(traits: Sequence[Task], settings: Settings) -> Recipe:
    language = traits[0].language
    marks = max(task.marks_in_all or len(task.marked) for task in traits)
    encoder = encoder_for(language) if settings.preset == "standard" else None
    if settings.encoder:
        encoder = spec_of(settings.encoder)
    # Most languages inflect more than English, and many marks can learn from the parts of words.
    trigrams = language != "en" and marks > FEW_MARKS
    reader = "" if encoder and encoder.detector else small_reader_for(language)
    return Recipe(language, tuple(prior_coefficients()), encoder, trigrams, reader=reader)


def _related_score(related: Task, recipe: Recipe, settings: Settings) -> RelatedScore:
    if related.language != recipe.language:  # Only the surface measurements carry over.
        recipe = replace(recipe, language=related.language, encoder=None, reader="")
    rows = related.marked[:MOST_RELATED_MARKS]
    features = represent([related.texts[row] for row in rows], recipe, settings.device)
    return RelatedScore.learn(features, related.positions[rows])
