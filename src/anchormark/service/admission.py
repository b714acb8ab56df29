"""Turns a request away if it has no token or there is no room."""

import secrets

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from anchormark.files.limits import MEGABYTE

MOST_BYTES = 8 * MEGABYTE
MOST_WAITING = 64
_FULL, _RETRY = "The queue is full.", {"Retry-After": "1"}


class Admission:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._waiting = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            await self._app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope)):
            await refusal(scope, receive, send)
        else:
            await self._admit(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A request takes a place only once it has all arrived, so a slow one keeps no one out."""
        size, whole = 0, False

        async def counted() -> Message:
            nonlocal size, whole
            message = await receive()
            size += (arrived := len(message.get("body", b"")))
            self._bytes += arrived
            if self._is_full():
                raise HTTPException(429, _FULL, _RETRY)
            if message["type"] == "http.request" and not message.get("more_body"):
                whole = True
                self._waiting += 1
            return message

        try:
            await self._app(scope, counted, send)
        finally:
            self._bytes -= size
            self._waiting -= whole

    def _is_full(self) -> bool:
        return self._waiting >= MOST_WAITING or self._bytes > MOST_WAITING * MOST_BYTES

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
        return JSONResponse({"detail": _FULL}, 429, _RETRY) if self._is_full() else None
