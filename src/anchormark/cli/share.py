"""Merge copies and shares of one assignment, and write the whole or one marker's share. An
assignment's file comes from `score --save` or from the browser, and holds students' work."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: anchormark share year9.assignment --marker Ali -o ali.assignment"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".assignment files")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=True, help="the one to write"
    )
    parser.add_argument("--marker", metavar="NAME", help="write only this marker's share")


def run(arguments: Namespace) -> None:
    from anchormark.api_sharing import open_assignment, save_assignment
    from anchormark.files.atomic import check_writable

    check_writable(arguments.output, arguments.files)
    save_assignment(arguments.output, open_assignment(*arguments.files), arguments.marker or "")
    say([f"Wrote {arguments.output}. It holds students' work."])
