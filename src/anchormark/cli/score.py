"""Learn from the essays that have a mark and mark the blank ones, or mark all with --model.
A table with the columns id, text and mark needs no other option."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.gradebook_options import add_gradebook_options, fill_in, gradebook_from
from anchormark.cli.learning_options import (
    add_learning_options,
    essays_and_scorer,
    input_paths,
    saved_scorer,
)
from anchormark.cli.reading_options import add_reading_options, columns_from
from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    from anchormark.essays.collection import Collection
    from anchormark.marks.result import Result
    from anchormark.outputs.table import Batch
    from anchormark.scoring.scorer import Scorer


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: anchormark score class.csv --scale 1:6 -o marks.csv"
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        required=True,
        help="where to write the marks: .csv, .xlsx or .jsonl",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE.html",
        help="also write a class report, with the review list and a printable page per essay",
    )
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="with --model, mark a file or a folder of Parquet or CSV shards on this Ray cluster",
    )
    add_reading_options(parser)
    add_learning_options(parser, or_model=True)
    add_gradebook_options(parser)


def run(arguments: Namespace) -> None:
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.table import check_format

    check_format(arguments.output)
    check_writable(arguments.output, input_paths(arguments))
    gradebook = gradebook_from(arguments)
    if arguments.model and not (arguments.report or gradebook):
        _score_in_batches(arguments)
    elif arguments.ray:
        raise AnchormarkError("--ray needs --model, and cannot write a report or a gradebook.")
    else:
        collection, scorer, results = _score_class(arguments)
        if gradebook:
            fill_in(gradebook, scorer, collection, results)


def _score_class(arguments: Namespace) -> tuple["Collection", "Scorer", "dict[str, list[Result]]"]:
    from anchormark.files.atomic import check_writable

    if arguments.report:
        from anchormark.outputs.class_report import write_class_report
        from anchormark.outputs.html import check_html_name

        check_html_name(arguments.report)
        check_writable(arguments.report, input_paths(arguments))
    collection, scorer = essays_and_scorer(arguments)
    results = scorer.review(collection)
    _write(arguments.output, scorer, [(collection, results)])
    if arguments.report:
        write_class_report(arguments.report, collection, scorer, results)
        say([f"Wrote {arguments.report}."])
    return collection, scorer, results


def _score_in_batches(arguments: Namespace) -> None:
    """Read, mark and write a thousand essays at a time, so that memory stays flat."""
    from anchormark.essays.reading import stream_essays
    from anchormark.progress import track
    from anchormark.review.class_review import ClassReview

    scorer, columns = saved_scorer(arguments), columns_from(arguments)
    if arguments.ray:
        from anchormark.cluster import mark_on_cluster

        if arguments.marks or arguments.output.resolve().is_relative_to(arguments.essays.resolve()):
            raise AnchormarkError("With --ray, omit --marks and write outside the shards' folder.")
        marked = mark_on_cluster(
            arguments.essays, columns, arguments.model, arguments.ray, arguments.device
        )
    else:
        batches = stream_essays(arguments.essays, columns, arguments.marks, need_marks=False)
        marked = ((essays, scorer.mark(essays)) for essays in batches)
    review = ClassReview(scorer.standards, scorer.prompt_of)
    reviewed = ((essays, review.add(essays, results)) for essays, results in marked)
    _write(arguments.output, scorer, track(reviewed, "Thousands marked", unit=""))


def _write(path: Path, scorer: "Scorer", batches: Iterable["Batch"]) -> None:
    from anchormark.outputs.summary import Tally, describe_scorer
    from anchormark.outputs.table import write_marks

    tally = Tally()
    write_marks(path, tally.counting(batches))
    say([*tally.notes, *describe_scorer(scorer), *tally.lines(), f"Wrote {path}."])
