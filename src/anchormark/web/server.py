"""Runs the app on the loopback address, and opens it in the browser."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing
from anchormark.web.app import create_app
from anchormark.web.workspace import Workspace

_LAUNCHER = """<!doctype html>
<html lang="en"><title>Anchormark</title><meta http-equiv="refresh" content="0; url={link}">
<a href="{link}">Open Anchormark</a></html>
"""


def serve(folder: Path, port: int, open_browser: bool, on_start: Callable[[str], None]) -> None:
    """Run until interrupted. Port 0 takes any free one. `on_start` is given the link."""
    with closing(Workspace(folder)) as workspace, _listen(port) as listener:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        link = f"http://127.0.0.1:{port}/{token}/"
        config = uvicorn.Config(
            create_app(workspace, token, port),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_level="warning",
            timeout_graceful_shutdown=5,
        )
        # The browser is given a private file, as other users can read a program's arguments.
        with replacing(workspace.launcher) as draft:
            draft.write_text(_LAUNCHER.format(link=link))
        if open_browser:
            address = workspace.launcher.as_uri()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # A page waits this long, many times over, for the learning thread to let it run.
        sys.setswitchinterval(0.0005)
        with suppress(KeyboardInterrupt):
            on_start(link)
            uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "no such port"
        raise AnchormarkError(
            f"Cannot use port {port}: {cause}. Choose another, or leave out --port."
        ) from error
    # asyncio sets this only on sockets of its own making; without it, each reply lags by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
