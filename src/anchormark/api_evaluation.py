"""`evaluate`: the Python way to an evaluation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from anchormark.api import ScaleLike, as_scale, by_name
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.in_memory import Marks, collection_of
from anchormark.evaluation.assessment import Evaluation, assess
from anchormark.evaluation.sample import Plan
from anchormark.methods.protocol import Settings
from anchormark.scoring.choices import Choices


def evaluate(
    texts: Iterable[str] | Collection,
    marks: Marks | None = None,
    *,
    scale: ScaleLike | Mapping[Any, ScaleLike] | None = None,
    method: str | Iterable[str] | None = None,
    scores: str | Marks | None = None,
    second: str | Marks | None = None,
    groups: str | Marks | None = None,
    folds: int | None = None,
    curve: bool | None = None,
    preset: str = "standard",
    encoder: str | PathLike[str] | None = None,
    prompts: Iterable[object] | None = None,
    prompt_text: str | Mapping[Any, str] | None = None,
    between_steps: bool = False,
    device: str = "cpu",
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Evaluation:
    """Measure how well methods, or another system's scores, agree with the marks.

    `scores`, `second` and `groups` each take one value for each essay, or a mapping of names to
    such lists. With what `read_essays` returned, they take the names of its columns instead.
    The arguments not described here are `fit`'s.

    Args:
        method: One name, or several to compare. By default `referee`, unless there are `scores`.
        scores: Another system's scores, to audit.
        second: A second rater's marks, None where there is none.
        groups: The writers' subgroups, for the fairness analyses.
        folds: Refit this many times, in place of each method's own out-of-sample check.
        curve: Whether to draw the learning curve. By default, only for quick methods.
    """
    extras = {"scores": scores, "second": second, "group": groups}
    if isinstance(texts, Collection):
        if marks is not None or prompts is not None:
            raise AnchormarkError("Essays that were read already have their marks and prompts.")
        collection, names = texts, [_names(given) for given in extras.values()]
    else:
        collection, names = _with_columns(collection_of(texts, marks, prompts), extras)
    methods = _names(method) or ([] if names[0] else ["referee"])
    scales: dict[str, ScaleLike] = by_name(scale)
    choices = Choices(
        settings=Settings(
            preset, device, seed, options or {}, fspath(encoder) if encoder else None
        ),
        scales={name: as_scale(value) for name, value in scales.items()},
        prompt_texts=by_name(prompt_text),
        between_steps=between_steps,
    )
    return assess(collection, choices, Plan(methods, names[0], names[1], names[2], folds, curve))


def _names(given: str | Iterable[object] | None) -> list[str]:
    return [given] if isinstance(given, str) else [] if given is None else list(map(str, given))


def _with_columns(
    collection: Collection, extras: Mapping[str, str | Marks | None]
) -> tuple[Collection, list[list[str]]]:
    """The collection with each list as a column, and each argument's columns' names."""
    essays = collection.essays
    names: list[list[str]] = []
    for argument, given in extras.items():
        named: Any = {} if given is None else given
        if not isinstance(named, Mapping) and not hasattr(named, "columns"):
            named = {argument: given}
        columns = collection_of([essay.text for essay in essays], named)
        if taken := set(columns.mark_columns) & {name for own in names for name in own}:
            raise AnchormarkError(f"Two columns are called '{min(taken)}'. Give each its own name.")
        names.append(list(columns.mark_columns))
        essays = tuple(
            replace(essay, cells={**essay.cells, **extra.marks})
            for essay, extra in zip(essays, columns.essays, strict=True)
        )
    return replace(collection, essays=essays), names
