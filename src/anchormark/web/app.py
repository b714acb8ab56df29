"""Puts the pages together, behind the guard."""

import mimetypes

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from anchormark.errors import AnchormarkError
from anchormark.listening import NO_TELEMETRY
from anchormark.web.guard import Guard
from anchormark.web.remedies import with_remedy
from anchormark.web.rendering import STATIC, compile_templates, problem_page
from anchormark.web.routes import (
    appeals,
    assignments,
    comments,
    comparing,
    essays,
    exports,
    feedback,
    gradebooks,
    late_work,
    markers,
    marking,
    moderation,
    results,
    reviewing,
    setting_up,
)
from anchormark.web.workspace import Workspace

_PARTS_OF_AN_ASSIGNMENT = (
    setting_up,
    marking,
    comparing,
    reviewing,
    comments,
    feedback,
    results,
    essays,
    late_work,
    exports,
    gradebooks,
    markers,
    moderation,
    appeals,
)


def create_app(workspace: Workspace, token: str, port: int) -> ASGIApp:
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    app.state.workspace = workspace
    app.include_router(assignments.router)
    for part in _PARTS_OF_AN_ASSIGNMENT:
        app.include_router(part.router, prefix="/assignments/{key}")
    # Windows' registry may call these plain text, which browsers refuse to run or apply.
    for suffix, media in (
        (".js", "text/javascript"),
        (".css", "text/css"),
        (".svg", "image/svg+xml"),
    ):
        mimetypes.add_type(media, suffix)
    app.mount(STATIC, StaticFiles(packages=[("anchormark.web", "static")]))
    expected = (AnchormarkError, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _explain)
    compile_templates()
    return Guard(app, token, port)


def _explain(request: Request, error: Exception) -> Response:
    root = request.scope.get("app_root_path", request.scope["root_path"])
    if isinstance(error, HTTPException) and error.status_code == 303:
        return Response(status_code=303, headers=error.headers)
    if isinstance(error, HTTPException) and error.status_code == 400:
        return problem_page(400, "That could not be done", error.detail, root)
    if isinstance(error, HTTPException | RequestValidationError | ClientDisconnect):
        message = "The address may be mistyped, or the assignment may have been deleted."
        return problem_page(404, "There is no such page", message, root)
    if isinstance(error, AnchormarkError):
        return problem_page(400, "That could not be done", with_remedy(error), root)
    message = "Everything that you saved is safe. The terminal has the details."
    return problem_page(500, "Something went wrong", message, root)
