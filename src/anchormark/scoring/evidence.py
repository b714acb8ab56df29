"""Checks the marks in a collection, and arranges them as the tasks that methods learn."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.language import main_language
from anchormark.essays.scale import Scale, tidy_mark
from anchormark.essays.scale_inference import infer_scale
from anchormark.essays.text import Text
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.methods.protocol import Task
from anchormark.scoring.choices import Choices, chosen_for
from anchormark.screening import Screen

_FEWEST_EXEMPLARS = 3
_FEWEST_TO_BORROW_FOR = 10
"""A borrowed standard marks on a curve, which would spread even two like essays over the scale."""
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
            "leave the cell blank to have the essay marked, or state the right scale with --scale."
        )
    return position


def gather(collection: Collection, choices: Choices) -> list[Evidence]:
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
        for evidence in _on_prompt(collection.name, essays, traits, choices)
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
    for name in sorted({*choices.scales, *choices.prompt_texts} - known):
        raise AnchormarkError(
            f"{collection.name} has no prompt or mark column called '{name}'. Choose from "
            f"{', '.join(filter(None, [*prompts, *traits]))}."
        )
    prompt_of = {essay.id: essay.prompt for essay in collection.essays if essay.text.strip()}
    for better, worse in choices.judgements:
        if better == worse or prompt_of.get(better, 0) != prompt_of.get(worse, 1):
            raise AnchormarkError(
                f"Cannot use the judgement of '{better}' over '{worse}'. It must name two "
                f"different essays in {collection.name}, with text and on the same prompt."
            )


def _on_prompt(
    name: str, essays: list[Essay], traits: list[str], choices: Choices
) -> list[Evidence]:
    prompt = essays[0].prompt
    where = f"{name}, prompt '{prompt}'" if prompt else name
    given = [t for t in traits if any(tidy_mark(essay.marks.get(t)) for essay in essays)]
    scales = {trait: _scale(essays, trait, choices) for trait in given or traits}
    positions = {
        trait: np.array(
            [
                position_of(e, trait, scale, choices.between_steps) if scale else np.nan
                for e in essays
            ]
        )
        for trait, scale in scales.items()
    }
    judged = {id for pair in choices.judgements for id in pair}
    marks = np.nan_to_num(np.column_stack(list(positions.values())), nan=-1)
    has_mark = marks.max(axis=1) >= 0
    needed = has_mark | [essay.id in judged for essay in essays]
    language = main_language(sorted((e.text for e in essays if not e.problem), key=_digest))
    texts = [Text.of("") if essay.problem else essay.read_as(language) for essay in essays]

    # A hash of the text gives an order that looks random and owes nothing to the file's.
    def shuffled(row: int) -> tuple[bytes, list[float], str]:
        return _digest(texts[row]), marks[row].tolist(), essays[row].id

    rows = np.array(sorted((row for row, text in enumerate(texts) if text), key=shuffled), int)
    if not len(rows):
        raise AnchormarkError(f"{where}: no essay has any text. Name the right column with --text.")
    prompt_text = Text.of(chosen_for(prompt, "", choices.prompt_texts) or "", language)
    marked_texts = [texts[row] for row in rows[has_mark[rows]]]
    screen = Screen.learn([texts[row] for row in rows], prompt_text, marked_texts)
    rows = rows[needed[rows] | (np.cumsum(~needed[rows]) <= MOST_UNMARKED)]
    screened = screen.examine([texts[row] for row in rows])
    kept = [
        (row, found.text)
        for row, found in zip(rows, screened, strict=True)
        if needed[row] or not found.held
    ] or [(row, found.text) for row, found in zip(rows, screened, strict=True)]
    ids = [essays[row].id for row, _ in kept]
    index = {id: number for number, id in enumerate(ids)}
    judgements = sorted(
        (index[a], index[b]) for a, b in choices.judgements if a in index and b in index
    )
    task = Task([text for _, text in kept], np.empty(0), 0, prompt, prompt_text, screen.language)
    evidence = []
    for trait, scale in scales.items():
        own = positions[trait][[row for row, _ in kept]]
        if given and scale:
            column = f"{where}, column '{trait}'" if len(traits) > 1 else where
            _check_enough(column, own, scale, helped=bool(judgements or choices.related))
        if not given and len(kept) < _FEWEST_TO_BORROW_FOR:
            scale = None
        levels = scale.levels if scale else 0
        marked = replace(task, positions=own, levels=levels, judgements=judgements)
        evidence.append(Evidence(marked, trait, scale, screen, ids))
    return evidence


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _scale(essays: list[Essay], trait: str, choices: Choices) -> Scale | None:
    stated = chosen_for(essays[0].prompt, trait, choices.scales)
    marked = [(mark, essay) for essay in essays if (mark := tidy_mark(essay.marks.get(trait)))]
    if stated or not marked:
        return stated
    scale = infer_scale([mark for mark, _ in marked])
    if scale is None:
        mark, essay = max(marked, key=lambda pair: len(pair[0]))
        raise AnchormarkError(
            f"{essay.where}: cannot tell the scale from marks like '{mark[:40]}' in the column "
            f"'{trait}'. State it, worst first, as in --scale 0:10:0.5 or --scale fail,pass,merit."
        )
    return scale


def _check_enough(where: str, positions: Floats, scale: Scale, helped: bool) -> None:
    marks = positions[~np.isnan(positions)]
    whole_scale = len(set(marks)) >= max(scale.levels, _FEWEST_EXEMPLARS)
    if len(marks) < (2 if helped else FEWEST_MARKS) and not whole_scale:
        raise AnchormarkError(
            f"{where}: only {len(marks)} of the essays with text have a mark. Mark at least "
            f"{FEWEST_MARKS}, from the weakest to the strongest; 25 work much better."
        )
    if marks.min() == marks.max():
        raise AnchormarkError(
            f"{where}: all {len(marks)} marked essays have the mark {scale.mark(marks[0])}, so "
            "nothing shows what makes one better. Mark some weaker essays and some stronger ones."
        )
