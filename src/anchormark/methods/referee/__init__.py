"""The default method: each essay is judged against the marked ones by a Gaussian process."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from anchormark.methods.protocol import Fit, Settings, State, Task
from anchormark.methods.referee.fitting import fit_prompt
from anchormark.methods.referee.hints import MOST_RELATED_MARKS, Lesson
from anchormark.methods.referee.inference import FEW_MARKS
from anchormark.methods.referee.model import Panel, Referee
from anchormark.methods.referee.prior import prior_coefficients
from anchormark.methods.requirements import Options, switch
from anchormark.progress import track
from anchormark.representations.encoder_files import spec_of
from anchormark.representations.encoder_spec import encoder_for
from anchormark.representations.features import Recipe, represent


@dataclass(frozen=True)
class RefereeOptions(Options):
    share_traits: bool = switch(True)


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    options = RefereeOptions.read("referee", settings)
    by_prompt: dict[str, list[int]] = {}
    for number, task in enumerate(tasks):
        by_prompt.setdefault(task.prompt, []).append(number)
    panels: list[Panel] = []
    lessons: dict[Recipe, list[Lesson]] = {}
    seats, held_out, unaided = {}, {}, {}
    for numbers in track(by_prompt.values(), "Learning", unit="prompt"):
        traits = [tasks[number] for number in numbers]
        recipe, texts = _recipe(traits, settings), traits[0].texts
        if recipe not in lessons:
            lessons[recipe] = [_lesson(other, recipe, settings) for other in related]
        features = represent(texts, recipe, settings.device)
        fitted = fit_prompt(traits, features, related, lessons[recipe], options.share_traits)
        for column, number in enumerate(numbers):
            seats[number], held_out[number] = (len(panels), column), fitted.held_out[:, column]
            unaided[number] = fitted.unaided
        panels.append(Panel(recipe, fitted.predictor, settings.device))
    order = range(len(tasks))
    model = Referee(panels, [seats[n] for n in order])
    return Fit(model, [held_out[n] for n in order], unaided=[unaided[n] for n in order])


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
    return Recipe(language, tuple(prior_coefficients()), encoder, trigrams)


def _lesson(related: Task, recipe: Recipe, settings: Settings) -> Lesson:
    if related.language != recipe.language:  # Only the surface measurements carry over.
        recipe = replace(recipe, language=related.language, encoder=None)
    rows = related.marked[:MOST_RELATED_MARKS]
    features = represent([related.texts[row] for row in rows], recipe, settings.device)
    return Lesson.learn(features, related.positions[rows])
