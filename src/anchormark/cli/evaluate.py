"""Measure how well a method agrees with people's marks on essays whose marks it never saw. It can
also compare methods (repeat --method), or audit another system's scores (--scores)."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.learning_options import add_learning_options, choices_from, input_paths
from anchormark.cli.reading_options import add_reading_options, read_from
from anchormark.cli.research_options import add_research_options
from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError
from anchormark.methods.registry import METHODS

if TYPE_CHECKING:
    from anchormark.essays.collection import Collection


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s ESSAYS [options]"
    parser.epilog = "Example: anchormark evaluate marked.csv --second rater2 -o report.html"
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the .html report to write, with the figures in a .json beside it; or only a .json",
    )
    add_reading_options(parser)
    add_learning_options(parser)
    group = parser.add_argument_group("evaluating")
    group.add_argument(
        "--method",
        action="append",
        dest="methods",
        choices=METHODS,
        help="repeat it to compare methods, and give each its own --option METHOD.NAME=VALUE "
        "(default: referee, or none with --scores)",
    )
    for option, purpose in (
        ("--scores", "a column of another system's scores, to audit"),
        ("--second", "the column of a second rater's marks, which may have gaps"),
        ("--group", "a column of subgroups, for the fairness analyses; may be repeated"),
    ):
        group.add_argument(option, action="append", default=[], metavar="COL", help=purpose)
    group.add_argument(
        "--folds",
        type=int,
        metavar="K",
        help="refit K times (default: the method's own check, leave-one-out for referee)",
    )
    group.add_argument(
        "--curve",
        action=BooleanOptionalAction,
        help="draw the first method's learning curve (default: only for referee and length)",
    )
    add_research_options(parser, method=False)


def run(arguments: Namespace) -> None:
    from anchormark.evaluation.assessment import assess
    from anchormark.evaluation.sample import Plan
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.evaluation_report import output_paths, write_evaluation
    from anchormark.outputs.evaluation_text import summary_lines

    if arguments.judgements:
        raise AnchormarkError(
            "Judgements would tell the model about the very essays whose marks are kept from it, "
            "and flatter its figures. Leave out --judgements."
        )
    outputs = output_paths(arguments.output) if arguments.output else []
    for path in outputs:
        check_writable(path, input_paths(arguments))
    methods = arguments.methods or ([] if arguments.scores else ["referee"])
    plan = Plan(
        methods,
        arguments.scores,
        arguments.second,
        arguments.group,
        arguments.folds,
        arguments.curve,
    )
    choices = choices_from(arguments)
    evaluation = assess(_read(arguments, needs_text=bool(methods)), choices, plan)
    say(summary_lines(evaluation))
    if outputs:
        write_evaluation(evaluation, arguments.output)
        say(f"Wrote {path}." for path in outputs)


def _read(arguments: Namespace, needs_text: bool) -> "Collection":
    """Columns named for the evaluation are no rivals for the marks, and an audit needs no text."""
    from dataclasses import replace

    from anchormark.essays.reading import UnclearColumnError
    from anchormark.files.rows import plain

    try:
        return read_from(arguments, arguments.essays)
    except UnclearColumnError as error:
        named = {plain(name) for name in (*arguments.scores, *arguments.second, *arguments.group)}
        left = [header for header in error.candidates if plain(header) not in named]
        if error.role == "mark" and len(left) == 1 and not arguments.mark:
            return _read(Namespace(**vars(arguments) | {"mark": left}), needs_text)
        if error.role != "text" or needs_text or arguments.text or error.candidates:
            raise
    # The reader wants a column of essays, so the scores stand in for it.
    column = arguments.scores[0]
    read = _read(Namespace(**vars(arguments) | {"text": column}), needs_text)
    essays = (
        replace(e, original="", heading=(), cells={column: e.text, **e.cells}) for e in read.essays
    )
    notes = (note.replace("essays from", "scores from") for note in read.notes)
    return replace(read, essays=tuple(essays), notes=tuple(notes))
