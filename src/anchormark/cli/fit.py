"""Learn from marked essays and save the model, to mark others later with `score --model`.
The model file holds no essay's text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.learning_options import (
    add_earlier_options,
    add_learning_options,
    add_rubric_option,
    assessment_from,
    input_paths,
)
from anchormark.cli.reading_options import add_reading_options
from anchormark.cli.research_options import add_research_options
from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s ESSAYS -o FILE [options]"
    parser.epilog = "Example: anchormark fit marked.csv --scale 1:6 -o essay1.anchormark"
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=True, help="the model file to write"
    )
    add_reading_options(parser)
    add_learning_options(parser)
    add_rubric_option(parser)
    add_earlier_options(parser)
    add_research_options(parser)


def run(arguments: Namespace) -> None:
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.summary import describe_scorer

    check_writable(arguments.output, input_paths(arguments))
    assessment = assessment_from(arguments)
    collection, scorer = assessment.collection, assessment.scorer
    scorer.save(arguments.output)
    marked = len({anchor.id for standard in scorer.standards for anchor in standard.anchors})
    learnt = f"Learnt from {marked:,} marked essays of {len(collection.essays):,}."
    if marked == len(collection.essays):
        learnt += " With none unmarked, it cannot tell if they stand for the essays still to come."
    say([*collection.notes, *describe_scorer(scorer), learnt, f"Wrote {arguments.output}."])
