"""Turns a request away, before its body is read, if it has no token or there is no room."""

import secrets

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from anchormark.files.limits import MEGABYTE

MOST_BYTES = 8 * MEGABYTE
MOST_WAITING = 64


class Admission:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token, self._waiting = app, token.encode(), 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            await self._app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope)):
            await refusal(scope, receive, send)
        else:
            self._waiting += 1
            try:
                await self._app(scope, receive, send)
            finally:
                self._waiting -= 1

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), self._token):
            advice = "Send the service's token in the header Authorization: Bearer TOKEN."
            return JSONResponse({"detail": advice}, 401, {"WWW-Authenticate": "Bearer"})
        # The server reads no more than the length that a request states.
        if "transfer-encoding" in headers:
            return JSONResponse({"detail": "State the body's Content-Length."}, 411)
        if int(headers.get("content-length", 0)) > MOST_BYTES:
            advice = f"The body is over {MOST_BYTES // MEGABYTE} MB. Send fewer essays at a time."
            return JSONResponse({"detail": advice}, 413)
        if self._waiting >= MOST_WAITING:
            return JSONResponse({"detail": "The queue is full."}, 429, {"Retry-After": "1"})
        return None
