"""The options that say how to learn from the marks, shared by every command that does."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anchormark.cli.reading_options import read_from
from anchormark.errors import AnchormarkError
from anchormark.methods.registry import METHODS

if TYPE_CHECKING:
    from anchormark.essays.collection import Collection
    from anchormark.scoring.choices import Choices
    from anchormark.scoring.scorer import Scorer

# A saved model has fixed these, so giving one with --model is refused, not ignored.
_FIXED_BY_A_MODEL = (
    *("scale", "method", "preset", "encoder", "prompt_text", "related", "judgements"),
    *("option", "seed", "between_steps"),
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
    group.add_argument("--method", choices=METHODS, help="default: referee")
    group.add_argument(
        "--preset",
        choices=("standard", "fast"),
        help="fast uses no neural encoder and downloads nothing (default: standard)",
    )
    group.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="another encoder from the Hugging Face hub (default: chosen by the essays' language)",
    )
    group.add_argument(
        "--prompt-text",
        action="append",
        metavar="FILE",
        help="the question that was set, so that copying it earns nothing. Repeat as "
        "PROMPT=FILE for each prompt",
    )
    group.add_argument(
        "--related",
        action="append",
        type=Path,
        metavar="FILE",
        help="marked essays from other prompts, to learn from as well; may be repeated",
    )
    group.add_argument(
        "--judgements",
        type=Path,
        metavar="FILE",
        help="a table of comparisons, with ids in the columns better and worse. With a few marks "
        "they give marks, and alone they give an order",
    )
    group.add_argument(
        "--between-steps",
        action="store_true",
        default=None,
        help="accept marks between the scale's steps, such as means of several raters",
    )
    group.add_argument(
        "--option", action="append", metavar="NAME=VALUE", help="a setting of the chosen method"
    )
    group.add_argument("--seed", type=int, help="for the methods that train a network (default: 0)")
    group.add_argument("--device", default="cpu", help="cpu or cuda (default: cpu)")
    if or_model:
        group.add_argument(
            "--model", type=Path, metavar="FILE", help="use a model saved by `fit`; learn nothing"
        )


def choices_from(arguments: Namespace, essays: "Collection | None" = None) -> "Choices":
    from anchormark.essays.judgements_file import read_judgements
    from anchormark.essays.reading import read_essays
    from anchormark.essays.scale import Scale
    from anchormark.files.text import read_lines
    from anchormark.methods.protocol import Settings
    from anchormark.scoring.choices import Choices

    options = {name: _json_or_text(value) for name, value in _named(arguments.option).items()}
    if arguments.seed is not None and not 0 <= arguments.seed < 2**32:
        raise AnchormarkError(f"The seed {arguments.seed} is not from 0 to {2**32 - 1}.")
    return Choices(
        arguments.method or "referee",
        Settings(
            arguments.preset or "standard",
            arguments.device,
            arguments.seed or 0,
            options,
            arguments.encoder,
        ),
        {name: Scale.parse(text) for name, text in _named(arguments.scale).items()},
        {name: "".join(read_lines(path)) for name, path in _prompt_files(arguments).items()},
        [read_essays(path) for path in arguments.related or ()],
        read_judgements(arguments.judgements, essays) if arguments.judgements else (),
        between_steps=bool(arguments.between_steps),
    )


def saved_scorer(arguments: Namespace) -> "Scorer":
    from anchormark.scoring.scorer import load

    for name in _FIXED_BY_A_MODEL:
        if getattr(arguments, name, None) is not None:
            raise AnchormarkError(
                f"--{name.replace('_', '-')} cannot change a saved model. Leave it out, or give "
                "it to `anchormark fit`."
            )
    on_cluster = getattr(arguments, "ray", None)  # Then the card is a worker's, not this machine's.
    return load(arguments.model, device="cpu" if on_cluster else arguments.device)


def essays_and_scorer(arguments: Namespace) -> tuple["Collection", "Scorer"]:
    """Read `arguments.essays`, then learn from their marks or open `--model`."""
    from anchormark.scoring.learning import learn

    if getattr(arguments, "model", None):
        scorer = saved_scorer(arguments)
        return read_from(arguments, arguments.essays, need_marks=False), scorer
    need_marks = not (arguments.related or arguments.judgements)
    collection = read_from(arguments, arguments.essays, need_marks)
    return collection, learn(collection, choices_from(arguments, collection))


def input_paths(arguments: Namespace) -> list[Path | None]:
    """Every file that the command reads, none of which an output may replace."""
    names = ("essays", "marks", "model", "judgements", "gradebook")
    single = [getattr(arguments, name, None) for name in names]
    return [*single, *(arguments.related or ()), *_prompt_files(arguments).values()]


def _prompt_files(arguments: Namespace) -> dict[str, Path]:
    return {name: Path(path) for name, path in _named(arguments.prompt_text).items()}


def _named(values: list[str] | None) -> dict[str, str]:
    """`NAME=VALUE` items by name, and a bare value under ""."""
    return {name: value for name, _, value in (item.rpartition("=") for item in values or ())}


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
