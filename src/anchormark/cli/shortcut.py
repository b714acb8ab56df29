"""Put a shortcut on the desktop that opens Anchormark in the browser."""

import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from anchormark.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folder", type=Path, metavar="DIR", help="where to put it (default: your desktop)"
    )


def run(arguments: Namespace) -> None:
    from platformdirs import user_desktop_path

    from anchormark.files.atomic import replacing

    name, script = launcher(sys.platform, sys.executable)
    path = (arguments.folder or user_desktop_path()) / name
    with replacing(path) as draft:
        draft.write_text(script, "utf-8", newline="")
        draft.chmod(0o755)
    say([f"Wrote {path}. Double-click it to open Anchormark."])


def launcher(platform: str, python: str) -> tuple[str, str]:
    """A file's name and text. It keeps a window open, which shows errors and stops the app."""
    # Without -P, a file on the desktop with a module's name would be run in its place.
    start = "-P -m anchormark serve"
    if platform == "win32":
        command = f'"{python.replace("%", "%%")}" {start} || pause'
        return "Anchormark.cmd", f"@echo off\r\nchcp 65001 >nul\r\n{command}\r\n"
    if platform == "darwin":
        return "Anchormark.command", f"#!/bin/sh\nexec {shlex.quote(python)} {start}\n"
    # A desktop entry's string is unescaped once, and then its quoted argument again.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    entry = f'Type=Application\nName=Anchormark\nExec="{quoted}" {start}\nTerminal=true\n'
    return "Anchormark.desktop", f"[Desktop Entry]\n{entry}"
