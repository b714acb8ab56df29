"""The marked essays of one prompt and trait, with what their other columns say of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from anchormark.arrays import Floats
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.scale import Scale, read_number, tidy_mark
from anchormark.essays.scale_inference import infer_scale
from anchormark.files.rows import plain
from anchormark.scoring.choices import Choices, chosen_for
from anchormark.scoring.evidence import position_of

MOST_GROUPS = 200
NO_GROUP = "(not given)"
_USES = {"second": "second marks", "scores": "scores to audit", "group": "subgroups"}
_BLANKS = ("", "na", "n/a", "nan", "null")


@dataclass(frozen=True)
class Plan:
    """What to evaluate. The columns are among each essay's `cells`."""

    methods: Sequence[str] = ("referee",)
    scores: Sequence[str] = ()
    """Columns of other systems' scores. With several traits, one for each, in order."""
    second: Sequence[str] = ()
    """The second rater's column for each trait, in order."""
    groups: Sequence[str] = ()
    folds: int | None = None
    """Refit this many times, in place of each method's own out-of-sample check."""
    curve: bool | None = None
    """By default, the learning curve is drawn for the methods that are quick to fit."""
    estimators: Mapping[str, Any] = field(default_factory=dict)
    """The scikit-learn estimators that some of the names in `methods` stand for."""


@dataclass(frozen=True)
class Sample:
    """Numbers are positions on the scale, and NaN where a cell is blank."""

    prompt: str
    trait: str
    scale: Scale
    essays: list[Essay]
    marks: Floats
    second: Floats
    scores: dict[str, Floats]
    groups: dict[str, list[str]]


def samples(collection: Collection, choices: Choices, plan: Plan) -> Iterator[Sample]:
    traits = collection.mark_columns
    second, scores, groups = (
        [_header(collection, name, option) for name in names]
        for names, option in (
            (plan.second, "second"),
            (plan.scores, "scores"),
            (plan.groups, "group"),
        )
    )
    for option, names in (("second", second), ("scores", scores if len(traits) > 1 else ())):
        if names and len(names) != len(traits):
            raise AnchormarkError(
                f"Give one column of {_USES[option]} for each column of marks "
                f"({', '.join(traits)}), in the same order.",
                option,
            )
    for prompt, written in collection.by_prompt().items():
        for at, trait in enumerate(traits):
            essays = [essay for essay in written if tidy_mark(essay.marks.get(trait))]
            if not essays:
                continue
            rater = second[at] if second else None
            scale = chosen_for(prompt, trait, choices.scales) or _inferred(essays, trait, rater)
            yield Sample(
                prompt,
                trait,
                scale,
                essays,
                np.array(
                    [position_of(e, trait, scale, choices.between_steps) for e in essays], float
                ),
                np.array([_rated(e, rater, scale, choices.between_steps) for e in essays], float),
                {
                    column: np.array([_scored(essay, column, scale) for essay in essays], float)
                    for column in (scores if len(traits) == 1 else scores[at : at + 1])
                },
                {column: _members(collection.name, essays, column) for column in groups},
            )


def _header(collection: Collection, name: str, option: str) -> str:
    headers = list(dict.fromkeys(header for essay in collection.essays for header in essay.cells))
    found = [h for h in headers if h == name] or [h for h in headers if plain(h) == plain(name)]
    if found:
        return found[0]
    if plain(name) in map(plain, collection.mark_columns):
        raise AnchormarkError(
            f"{collection.name}: the column '{name}' cannot be both the marks and the "
            f"{_USES[option]}. Name the first rater's column.",
            "mark",
        )
    others = f"Choose from {', '.join(headers[:30])}." if headers else "Add it to the table."
    raise AnchormarkError(f"{collection.name} has no column '{name}' of {_USES[option]}. {others}")


def _cell(essay: Essay, column: str | None) -> str:
    cell = "" if column is None else tidy_mark(essay.cells.get(column))
    return "" if cell.casefold() in _BLANKS else cell


def _inferred(essays: list[Essay], trait: str, rater: str | None) -> Scale:
    cells = (cell for e in essays for cell in (tidy_mark(e.marks[trait]), _cell(e, rater)) if cell)
    scale = infer_scale(list(cells))
    if scale is None:
        columns = "' and '".join(filter(None, (trait, rater)))
        raise AnchormarkError(
            f"From {essays[0].where} on, the marks in '{columns}' fit no one scale. State it, "
            "worst first, as in 0:10:0.5 or fail,pass,merit.",
            "scale",
        )
    return scale


def _rated(essay: Essay, column: str | None, scale: Scale, between_steps: bool) -> float:
    marks = {column or "": _cell(essay, column)}
    return position_of(replace(essay, marks=marks), column or "", scale, between_steps)


def _scored(essay: Essay, column: str, scale: Scale) -> float:
    """Another system's score may lie between the marks, or beyond them."""
    cell = _cell(essay, column)
    if not cell:
        return np.nan
    if (position := scale.position(cell, between_steps=True)) is not None:
        return position
    with suppress(ValueError):
        number = read_number(cell) or (float(cell), None)
        if number[1] is None and math.isfinite(number[0]):
            return scale.position_of_value(number[0])
    raise AnchormarkError(
        f"{essay.where}: '{cell[:40]}' in the column '{column}' is not a score on the scale "
        f"{scale}. Correct it, leave the cell blank, or state the right scale.",
        "scale",
    )


def _members(name: str, essays: list[Essay], column: str) -> list[str]:
    """Spellings that differ only in capitals or spaces are one group."""
    first: dict[str, str] = {}
    typed = (" ".join(essay.cells.get(column, "").split()) or NO_GROUP for essay in essays)
    members = [first.setdefault(group.casefold(), group) for group in typed]
    if len(first) > MOST_GROUPS:
        raise AnchormarkError(
            f"{name}: the column '{column}' has {len(first):,} different values, and the limit "
            f"is {MOST_GROUPS}. Name a column that sorts the writers into a few groups."
        )
    return members
