"""Opens a port and serves on it, for the web app and the scoring service."""

import asyncio
import os
import socket
from contextlib import suppress

import h11
import uvicorn
from fastapi.telemetry import TelemetryConfig
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from anchormark.errors import AnchormarkError

NO_TELEMETRY = TelemetryConfig(tracing=False, metrics=False, logs=False, auto_configure=False)
"""FastAPI would otherwise send addresses and errors to whatever collector the machine has."""
PATIENCE = 10.0
"""Seconds in which a client must finish its part of an exchange, or move `_LEAST_BYTES`."""
_LEAST_BYTES = 64 * 1024


class _ImpatientConnection(H11Protocol):
    """Drops a client that stalls in sending a request or taking a reply. Uvicorn waits for ever."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        super().on_response_complete()
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _watch(self) -> None:
        self._received, self._unsent = 0, self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(PATIENCE, self._check, self._is_its_turn())

    def _is_its_turn(self) -> bool:
        sending = self.conn.their_state in (h11.IDLE, h11.SEND_BODY) and not self.flow.read_paused
        return sending or self.transport.get_write_buffer_size() > 0

    def _check(self, was_its_turn: bool) -> None:
        moved = self._received + abs(self._unsent - self.transport.get_write_buffer_size())
        if was_its_turn and self._is_its_turn() and moved < _LEAST_BYTES:
            self.transport.abort()
        else:
            self._watch()


def listen(port: int, host: str = "127.0.0.1") -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "no such port"
        raise AnchormarkError(
            f"Cannot use port {port} on {host}: {cause}. Choose another.", "port"
        ) from error
    # asyncio sets this only on sockets of its own making; without it, each reply lags by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_until_interrupted(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        http=_ImpatientConnection,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="warning",
        timeout_graceful_shutdown=5,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
