"""`evaluate`: the Python way to an evaluation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from anchormark.api import ScaleLike, Scheme, as_points, as_scale, by_name, naming_arguments
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.in_memory import Marks, collection_of
from anchormark.evaluation.assessment import assess
from anchormark.evaluation.sample import Plan
from anchormark.methods.protocol import Settings
from anchormark.methods.registry import METHODS
from anchormark.outputs.evaluation_result import EvaluationResult
from anchormark.scoring.choices import Choices


@naming_arguments
def evaluate(
    texts: Iterable[str] | Collection,
    marks: Marks | None = None,
    *,
    scale: ScaleLike | Mapping[Any, ScaleLike] | None = None,
    method: Any = None,
    scores: str | Marks | None = None,
    second: str | Marks | None = None,
    groups: str | Marks | None = None,
    folds: int | None = None,
    curve: bool | None = None,
    preset: str = "standard",
    encoder: str | PathLike[str] | None = None,
    prompts: Iterable[object] | None = None,
    ids: Iterable[object] | None = None,
    prompt_text: str | Mapping[Any, str] | None = None,
    points: Scheme | Mapping[Any, Scheme] | None = None,
    between_steps: bool = False,
    device: str = "cpu",
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> EvaluationResult:
    """Measure how well methods, or another system's scores, agree with the marks.

    `scores`, `second` and `groups` each take one value for each essay, or a mapping of names to
    such lists. With what `read_essays` returned, they take the names of its columns instead.
    The arguments not described here are `fit`'s.

    Args:
        method: A method's name or a scikit-learn estimator of texts; a list of them to compare;
            or a mapping of your own names to estimators. By default `referee`, unless there are
            `scores`.
        scores: Another system's scores, to audit.
        second: A second rater's marks, None where there is none.
        groups: The writers' subgroups, for the fairness analyses.
        folds: Refit this many times, in place of each method's own out-of-sample check.
        curve: Whether to draw the learning curve. By default, only for quick methods.
        options: The first method's, or a mapping of methods' names to their options.
    """
    extras = {"scores": scores, "second": second, "group": groups}
    if isinstance(texts, Collection):
        if any(column is not None for column in (marks, prompts, ids)):
            raise AnchormarkError("Essays that were read have their own marks, prompts and ids.")
        collection, names = texts, [_names(given) for given in extras.values()]
    else:
        collection, names = _with_columns(collection_of(texts, marks, prompts, ids), extras)
    named = _methods(method) or ({} if names[0] else {"referee": "referee"})
    estimators = {name: each for name, each in named.items() if not isinstance(each, str)}
    scales: dict[str, ScaleLike] = by_name(scale)
    choices = Choices(
        settings=Settings(
            preset, device, seed, options or {}, fspath(encoder) if encoder else None
        ),
        scales={name: as_scale(value) for name, value in scales.items()},
        prompt_texts=by_name(prompt_text),
        between_steps=between_steps,
        points=as_points(points),
    )
    plan = Plan(list(named), names[0], names[1], names[2], folds, curve, estimators)
    return EvaluationResult(**vars(assess(collection, choices, plan)))


def _methods(given: Any) -> dict[str, Any]:
    """Each method or estimator, by the name that it is reported under."""
    if isinstance(given, Mapping):
        pairs = [(str(name), each) for name, each in given.items()]
    else:
        one = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
        listed = [] if given is None else [given] if one else given
        pairs = [(each if isinstance(each, str) else type(each).__name__, each) for each in listed]
    named = dict(pairs)
    for name, each in pairs:
        if isinstance(each, str) and each == name:
            continue
        if not (hasattr(each, "fit") and hasattr(each, "predict")):
            raise AnchormarkError(
                f"'{name}' is no estimator. Give a method's own name, or something with `fit` and "
                "`predict`, such as an EssayScorer."
            )
        if name in METHODS or named[name] is not each:
            raise AnchormarkError(
                f"The name '{name}' is taken. Give the estimators in a mapping, each under its own."
            )
    return named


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
