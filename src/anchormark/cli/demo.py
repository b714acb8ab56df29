"""Mark the packaged example: 40 essays, 24 of them already marked. The essays are model-written
and the marks model-labelled, so they show the workflow and are no evidence of accuracy."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark import example
from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="also write the marks to this table"
    )
    parser.add_argument(
        "--preset",
        choices=("standard", "fast"),
        default="standard",
        help="fast uses no neural encoder and downloads nothing (default: standard)",
    )


def run(arguments: Namespace) -> None:
    from anchormark import assess, read_essays
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.summary import Tally
    from anchormark.outputs.table import check_format, write_assessment

    if arguments.output:
        check_format(arguments.output)
        check_writable(arguments.output, [example.CLASS_FILE])
    say([f'The prompt: "{example.PROMPT}"', "The essays are model-written and model-labelled.", ""])
    essays = read_essays(example.CLASS_FILE)
    assessment = assess(essays, scale=example.SCALE, preset=arguments.preset)
    results = assessment.results
    table = ["id   mark  estimate  range"]
    for essay, result in zip(essays.essays, results["mark"], strict=True):
        if result.source == "model":
            likely = f"{result.low} to {result.high}" if result.low != result.high else result.low
            table.append(f"{essay.id}  {result.mark:<4}  {result.estimate:<8.1f}  {likely}")
        elif result.source == "held":
            table.append(f"{essay.id}  held")
    tally = Tally(assessment.scorer)
    tally.add(essays, results)
    say([*table, "", *tally.lines()])
    if arguments.output:
        write_assessment(arguments.output, assessment)
        say([f"Wrote {arguments.output}."])
    say(
        [
            "",
            "For your own class, make a table with the columns id, text and mark, fill in about 8",
            "marks, and run: anchormark score class.csv -o marks.csv",
        ]
    )
