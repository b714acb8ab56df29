"""Essays given as Python sequences, as the same collection that a file gives."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay, Rating
from anchormark.essays.intake import take_in
from anchormark.essays.no_mark import read_mark
from anchormark.essays.scale import tidy_mark

Marks = Iterable[object] | Mapping[str, Iterable[object]]


def collection_of(
    texts: Iterable[str],
    marks: Marks | None = None,
    prompts: Iterable[object] | None = None,
    ids: Iterable[object] | None = None,
    overrides: Marks | None = None,
    markers: Iterable[object] | None = None,
    labels: tuple[str, ...] = (),
) -> Collection:
    """`labels` are a stated scale's, which are marks even if they read `EX` or `Absent`."""
    essays = _column("texts", texts)
    traits = _by_trait("marks", marks, "mark", len(essays))
    final = _by_trait("overrides", overrides, next(iter(traits), "mark"), len(essays))
    traits = traits or {trait: [""] * len(essays) for trait in final}
    if final and (
        not final.keys() <= traits.keys() or (len(traits) > 1 and not _is_named(overrides))
    ):
        raise AnchormarkError(f"Give the overrides by trait, of {', '.join(traits)}.")
    who = _column("markers", [""] * len(essays) if markers is None else markers, len(essays))
    prompt_column = _column(
        "prompts", [""] * len(essays) if prompts is None else prompts, len(essays)
    )
    ids = list(ids) if isinstance(ids, Mapping) else ids  # Here the names are what is meant.
    names = [
        str(id) for id in _column("ids", range(len(essays)) if ids is None else ids, len(essays))
    ]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise AnchormarkError(f"{count} essays have the id '{name}'. Give each its own.")

    def essay(row: int) -> Essay:
        own, over = (
            {trait: read_mark(tidy_mark(column[row]), labels) for trait, column in given.items()}
            for given in (traits, final)
        )
        marker = tidy_mark(who[row])
        ratings = (Rating(marker, trait, mark) for trait, (mark, _) in own.items() if mark)
        return take_in(
            names[row],
            _text(essays[row], row),
            f"Essay {names[row]}",
            marks={trait: mark for trait, (mark, _) in own.items()},
            prompt=tidy_mark(prompt_column[row]),
            absent=any(absent for _, absent in (*own.values(), *over.values())),
            overrides={trait: mark for trait, (mark, _) in over.items() if mark},
            marker=marker,
            ratings=() if markers is None else tuple(ratings),
        )

    return Collection("The input", tuple(map(essay, range(len(essays)))), tuple(traits))


def _is_named(marks: object) -> bool:
    """A data frame is no Mapping, but it has `keys` and `columns` too."""
    return isinstance(marks, Mapping) or hasattr(marks, "columns")


def _by_trait(name: str, marks: Marks | None, lone: str, length: int) -> dict[str, list[Any]]:
    named: Any = {} if marks is None else marks if _is_named(marks) else {lone: marks}
    return {str(trait): _column(name, named[trait], length) for trait in named.keys()}  # noqa: SIM118


def _column(name: str, values: Iterable[Any], length: int | None = None) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise AnchormarkError(f"Give {name} as a list, with one item for each essay.")
    # Iterating over a table, or over columns or texts by name, would give only the names.
    by_name = isinstance(values, Mapping) and any(isinstance(v, Iterable) for v in values.values())
    if by_name or hasattr(values, "columns") or getattr(values, "ndim", 1) > 1:
        if getattr(values, "shape", ())[1:] != (1,):
            raise AnchormarkError(f"Give {name} as one column, with one item for each essay.")
        values = np.asarray(values, dtype=object)[:, 0]
    column = list(values)
    if length not in (None, len(column)):
        raise AnchormarkError(
            f"There are {length} texts and {len(column)} {name}. Give one for each essay; None is "
            "a blank."
        )
    return column


def _text(text: object, row: int) -> str:
    if isinstance(text, str):
        return text
    if tidy_mark(text):
        raise AnchormarkError(
            f"Essay {row} is a {type(text).__name__}. Give each essay as a string."
        )
    return ""
