"""Mark a class in the browser. The app runs on this machine alone, and opens only from the link
that it prints."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: any free one")
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="DIR",
        help="where assignments are kept (default: your user data folder)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(arguments: Namespace) -> None:
    from platformdirs import user_data_path

    from anchormark.web.server import serve

    folder = arguments.workspace or user_data_path("anchormark")

    def announce(link: str) -> None:
        say(
            [
                f"Anchormark is running. Open {link}",
                f"Keep that link to yourself. Your work is saved in {folder}.",
                "Leave this window open while you mark. To stop, press Ctrl+C.",
            ]
        )
        sys.stdout.flush()

    serve(folder, arguments.port or 0, not arguments.no_browser, announce)
