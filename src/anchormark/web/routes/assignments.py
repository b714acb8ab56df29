"""The list of assignments, and adding or deleting one."""

import time
from pathlib import PurePosixPath

from fastapi import APIRouter
from starlette.responses import Response

from anchormark import example
from anchormark.errors import AnchormarkError
from anchormark.web.state import Setup
from anchormark.web.visit import Anywhere, Form, InAssignment, Site

router = APIRouter()


@router.get("/")
def home(site: Anywhere) -> Response:
    return _home(site)


@router.post("/assignments")
def add(site: Anywhere, posted: Form) -> Response:
    files = posted.files()
    if not files:
        return _home(site, "Choose a file first.")
    title = PurePosixPath(files[0][0]).stem if len(files) == 1 else "New assignment"
    try:
        assignment = site.workspace.create(files, Setup(title))
    except AnchormarkError as error:
        return _home(site, f"Nothing was added. {error}")
    return site.go_to(f"assignments/{assignment.key}/setup")


@router.post("/example")
def add_example(site: Anywhere) -> Response:
    setup = Setup("Example: a later school day", example.SCALE, prompt_text=example.PROMPT)
    with example.CLASS_FILE.open("rb") as file:
        assignment = site.workspace.create([("example.csv", file)], setup)
    return site.go_to(f"assignments/{assignment.key}/setup")


@router.get("/assignments/{key}/delete")
def confirm_deletion(visit: InAssignment) -> Response:
    return visit.site.page("delete", state=visit.state, base=visit.base)


@router.post("/assignments/{key}/delete")
def delete(visit: InAssignment) -> Response:
    visit.site.workspace.delete(visit.assignment)
    return visit.site.go_to("")


def _home(site: Site, error: str = "") -> Response:
    return site.page(
        "home",
        400 if error else 200,
        error=error,
        assignments=[
            (assignment, time.strftime("%d %B %Y", time.localtime(changed)).lstrip("0"))
            for assignment, changed in site.workspace.assignments()
        ],
        damaged=site.workspace.damaged,
    )
