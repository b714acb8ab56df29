"""Learn from the essays that have a mark and mark the blank ones, or mark all with --model.
A table with the columns id, text and mark needs no other option."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.gradebook_options import add_gradebook_options, fill_in, gradebook_from
from anchormark.cli.learning_options import add_learning_options, essays_and_scorer, input_paths
from anchormark.cli.reading_options import add_reading_options
from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: anchormark score class.csv --scale 1:6 -o marks.csv"
    parser.add_argument("essays", type=Path, help="a table, or a folder or zip of documents")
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
    add_reading_options(parser)
    add_learning_options(parser, or_model=True)
    add_gradebook_options(parser)


def run(arguments: Namespace) -> None:
    from anchormark.files.atomic import check_writable
    from anchormark.marks.review import review_class
    from anchormark.outputs.class_report import write_class_report
    from anchormark.outputs.html import check_html_name
    from anchormark.outputs.summary import Tally, describe_scorer
    from anchormark.outputs.table import check_format, write_marks

    check_format(arguments.output)
    check_writable(arguments.output, input_paths(arguments))
    gradebook = gradebook_from(arguments)
    if arguments.report:
        check_html_name(arguments.report)
        check_writable(arguments.report, input_paths(arguments))
    collection, scorer = essays_and_scorer(arguments)
    results = review_class(collection, scorer.mark(collection), scorer)
    write_marks(arguments.output, [(collection, results)])
    tally = Tally()
    tally.add(collection, results)
    say([*tally.notes, *describe_scorer(scorer), *tally.lines(), f"Wrote {arguments.output}."])
    if arguments.report:
        write_class_report(arguments.report, collection, scorer, results)
        say([f"Wrote {arguments.report}."])
    if gradebook:
        fill_in(gradebook, scorer, collection, results)
