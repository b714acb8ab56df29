"""The command line. Each command is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import io
import os
import re
import shlex
import sys
from collections.abc import Sequence
from importlib import import_module

from anchormark import __version__
from anchormark.cli.terminal import printable
from anchormark.errors import AnchormarkError

COMMANDS = {
    "demo": "mark the packaged example class, to see how it works",
    "serve": "mark a class in the browser",
    "shortcut": "put a shortcut on the desktop that opens the browser app",
    "score": "learn from the marked essays and mark the rest, or mark with a saved model",
    "fit": "learn from marked essays and save the model",
    "suggest": "say which essays to mark next",
    "explain": "say why an essay has its mark",
    "share": "merge saved assignments, or write one marker's share of one",
    "evaluate": "measure accuracy and fairness on marked essays, or audit another system",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="anchormark",
        description="Mark a few essays. Anchormark marks the rest by comparing them with yours, "
        "and says which need a person. No essay leaves this machine.",
        epilog="Start with: anchormark demo",
    )
    parser.add_argument("--version", action="version", version=f"anchormark {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        module = import_module(f"anchormark.cli.{name}")
        command = commands.add_parser(name, help=purpose, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _remedy(error: AnchormarkError) -> str:
    if not error.setting:
        return ""
    value = f" {shlex.quote(error.value)}" if error.value else ""
    options = [f"--{name.replace('_', '-')}" for name in (error.setting, error.or_setting)]
    return f" Use {options[0]}{value}{f', or {options[1]}' * bool(error.or_setting)}."


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show every name.
    atexit.register(gc.freeze)  # Collecting the word lists and libraries at exit takes 0.1 s.
    gc.set_threshold(10_000)  # At 700, a large class is searched for cycles for a tenth of the run.
    # An idle thread of NumPy's or SciPy's would spin for 2 ** 26 cycles, on a core that has work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    parser = _parser()
    # argparse would take the scale -2:2 for an option.
    words = re.sub(
        r"--scale\0(?=-\d)", "--scale=", "\0".join(sys.argv[1:] if argv is None else argv)
    )
    arguments = parser.parse_args(words.split("\0") if words else [])
    try:
        if "run" in arguments:
            arguments.run(arguments)
        else:
            parser.print_help()
    except AnchormarkError as error:
        print(f"anchormark: {printable(f'{error}{_remedy(error)}')}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("anchormark: stopped. Run it again to go on from where it was.", file=sys.stderr)
        return 130
    return 0
