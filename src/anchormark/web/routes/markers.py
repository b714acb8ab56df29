"""Who is marking, sharing the essays out, and taking colleagues' work back in."""

from collections import Counter

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.assignment import sharing
from anchormark.assignment.observations import Claim
from anchormark.assignment.worklist import shared_out
from anchormark.errors import AnchormarkError
from anchormark.storage.assignment_file import SUFFIX
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.downloads import download, scratch
from anchormark.web.marker_names import known_name
from anchormark.web.posted import Form
from anchormark.web.uploads import keep

router = APIRouter()
_MOST_MARKERS = 50


@router.get("/markers")
def show(context: OnceSetUp) -> Response:
    return _page(context)


@router.post("/markers/me")
def say_who(context: OnceSetUp, posted: Form) -> Response:
    name = known_name(posted.text("name"), context.state.record)
    context.assignment.note("marker", name)
    if name and posted.text("claim"):
        context.assignment.add(Claim(tuple(sorted(context.state.record.marked)), name))
    return context.go_to("markers")


@router.post("/markers/allocate")
def share_out(context: OnceSetUp, posted: Form) -> Response:
    record = context.state.record
    typed = posted.text("names").replace(",", "\n").splitlines()
    names = list(dict.fromkeys(filter(None, (known_name(name, record) for name in typed))))
    if not 1 <= len(names) <= _MOST_MARKERS:
        return _page(context, f"Give from 1 to {_MOST_MARKERS} names, one on each line.")
    context.assignment.add(*shared_out(context.assignment.follower.final(), names))
    return context.go_to("markers")


@router.get("/share")
def one_file(context: OnceSetUp, marker: str = "") -> Response:
    with scratch(context) as folder:
        sharing.save(file := folder / f"share{SUFFIX}", context.state.record, marker)
        name = f"{context.state.setup.title} {marker}".strip()
        return download(file.read_bytes(), f"{name}{SUFFIX}")


@router.post("/merge")
def merge(context: OnceSetUp, posted: Form) -> Response:
    assignment = context.assignment
    try:
        with scratch(context) as folder, assignment.lock:
            record = before = assignment.record
            for path in keep(posted.files(), folder / "shares"):
                record = sharing.merged(record, sharing.opened(path)[0], path.name)
            assignment.extend(record)
    except AnchormarkError as error:
        return _page(context, f"Nothing was merged. {error}")
    new = {step.whole for step in record.steps} - {step.whole for step in before.steps}
    return context.go_to(f"markers?merged={len(new)}")


def _page(context: Context, error: str = "") -> Response:
    essays = context.state.record.essays.values()
    return context.page(
        "markers",
        400 if error else 200,
        error=error,
        merged=context.query.get("merged"),
        share_of=context.query.get("share_of"),
        to_mark=Counter(own.marker for own in essays),
        marked=Counter(name for own in essays for name in {name for name, _ in own.markings}),
    )
