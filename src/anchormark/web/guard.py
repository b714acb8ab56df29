"""Lets in only requests that come from the start-up link, and sets every response's policy.

The token is the first part of each address. A cookie would not do: browsers send a host's cookies
to all its ports, so another user's server on this machine could collect it.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from anchormark.files.limits import MEGABYTE
from anchormark.web.rendering import problem_page
from anchormark.web.uploads import MOST_BYTES

_POLICY = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would send this app's own forms with the Origin `null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATIC = "/static/"


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        static = scope["path"].startswith(_STATIC)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_POLICY)
                headers["Cache-Control"] = "max-age=3600" if static else "no-store"
            await send(message)

        if refusal := self._refusal(scope, static):
            await problem_page(*refusal)(scope, receive, send_with_policy)
        else:
            root = "" if static else f"/{self._token}"
            await self._app({**scope, "root_path": root}, receive, send_with_policy)

    def _refusal(self, scope: Scope, static: bool) -> tuple[int, str, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        given = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
        if (
            host not in self._hosts
            or headers.get("origin", f"http://{host}") != f"http://{host}"
            or not (static or secrets.compare_digest(given, self._token.encode()))
        ):
            return (
                403,
                "Open Anchormark from its link",
                "To keep essays private, Anchormark opens only from the link that it prints as it "
                "starts, and the link is new each time. Look for it in the window where you ran "
                "“anchormark serve”. Everything that you saved is still there.",
            )
        # The server reads no more than the length that a request states.
        if "transfer-encoding" in headers:
            return 411, "That could not be sent", "A request has to state its length."
        if int(headers.get("content-length", 0)) > MOST_BYTES:
            limit = f"The limit is {MOST_BYTES // MEGABYTE} MB at a time."
            return 413, "That is too large", f"{limit} Split it, or add only the essays."
        return None
