"""`assess` and `fit`: the Python way in, which the command line takes too."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from msgspec import structs

from anchormark.assignment import assessing, sharing
from anchormark.assignment.assessment import Assessment
from anchormark.assignment.checks import check_marker
from anchormark.assignment.earlier import earlier_class, earlier_model, is_model_file
from anchormark.assignment.from_files import judged, traits_of, uploaded
from anchormark.assignment.keeping import kept
from anchormark.assignment.observations import EarlierClass, EarlierModel, Setup
from anchormark.assignment.record import Record
from anchormark.assignment.totals import with_rubric
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.earlier_output import read_earlier_output
from anchormark.essays.in_memory import Marks, collection_of
from anchormark.essays.rubric import Rubric
from anchormark.essays.rubric_reading import parse_rubric, read_rubric
from anchormark.essays.scale import Scale
from anchormark.essays.scheme import points_in
from anchormark.files.text import read_lines
from anchormark.scoring.scorer import Scorer

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
ScaleLike = str | Scale | Sequence[object]
File = str | PathLike[str]
Scheme = File | Iterable[str]
Earlier = Collection | File | tuple[Iterable[str], Marks]


def naming_arguments(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Adds to an error, as a note, the argument that would mend it."""

    @wraps(function)
    def explained(*arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
        try:
            return function(*arguments, **named)
        except AnchormarkError as error:
            if error.setting in inspect.signature(function).parameters:
                value = repr(error.value) if error.value else "..."
                other = f", or {error.or_setting}=True" * bool(error.or_setting)
                error.add_note(f"Give {error.setting}={value}{other}.")
            raise

    return explained


@naming_arguments
def assess(
    texts: Iterable[str] | Collection | Record,
    marks: Marks | None = None,
    *,
    scale: ScaleLike | Mapping[Any, ScaleLike] | None = None,
    rubric: File | Rubric | None = None,
    points: Scheme | Mapping[Any, Scheme] | None = None,
    method: str = "referee",
    preset: str = "standard",
    encoder: File | None = None,
    prompts: Iterable[object] | None = None,
    prompt_text: str | Mapping[Any, str] | None = None,
    ids: Iterable[object] | None = None,
    overrides: Marks | None = None,
    markers: Iterable[object] | None = None,
    lead: str = "",
    apply_moderation: bool = False,
    judgements: Iterable[tuple[object, ...]] = (),
    anchors: Iterable[Earlier] | Earlier = (),
    related: Iterable[Earlier] | Earlier = (),
    keep: object = None,
    accept_changes: bool = False,
    model: Scorer | None = None,
    so_far: bool = False,
    between_steps: bool = False,
    shorter_is_better: bool = False,
    device: str = "cpu",
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Assessment:
    """Learn from the essays that have marks, and give every essay's result.

    Args:
        texts: The essays, or what `read_essays` returned. Include the unmarked ones: they help.
            What `open_assignment` returned has its own set-up too.
        marks: One for each essay, None where unmarked; or a mapping of traits to such lists.
        scale: `"0:10"`, `"1:5:0.5"`, `(0, 10)` or labels from worst to best; or a mapping of
            prompts or traits to scales. Inferred from the marks if not given.
        rubric: A file, or its text. Its criteria are the traits, and add up to `totals`.
        points: The mark scheme: a list of points, text with one on each line, a model answer, or
            the `Path` of a file with either; or a mapping of prompts to schemes.
        method: `referee`, `length`, or one of the papers' methods.
        preset: `standard`, or `fast`, which uses no encoder and downloads nothing.
        encoder: A hub name or a folder, for `referee` to read with instead of its own.
        prompts: Which prompt each essay answers. Each prompt has its own scale.
        prompt_text: The question as the students saw it; or a mapping of prompts to questions.
        ids: A name for each essay. By default, its place in `texts`, from 0.
        overrides: Like `marks`, but final marks that teach nothing, such as penalties.
        markers: Who gave each essay's marks.
        lead: The marker whose standard `moderation` aims at. By default, the markers' mean.
        apply_moderation: Give the students the moderated marks.
        judgements: Pairs of ids, the better essay first, then the trait if it was made on one.
        anchors: Earlier classes on the same prompt and scale: tables, saved assignments, pairs
            of texts and marks, or a model file.
        related: Marked essays on other prompts, which help to order these but set no standard.
        keep: An earlier output, as a file or a data frame. Its marks stay, and a mark that was
            edited in it is the marker's correction.
        accept_changes: Let the model's kept marks change where later evidence would change them.
        model: Mark with this scorer, and learn nothing.
        so_far: Set aside marks that are still too few to learn from, and do not refuse them.
        between_steps: Accept marks between the scale's steps, such as means of several raters.
        shorter_is_better: Confirms that the marker rewards concision.
        device: `cpu` or `cuda`.
        seed: For methods that draw random numbers.
        options: The method's own settings.
    """
    given: dict[str, ScaleLike] = by_name(scale)
    scales = {name: as_scale(value) for name, value in given.items()}
    columns = marks, prompts, ids, overrides, markers
    if not isinstance(texts, Collection | Record):
        labels = tuple(label for own in scales.values() for label in own.labels)
        texts = collection_of(texts, *columns, labels)
    elif any(column is not None for column in columns):
        raise AnchormarkError("Essays that were read already have their marks, prompts and ids.")
    setup = Setup(
        scales=scales,
        prompt_texts=by_name(prompt_text),
        points=as_points(points),
        method=method,
        preset=preset,
        encoder=fspath(encoder) if encoder else None,
        seed=seed,
        options=options or {},
        between_steps=between_steps,
        shorter_is_better=shorter_is_better,
    )
    if isinstance(texts, Record):
        if setup != Setup() or rubric is not None:
            raise AnchormarkError("A saved assignment has its own set-up. Give no other with it.")
        record = texts
    else:
        own = model.traits if model and len(model.traits) > 1 else texts.mark_columns
        setup = structs.replace(setup, traits=tuple(own) or traits_of(texts))
        if rubric is not None:
            setup = with_rubric(setup, as_rubric(rubric), own)
        record = Record().add(setup, *uploaded(texts))
    if lead:
        check_marker(record, lead, "lead")
        record = record.add(structs.replace(record.setup, lead=lead))
    if added := [
        *judged((tuple(map(str, pair)) for pair in judgements), record),
        *_earlier(anchors, same_prompt=True),
        *_earlier(related, same_prompt=False),
    ]:
        record = record.add(*added)
    if keep is not None:
        name = Path(keep).name if isinstance(keep, str | PathLike) else "the earlier output"
        record = record.add(*kept(read_earlier_output(keep), name, record))
    assessment = assessing.assess(record, model=model, so_far=so_far, device=device)
    assessment = assessment.with_changes_accepted() if accept_changes else assessment
    return assessment.with_moderation_applied() if apply_moderation else assessment


def _giving_the_scorer(assess: Callable[Arguments, Assessment]) -> Callable[Arguments, Scorer]:
    def fit(*arguments: Arguments.args, **named: Arguments.kwargs) -> Scorer:
        return assess(*arguments, **named).scorer

    arguments = (assess.__doc__ or "").partition("\n")[2]
    fit.__doc__ = f"Learn from the essays that have marks, and give a finished scorer.\n{arguments}"
    fit.__qualname__ = "fit"
    vars(fit)["__signature__"] = inspect.signature(assess).replace(return_annotation=Scorer)
    return fit


fit = _giving_the_scorer(assess)


def as_scale(scale: ScaleLike) -> Scale:
    if isinstance(scale, Scale):
        return scale
    if isinstance(scale, str):
        return Scale.parse(scale)
    is_range = isinstance(scale, tuple) and len(scale) <= 3 and not isinstance(scale[0], str)
    return Scale.parse((":" if is_range else ",").join(map(str, scale)))


def as_rubric(rubric: File | Rubric) -> Rubric:
    if isinstance(rubric, Rubric):
        return rubric
    return (
        parse_rubric(rubric) if isinstance(rubric, str) and "\n" in rubric else read_rubric(rubric)
    )


def as_points(given: Scheme | Mapping[Any, Scheme] | None) -> dict[str, tuple[str, ...]]:
    def points(scheme: Scheme) -> tuple[str, ...]:
        # A file's name would otherwise be sought in the essays as the only point.
        if isinstance(scheme, PathLike) or (isinstance(scheme, str) and scheme.endswith(".txt")):
            return points_in("".join(read_lines(Path(scheme))), Path(scheme).name)
        return points_in(scheme)

    schemes: dict[str, Scheme] = by_name(given)
    return {prompt: points(scheme) for prompt, scheme in schemes.items()}


def by_name(given: Value | Mapping[Any, Value] | None) -> dict[str, Value]:
    if isinstance(given, Mapping):
        return {str(name): value for name, value in given.items()}
    return {} if given is None else {"": given}


def _earlier(
    given: Iterable[Earlier] | Earlier, same_prompt: bool
) -> Iterable[EarlierClass | EarlierModel]:
    kind = "anchors" if same_prompt else "related"
    sources: Any = [given] if isinstance(given, str | PathLike | Collection) else given
    for number, source in enumerate(sources, 1):
        key = f"{kind} {number}"
        if isinstance(source, str | PathLike):
            from anchormark.essays.reading import read_essays

            if same_prompt and is_model_file(Path(source)):
                yield earlier_model(key, Path(source))
                continue
            if sharing.is_assignment_file(Path(source)):
                yield earlier_class(key, sharing.opened(source)[0], same_prompt)
                continue
            source = read_essays(Path(source))
        elif isinstance(source, tuple) and len(source) == 2:
            source = replace(collection_of(*source), name=f"{kind.capitalize()} set {number}")
        if not isinstance(source, Collection):
            raise AnchormarkError(f"Give `{kind}` as a list of files, or of (texts, marks) pairs.")
        record = Record().add(Setup(traits=traits_of(source)), *uploaded(source))
        yield earlier_class(key, record, same_prompt)
