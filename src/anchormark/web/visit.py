"""What a request is about: its form, its workspace and, for most pages, its assignment."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData, UploadFile
from starlette.responses import RedirectResponse, Response

from anchormark.essays.collection import Essay
from anchormark.marks.advice import USUAL_MARKS
from anchormark.web.assignment import Assignment
from anchormark.web.learner import Learner
from anchormark.web.rendering import render
from anchormark.web.state import State
from anchormark.web.uploads import MOST_ESSAYS, Upload
from anchormark.web.workspace import Workspace


@dataclass(frozen=True)
class Posted:
    data: FormData

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def texts(self, name: str) -> list[str]:
        values = [value for value in self.data.getlist(name) if isinstance(value, str)]
        return [value.replace("\r\n", "\n").strip() for value in values]

    def number(self, name: str) -> int:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 12 else 0

    def files(self) -> list[Upload]:
        files = [value for value in self.data.getlist("files") if isinstance(value, UploadFile)]
        return [(file.filename, file.file) for file in files if file.filename]


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    root: str

    def page(self, template: str, status: int = 200, /, **context: object) -> Response:
        return render(template, status, root=self.root, **context)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(f"{self.root}/{path}", 303)


@dataclass(frozen=True)
class Visit:
    site: Site
    assignment: Assignment

    @property
    def state(self) -> State:
        return self.assignment.state

    @property
    def learner(self) -> Learner:
        return self.site.workspace.learner(self.assignment)

    @property
    def base(self) -> str:
        return f"{self.site.root}/assignments/{self.assignment.key}"

    def essay(self, number: int) -> Essay:
        if not 1 <= number <= len(self.state.rows):
            raise HTTPException(404)
        return self.state.essay(number)

    def page(self, template: str, status: int = 200, /, **context: object) -> Response:
        state = self.state
        context |= {"state": state, "base": self.base, "queue": [], "busy": False}
        if state.setup.confirmed:
            learner = self.learner
            busy, outcome = learner.busy, learner.outcome
            context |= {
                "busy": busy,
                "learner": learner,
                "outcome": outcome,
                "queue": outcome.queue(state) if outcome else [],
                "usual_marks": min(USUAL_MARKS, len(state.rows)),
            }
            # Only now, so that learning does not compete with making the page.
            response = self.site.page(template, status, **context)
            learner.wake()
            return response
        return self.site.page(template, status, **context)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(f"{self.base}/{path}", 303)


async def _posted(request: Request) -> AsyncIterator[Posted]:
    async with request.form(max_files=MOST_ESSAYS + 1) as data:
        yield Posted(data)


async def _site(request: Request) -> Site:
    return Site(request.app.state.workspace, request.scope["root_path"])


Form = Annotated[Posted, Depends(_posted)]
Anywhere = Annotated[Site, Depends(_site)]


async def _visit(site: Anywhere, key: str) -> Visit:
    if not (assignment := site.workspace.find(key)):
        raise HTTPException(404)
    return Visit(site, assignment)


InAssignment = Annotated[Visit, Depends(_visit)]


async def _set_up(visit: InAssignment) -> Visit:
    if not visit.state.setup.confirmed:
        raise HTTPException(303, headers={"Location": f"{visit.base}/setup"})
    return visit


OnceSetUp = Annotated[Visit, Depends(_set_up)]
