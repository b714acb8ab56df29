"""The service's routes."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from jinja2 import Template
from starlette.requests import ClientDisconnect

from anchormark import __version__
from anchormark.errors import AnchormarkError
from anchormark.essays.in_memory import collection_of
from anchormark.listening import NO_TELEMETRY
from anchormark.scoring.scorer import Scorer
from anchormark.service import messages
from anchormark.service.admission import Admission
from anchormark.service.batching import Batcher

Body = TypeVar("Body")
_SCHEMA = "#/components/schemas/{name}"
_LONGEST_FAULT = 200
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": messages.Problem, "description": meaning}
    for status, meaning in {
        401: "The bearer token is missing or wrong",
        409: "The request does not suit this model, such as an unknown prompt",
        411: "The body's length is not stated",
        413: "The body is too large",
        422: "The body is not JSON that follows the schema",
        429: "The queue is full: try again after Retry-After seconds",
    }.items()
}


def create_app(scorer: Scorer, token: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(
        title="Anchormark",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        telemetry=NO_TELEMETRY,
    )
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

    requests = [messages.ScoreRequest, messages.CompareRequest]
    app.openapi()["components"]["schemas"] |= msgspec.json.schema_components(
        requests, ref_template=_SCHEMA
    )[1]
    return app


def _taking(kind: type) -> dict[str, Any]:
    schema = {"$ref": _SCHEMA.format(name=kind.__name__)}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def _read(request: Request, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except msgspec.DecodeError as error:  # It names the place and the rule, and quotes no value.
        raise HTTPException(422, str(error)[:_LONGEST_FAULT]) from error
    except (UnicodeDecodeError, ClientDisconnect) as error:
        raise HTTPException(422, "The body is not whole UTF-8 text.") from error


def _marking(scorer: Scorer) -> APIRouter:
    declared = [Depends(HTTPBearer(auto_error=False))]  # For the schema; Admission enforces it.
    router = APIRouter(prefix="/v1", dependencies=declared, responses=_REFUSALS)
    batcher = Batcher(scorer)
    drafted = {standard.prompt for standard in scorer.standards if standard.draft}

    @router.post("/score", openapi_extra=_taking(messages.ScoreRequest))
    async def score(request: Request) -> messages.ScoreReply:
        """Mark essays, with the same results as the command line gives with this model."""
        given = (await _read(request, messages.ScoreRequest)).essays
        essays = collection_of(
            [each.text for each in given],
            prompts=[each.prompt for each in given],
            ids=[place if each.id is None else each.id for place, each in enumerate(given)],
        )
        results = await batcher.mark(essays)
        scored = [
            messages.Scored(
                id=essay.id,
                traits=dict(zip(results, own, strict=True)),
                draft=scorer.prompt_of(essay) in drafted,
            )
            for essay, *own in zip(essays.essays, *results.values(), strict=True)
        ]
        return messages.ScoreReply(essays=scored)

    @router.post("/compare", openapi_extra=_taking(messages.CompareRequest))
    async def compare(request: Request) -> messages.CompareReply:
        """The probability that the marker would place the first essay above the second."""
        given = msgspec.structs.asdict(await _read(request, messages.CompareRequest))
        return messages.CompareReply(probability=await run_in_threadpool(scorer.compare, **given))

    return router
