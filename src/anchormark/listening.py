"""Opens a port and serves on it, for the web app and the scoring service."""

import os
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from anchormark.errors import AnchormarkError


def listen(port: int, host: str = "127.0.0.1") -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "no such port"
        raise AnchormarkError(
            f"Cannot use port {port} on {host}: {cause}. Choose another, or leave out --port."
        ) from error
    # asyncio sets this only on sockets of its own making; without it, each reply lags by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_until_interrupted(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="warning",
        timeout_graceful_shutdown=5,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
