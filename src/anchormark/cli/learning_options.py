"""The options that say how to learn from the marks, shared by every command that does."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anchormark.cli.reading_options import read_from, rubric_from
from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    from anchormark.assignment.assessment import Assessment
    from anchormark.assignment.record import Record
    from anchormark.essays.collection import Collection
    from anchormark.scoring.choices import Choices
    from anchormark.scoring.scorer import Scorer

# A saved model has fixed these, so giving one with --model is refused, not ignored.
_FIXED_BY_A_MODEL = (
    *("scale", "method", "preset", "encoder", "prompt_text", "related", "judgements"),
    *("option", "seed", "between_steps", "anchors", "shorter_is_better", "points"),
)


def add_learning_options(parser: ArgumentParser, or_model: bool = False) -> None:
    group = parser.add_argument_group("learning from the marks")
    group.add_argument(
        "--scale",
        action="append",
        metavar="SCALE",
        help="WORST:BEST[:STEP] such as 1:6 or 0:10:0.5, or labels from worst to best such as "
        "D,C,B,A. Repeat as NAME=SCALE for each prompt or trait (default: inferred from the marks)",
    )
    group.add_argument(
        "--preset",
        choices=("standard", "fast"),
        help="fast uses no neural encoder and downloads nothing (default: standard)",
    )
    group.add_argument(
        "--prompt-text",
        action="append",
        metavar="FILE",
        help="the question that was set, so that copying it earns nothing. Repeat as "
        "PROMPT=FILE for each prompt",
    )
    group.add_argument(
        "--points",
        action="append",
        metavar="FILE",
        help="the mark scheme, with one point on each line, or a model answer. Repeat as "
        "PROMPT=FILE for each prompt",
    )
    group.add_argument(
        "--related",
        action="append",
        type=Path,
        metavar="FILE",
        help="marked essays from other prompts, which help to order these but set no standard",
    )
    group.add_argument(
        "--judgements",
        type=Path,
        metavar="FILE",
        help="a table of comparisons, with ids in the columns better and worse. With a few marks "
        "they give marks, and alone they give an order",
    )
    group.add_argument(
        "--shorter-is-better",
        action="store_true",
        default=None,
        help="confirm that you reward concision, so that your scale is not taken for reversed",
    )
    if or_model:
        group.add_argument(
            "--model", type=Path, metavar="FILE", help="use a model saved by `fit`; learn nothing"
        )


def add_rubric_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rubric",
        type=Path,
        metavar="FILE",
        help="a table of criteria against levels, with a descriptor in each cell. It gives the "
        "traits, their scales and a total",
    )


def add_earlier_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("earlier marks")
    group.add_argument(
        "--keep",
        type=Path,
        metavar="FILE",
        help="an earlier output: its marks stay, and a mark edited in it is your correction",
    )
    group.add_argument(
        "--accept-changes",
        action="store_true",
        help="with --keep, let the model's marks change where later evidence would change them",
    )
    group.add_argument(
        "--anchors",
        action="append",
        type=Path,
        metavar="FILE",
        help="another class's marked essays on the same prompt and scale, or its model file",
    )


def settings_from(arguments: Namespace) -> dict[str, Any]:
    """The options, as the arguments that `assess` and `evaluate` take in Python."""
    from anchormark.files.text import read_lines

    if arguments.seed is not None and not 0 <= arguments.seed < 2**32:
        raise AnchormarkError(f"The seed {arguments.seed} is not from 0 to {2**32 - 1}.")
    return {
        "scale": _named(arguments.scale),
        "preset": arguments.preset or "standard",
        "encoder": arguments.encoder,
        "prompt_text": {
            name: "".join(read_lines(path)) for name, path in _files(arguments.prompt_text).items()
        },
        "points": _files(arguments.points),
        "between_steps": bool(arguments.between_steps),
        "shorter_is_better": bool(arguments.shorter_is_better),
        "device": arguments.device,
        "seed": arguments.seed or 0,
        "options": {name: _json_or_text(text) for name, text in _named(arguments.option).items()},
    }


def choices_from(arguments: Namespace) -> "Choices":
    """For an evaluation, which sets marks aside itself."""
    from anchormark.api import as_points
    from anchormark.essays.reading import read_essays
    from anchormark.essays.scale import Scale
    from anchormark.methods.protocol import Settings
    from anchormark.scoring.choices import Choices

    given = settings_from(arguments)
    return Choices(
        settings=Settings(*(given[n] for n in ("preset", "device", "seed", "options", "encoder"))),
        scales={name: Scale.parse(text) for name, text in given["scale"].items()},
        prompt_texts=given["prompt_text"],
        related=[read_essays(path) for path in arguments.related or ()],
        between_steps=given["between_steps"],
        shorter_is_better=given["shorter_is_better"],
        points=as_points(given["points"]),
    )


def saved_scorer(arguments: Namespace) -> "Scorer":
    from anchormark.scoring.loading import load

    for name in _FIXED_BY_A_MODEL:
        if getattr(arguments, name, None) is not None:
            raise AnchormarkError(
                f"--{name.replace('_', '-')} cannot change a saved model. Leave it out, or give "
                "it to `anchormark fit`."
            )
    on_cluster = getattr(arguments, "ray", None)  # Then the card is a worker's, not this machine's.
    return load(arguments.model, device="cpu" if on_cluster else arguments.device)


def assessment_from(arguments: Namespace, so_far: bool = False) -> "Assessment":
    """Read `arguments.essays`, then learn from their marks or open `--model`."""
    from anchormark.api import assess
    from anchormark.assignment.sharing import is_assignment_file, opened
    from anchormark.essays.judgements_file import read_judgements

    model = saved_scorer(arguments) if getattr(arguments, "model", None) else None
    others = (model, arguments.related, arguments.judgements, arguments.anchors, arguments.keep)
    essays: Collection | Record
    if is_assignment_file(arguments.essays):
        essays = opened(arguments.essays)[0]
        collection = essays.collection
    else:
        essays = collection = read_from(arguments, arguments.essays, not (so_far or any(others)))
    return assess(
        essays,
        rubric=rubric_from(arguments),
        method=arguments.method or "referee",
        judgements=read_judgements(arguments.judgements, collection)
        if arguments.judgements
        else (),
        anchors=arguments.anchors or (),
        related=arguments.related or (),
        keep=arguments.keep,
        accept_changes=arguments.accept_changes,
        model=model,
        so_far=so_far,
        lead=getattr(arguments, "lead", None) or "",
        apply_moderation=getattr(arguments, "apply_moderation", False),
        **settings_from(arguments),
    )


def input_paths(arguments: Namespace) -> list[Path | None]:
    """Every file that the command reads, none of which an output may replace."""
    names = ("essays", "marks", "model", "judgements", "gradebook", "keep", "rubric")
    single = [getattr(arguments, name, None) for name in names]
    earlier = (*(arguments.related or ()), *(getattr(arguments, "anchors", None) or ()))
    by_prompt = (*_files(arguments.prompt_text).values(), *_files(arguments.points).values())
    return [*single, *earlier, *by_prompt]


def _files(values: list[str] | None) -> dict[str, Path]:
    return {name: Path(path) for name, path in _named(values).items()}


def _named(values: list[str] | None) -> dict[str, str]:
    """`NAME=VALUE` items by name, and a bare value under ""."""
    return {name: value for name, _, value in (item.rpartition("=") for item in values or ())}


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
