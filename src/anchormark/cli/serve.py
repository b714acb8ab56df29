"""Mark a class in the browser. The app runs on this machine alone, and opens only from the link
that it prints. With --model, serve that model to other programs over HTTP instead."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: any free one")
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="DIR",
        help="where assignments are kept (default: your user data folder)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    service = parser.add_argument_group("a scoring service")
    service.add_argument("--model", type=Path, metavar="FILE", help="a model saved by `fit`")
    service.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    service.add_argument("--device", help="cpu or cuda (default: cpu)")


def run(arguments: Namespace) -> None:
    if arguments.model and arguments.workspace:
        raise AnchormarkError("A scoring service keeps nothing, so leave out --workspace.")
    if arguments.model:
        _run_service(arguments)
    elif arguments.host or arguments.device:
        raise AnchormarkError("--host and --device are for a scoring service: add --model FILE.")
    else:
        _run_app(arguments)


def _run_service(arguments: Namespace) -> None:
    from anchormark.scoring.loading import load
    from anchormark.service.server import serve

    scorer = load(arguments.model, device=arguments.device or "cpu")
    serve(scorer, arguments.host or "127.0.0.1", arguments.port or 0, say)


def _run_app(arguments: Namespace) -> None:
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

    serve(folder, arguments.port or 0, not arguments.no_browser, announce)
