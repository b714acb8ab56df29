"""`fit`: the Python way in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeVar

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.in_memory import Marks, collection_of
from anchormark.essays.scale import Scale
from anchormark.methods.protocol import Settings
from anchormark.scoring.choices import Choices
from anchormark.scoring.learning import learn
from anchormark.scoring.scorer import Scorer

Value = TypeVar("Value")
ScaleLike = str | Scale | Sequence[object]
Related = Collection | str | PathLike[str] | tuple[Iterable[str], Marks]


def fit(
    texts: Iterable[str] | Collection,
    marks: Marks | None = None,
    *,
    scale: ScaleLike | Mapping[Any, ScaleLike] | None = None,
    method: str = "referee",
    preset: str = "standard",
    encoder: str | PathLike[str] | None = None,
    prompts: Iterable[object] | None = None,
    prompt_text: str | Mapping[Any, str] | None = None,
    ids: Iterable[object] | None = None,
    related: Iterable[Related] = (),
    judgements: Iterable[tuple[object, object]] = (),
    between_steps: bool = False,
    device: str = "cpu",
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Scorer:
    """Learn from the essays that have marks, and return a finished scorer.

    Args:
        texts: The essays, or what `read_essays` returned. Include the unmarked ones: they help.
        marks: One for each essay, None where unmarked; or a mapping of traits to such lists.
        scale: `"0:10"`, `"1:5:0.5"`, `(0, 10)` or labels from worst to best; or a mapping of
            prompts or traits to scales. Inferred from the marks if not given.
        method: `referee`, `length`, or one of the papers' methods.
        preset: `standard`, or `fast`, which uses no encoder and downloads nothing.
        encoder: A hub name or a folder, for `referee` to read with instead of its own.
        prompts: Which prompt each essay answers. Each prompt has its own scale.
        prompt_text: The question as the students saw it; or a mapping of prompts to questions.
        ids: A name for each essay. By default, its place in `texts`, from 0.
        related: Marked essays on other prompts: files, or pairs of texts and marks.
        judgements: Pairs of ids, the better essay first.
        between_steps: Accept marks between the scale's steps, such as means of several raters.
        device: `cpu` or `cuda`.
        seed: For methods that draw random numbers.
        options: The method's own settings.
    """
    if not isinstance(texts, Collection):
        texts = collection_of(texts, marks, prompts, ids)
    elif any(column is not None for column in (marks, prompts, ids)):
        raise AnchormarkError("Essays that were read already have their marks, prompts and ids.")
    if isinstance(related, str | PathLike | Collection):
        related = [related]
    scales: dict[str, ScaleLike] = by_name(scale)
    choices = Choices(
        method,
        Settings(preset, device, seed, options or {}, fspath(encoder) if encoder else None),
        {name: as_scale(value) for name, value in scales.items()},
        by_name(prompt_text),
        [_as_collection(other, number) for number, other in enumerate(related, 1)],
        [(str(better), str(worse)) for better, worse in judgements],
        between_steps,
    )
    return learn(texts, choices)


def as_scale(scale: ScaleLike) -> Scale:
    if isinstance(scale, Scale):
        return scale
    if isinstance(scale, str):
        return Scale.parse(scale)
    is_range = isinstance(scale, tuple) and len(scale) <= 3 and not isinstance(scale[0], str)
    return Scale.parse((":" if is_range else ",").join(map(str, scale)))


def by_name(given: Value | Mapping[Any, Value] | None) -> dict[str, Value]:
    if isinstance(given, Mapping):
        return {str(name): value for name, value in given.items()}
    return {} if given is None else {"": given}


def _as_collection(related: Related, number: int) -> Collection:
    if isinstance(related, Collection):
        return related
    if isinstance(related, tuple) and len(related) == 2:
        return replace(collection_of(*related), name=f"Related set {number}")
    if isinstance(related, str | PathLike):
        from anchormark.essays.reading import read_essays

        return read_essays(Path(related))
    raise AnchormarkError("Give `related` as a list of files, or of (texts, marks) pairs.")
