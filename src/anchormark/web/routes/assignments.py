"""The list of assignments, and adding or deleting one."""

import time
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import Response

from anchormark import example
from anchormark.assignment.observations import Setup
from anchormark.assignment.sharing import is_assignment_file
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale
from anchormark.web.context import Anywhere, InAssignment, Site
from anchormark.web.posted import Form
from anchormark.web.uploads import source_of, title_for

router = APIRouter()


@router.get("/")
def home(site: Anywhere) -> Response:
    return _home(site)


@router.get("/running", status_code=204)
async def running() -> None:
    """A page asks this before it sends a form."""


@router.post("/assignments")
def add(site: Anywhere, posted: Form) -> Response:
    files = posted.files()
    if not files:
        return _home(site, "Choose a file first.")
    title = title_for([name for name, _ in files])
    try:
        if all(is_assignment_file(Path(name)) for name, _ in files):
            assignment, marker = site.workspace.take_in(files)
            # On a shared computer, her marks must not go under a colleague's name.
            asking = f"markers?{urlencode({'share_of': marker})}"
            page = "mark" if marker in ("", assignment.marker) else asking
            return site.go_to(f"assignments/{assignment.key}/{page}")
        assignment = site.workspace.create(files, Setup(title))
    except AnchormarkError as error:
        return _home(site, f"Nothing was added. {error}")
    return site.go_to(f"assignments/{assignment.key}/setup")


@router.post("/example")
def add_example(site: Anywhere) -> Response:
    setup = Setup(
        "Example: a later school day",
        scales={"": Scale.parse(example.SCALE)},
        prompt_texts={"": example.PROMPT},
    )
    with example.CLASS_FILE.open("rb") as file:
        assignment = site.workspace.create([("example.csv", file)], setup)
    return site.go_to(f"assignments/{assignment.key}/setup")


@router.get("/assignments/{key}/delete")
def confirm_deletion(context: InAssignment) -> Response:
    others = (other.record for other, _ in context.site.workspace.assignments())
    heirs = [other.setup.title for other in others if context.assignment.key in other.earlier]
    return context.site.page("delete", record=context.state.record, base=context.base, heirs=heirs)


@router.post("/assignments/{key}/delete")
def delete(context: InAssignment) -> Response:
    context.site.workspace.delete(context.assignment)
    return context.site.go_to("")


def _home(site: Site, error: str = "") -> Response:
    return site.page(
        "home",
        400 if error else 200,
        error=error,
        assignments=[
            (assignment, time.strftime("%d %B %Y", time.localtime(changed)).lstrip("0"))
            for assignment, changed in site.workspace.assignments()
            if not source_of(assignment).problem
        ],
        damaged=site.workspace.damaged,
    )
