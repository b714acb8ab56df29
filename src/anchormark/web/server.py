"""Runs the app on the loopback address, and opens it in the browser."""

import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from anchormark.files.atomic import replacing
from anchormark.listening import listen, run_until_interrupted
from anchormark.web.app import create_app
from anchormark.web.workspace import Workspace

_LAUNCHER = """<!doctype html>
<html lang="en"><title>Anchormark</title><meta http-equiv="refresh" content="0; url={link}">
<a href="{link}">Open Anchormark</a></html>
"""


def serve(folder: Path, port: int, open_browser: bool, on_start: Callable[[str], None]) -> None:
    """Run until interrupted. Port 0 takes any free one. `on_start` is given the link."""
    with closing(Workspace(folder)) as workspace, listen(port) as listener:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        link = f"http://127.0.0.1:{port}/{token}/"
        # The browser is given a private file, as other users can read a program's arguments.
        with replacing(workspace.launcher) as draft:
            draft.write_text(_LAUNCHER.format(link=link))
        if open_browser:
            address = workspace.launcher.as_uri()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # A page waits this long, many times over, for the learning thread to let it run.
        sys.setswitchinterval(0.0005)
        on_start(link)
        run_until_interrupted(create_app(workspace, token, port), listener)
