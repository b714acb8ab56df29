"""The service's routes."""

import json
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from jinja2 import Template

from anchormark import __version__
from anchormark.errors import AnchormarkError
from anchormark.essays.in_memory import collection_of
from anchormark.scoring.scorer import Scorer
from anchormark.service import messages
from anchormark.service.admission import Admission
from anchormark.service.batching import Batcher

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": messages.Problem, "description": meaning}
    for status, meaning in {
        400: "The body is not JSON text",
        401: "The bearer token is missing or wrong",
        409: "The request does not suit this model, such as an unknown prompt",
        411: "The body's length is not stated",
        413: "The body is too large",
        422: "The body does not follow the schema",
        429: "The queue is full: try again after Retry-After seconds",
    }.items()
}


def create_app(scorer: Scorer, token: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(title="Anchormark", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Admission, token=token)
    app.include_router(_marking(scorer))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded. It needs no token."""
        return {"status": "ok"}

    @app.get("/docs", include_in_schema=False)
    def page() -> HTMLResponse:
        template = Template(Path(__file__).with_name("docs.html").read_text(), autoescape=True)
        return HTMLResponse(template.render(api=app.openapi()))

    @app.exception_handler(AnchormarkError)
    def unsuitable(request: Request, error: AnchormarkError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        # The default reply quotes the input, and so would carry essays into clients' logs.
        faults = (f"{json.dumps(fault['loc'])}: {fault['msg']}" for fault in error.errors()[:10])
        return JSONResponse({"detail": "; ".join(faults)}, 422)

    return app


def _marking(scorer: Scorer) -> APIRouter:
    declared = [Depends(HTTPBearer(auto_error=False))]  # For the schema; Admission enforces it.
    router = APIRouter(prefix="/v1", dependencies=declared, responses=_REFUSALS)
    batcher = Batcher(scorer)

    @router.post("/score")
    async def score(request: messages.ScoreRequest) -> messages.ScoreReply:
        """Mark essays, with the same results as the command line gives with this model."""
        given = request.essays
        essays = collection_of(
            [each.text for each in given],
            prompts=[each.prompt for each in given],
            ids=[place if each.id is None else each.id for place, each in enumerate(given)],
        )
        results = await batcher.mark(essays)
        scored = [
            messages.Scored(id=essay.id, traits=dict(zip(results, own, strict=True)))
            for essay, *own in zip(essays.essays, *results.values(), strict=True)
        ]
        return messages.ScoreReply(essays=scored)

    @router.post("/compare")
    def compare(request: messages.CompareRequest) -> messages.CompareReply:
        """The probability that the marker would place the first essay above the second."""
        return messages.CompareReply(probability=scorer.compare(**request.model_dump()))

    return router
