"""Checks the marks in a collection, and arranges them as the tasks that methods learn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.language import main_language
from anchormark.essays.scale import Scale, tidy_mark
from anchormark.essays.scale_inference import infer_scale
from anchormark.essays.shuffling import shuffle_key
from anchormark.essays.text import Text
from anchormark.methods.protocol import Rating, Task
from anchormark.scoring.choices import Choices, chosen_for
from anchormark.scoring.obstacles import obstacle_to
from anchormark.screening import Screen

OnObstacle = Callable[[AnchormarkError], None] | None
"""Told why a trait's marks are set aside. Without one, that is raised as an error."""
MOST_UNMARKED = 1500
"""More unmarked essays than this tell a method nothing new about the prompt."""


@dataclass(frozen=True)
class Evidence:
    task: Task
    trait: str
    scale: Scale | None
    screen: Screen
    ids: Sequence[str]


def position_of(essay: Essay, trait: str, scale: Scale, between_steps: bool = False) -> float:
    """NaN for a blank. A mark that is not on the scale is refused."""
    mark = tidy_mark(essay.marks.get(trait))
    position = scale.position(mark, between_steps) if mark else np.nan
    if position is None:
        which = f"the other marks' scale, {scale}" if scale.inferred else f"the scale {scale}"
        raise AnchormarkError(
            f"{essay.where}: '{mark}' in the column '{trait}' is not on {which}. Correct it, "
            "leave the cell blank to have the essay marked, or state the right scale.",
            "scale",
        )
    return position


def gather(
    collection: Collection, choices: Choices, on_obstacle: OnObstacle = None
) -> list[Evidence]:
    by_prompt = collection.by_prompt()
    if not by_prompt:
        raise AnchormarkError(
            f"{collection.name} holds no essays. Check that it is the right file."
        )
    traits = sorted(collection.mark_columns) or ["mark"]
    _check_names(collection, choices, list(by_prompt), traits)
    return [
        evidence
        for essays in by_prompt.values()
        for evidence in _on_prompt(collection.name, essays, traits, choices, on_obstacle)
    ]


def _check_names(
    collection: Collection, choices: Choices, prompts: list[str], traits: list[str]
) -> None:
    known = {
        "",
        *prompts,
        *traits,
        *(f"{prompt}/{trait}" for prompt in prompts for trait in traits),
    }
    for name in sorted({*choices.prompt_texts, *choices.points} - {"", *prompts}):
        raise AnchormarkError(
            f"{collection.name} has no prompt called '{name}'. A question or a mark scheme is for "
            "all of a prompt's traits: give it with a prompt's name, or with none."
        )
    for name in sorted(choices.scales.keys() - known):
        raise AnchormarkError(
            f"{collection.name} has no prompt or mark column called '{name}'. Choose from "
            f"{', '.join(filter(None, [*prompts, *traits]))}."
        )


def _on_prompt(
    name: str, essays: list[Essay], traits: list[str], choices: Choices, on_obstacle: OnObstacle
) -> list[Evidence]:
    prompt = essays[0].prompt
    where = f"{name}, prompt '{prompt}'" if prompt else name
    given = [t for t in traits if any(tidy_mark(essay.marks.get(t)) for essay in essays)]
    scales = {trait: _scale(essays, trait, choices) for trait in given}
    ratings = {
        trait: list(_ratings(essays, trait, scale, choices.between_steps))
        for trait, scale in scales.items()
    }
    positions = {trait: _means(own, len(essays)) for trait, own in ratings.items()}
    judged = {id for pairs in choices.judgements.values() for pair in pairs for id in pair}
    marks = np.nan_to_num(
        np.column_stack([np.full(len(essays), np.nan), *positions.values()]), nan=-1
    )
    has_mark = marks.max(axis=1) >= 0
    needed = has_mark | [essay.id in judged for essay in essays]
    language = main_language(sorted((e.text for e in essays if not e.problem), key=shuffle_key))
    texts = [Text.of("") if essay.problem else essay.read_as(language) for essay in essays]

    def shuffled(row: int) -> tuple[bytes, list[float], str]:
        return shuffle_key(texts[row]), marks[row].tolist(), essays[row].id

    rows = np.array(sorted((row for row, text in enumerate(texts) if text), key=shuffled), int)
    if not len(rows):
        raise AnchormarkError(f"{where}: no essay has any text. Name the right column.", "text")
    prompt_text = Text.of(chosen_for(prompt, "", choices.prompt_texts) or "", language)
    marked_texts = [texts[row] for row in rows[has_mark[rows]]]
    screen = Screen.learn([texts[row] for row in rows], prompt_text, marked_texts)
    rows = rows[needed[rows] | (np.cumsum(~needed[rows]) <= MOST_UNMARKED)]
    screened = screen.examine([texts[row] for row in rows], again_soon=True)
    kept = [
        (row, found.text)
        for row, found in zip(rows, screened, strict=True)
        if needed[row] or not found.held
    ] or [(row, found.text) for row, found in zip(rows, screened, strict=True)]
    ids = [essays[row].id for row, _ in kept]
    index = {id: number for number, id in enumerate(ids)}
    blank = np.full(len(kept), np.nan)
    task = Task([text for _, text in kept], blank, 0, prompt, prompt_text, screen.language)
    points = chosen_for(prompt, "", choices.points) or ()
    task = replace(task, shorter_is_better=choices.shorter_is_better, points=points)

    def unmarked(trait: str) -> Evidence:
        pairs = (*choices.judgements.get("", ()), *choices.judgements.get(trait, ()))
        judged = sorted((index[a], index[b]) for a, b in pairs if a in index and b in index)
        return Evidence(replace(task, judgements=judged), trait, None, screen, ids)

    evidence = []
    for trait, scale in scales.items():
        bare, own = unmarked(trait), positions[trait][[row for row, _ in kept]]
        named = {rating.marker for rating in ratings[trait]}
        rated = sorted(
            Rating(index[essays[row].id], marker, position)
            for row, marker, position in ratings[trait]
            if len(named) > 1 and essays[row].id in index
        )
        marked = replace(bare.task, positions=own, levels=scale.levels, ratings=rated)
        column = f"{where}, column '{trait}'" if len(traits) > 1 else where
        if not (obstacle := obstacle_to(marked, scale, choices, column)):
            evidence.append(replace(bare, task=marked, scale=scale))
        elif on_obstacle:
            on_obstacle(obstacle)
        else:
            raise obstacle
    return evidence or list(map(unmarked, traits))


def _ratings(essays: list[Essay], trait: str, scale: Scale, between: bool) -> Iterator[Rating]:
    for row, essay in enumerate(essays):
        for marker, mark in _marks(essay, trait):
            own = replace(essay, marks={trait: mark}) if essay.ratings else essay
            yield Rating(row, marker, position_of(own, trait, scale, between))


def _marks(essay: Essay, trait: str) -> list[tuple[str, str]]:
    """Each with its marker."""
    named = [(marker, mark) for marker, column, mark in essay.ratings if column == trait]
    given = named or [("", essay.marks.get(trait, ""))]
    return [(marker, mark) for marker, typed in given if (mark := tidy_mark(typed))]


def _means(ratings: list[Rating], essays: int) -> Floats:
    rows, _, positions = zip(*ratings, strict=True)
    counts = np.bincount(rows, minlength=essays)
    means: Floats = np.bincount(rows, positions, essays) / np.where(counts, counts, np.nan)
    return means


def _scale(essays: list[Essay], trait: str, choices: Choices) -> Scale:
    marked = [(mark, essay) for essay in essays for _, mark in _marks(essay, trait)]
    stated = chosen_for(essays[0].prompt, trait, choices.scales)
    if not (scale := stated or infer_scale([mark for mark, _ in marked])):
        mark, essay = max(marked, key=lambda pair: len(pair[0]))
        raise AnchormarkError(
            f"{essay.where}: cannot tell the scale from marks like '{mark[:40]}' in the column "
            f"'{trait}'. State it, worst first, as in 0:10:0.5 or fail,pass,merit.",
            "scale",
        )
    return scale
