"""What a request is about: the workspace and, for most pages, one assignment."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.responses import RedirectResponse, Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.stored import StoredAssignment
from anchormark.assignment.worklist import Item, to_review
from anchormark.representations.cache import cached_in
from anchormark.web.drafts import Drafts
from anchormark.web.history import after_undoing
from anchormark.web.rendering import render
from anchormark.web.state import State
from anchormark.web.workspace import Workspace

SECONDS_TO_TAKE_IN_A_CHANGE = 2
"""How long a page may wait rather than show a mark that she has just replaced."""


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    root: str

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        return render(template, status, root=self.root, **values)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(f"{self.root}/{path}", 303)


class Context:
    def __init__(self, site: Site, assignment: StoredAssignment, query: Mapping[str, str]) -> None:
        self.site, self.assignment, self.query = site, assignment, query
        self.base = f"{site.root}/assignments/{assignment.key}"
        self._state = State(assignment.record)
        self._look_at_the_model()

    @property
    def state(self) -> State:
        if self._state.record is not self.assignment.record:
            self._state = State(self.assignment.record)
        return self._state

    @property
    def drafts(self) -> Drafts:
        return self.site.workspace.drafts(self.assignment)

    @cached_property
    def queue(self) -> list[Item]:
        """The essays left to review, the most pressing first."""
        return to_review(self.assessment, self.state.record) if self.assessment else []

    def essay(self, number: int) -> EssayRecord:
        if number not in self.state.numbered:
            raise HTTPException(404)
        return self.state.numbered[number]

    def caught_up(self, seconds: float = 0.15) -> Assessment | None:
        """The assessment, after a moment's wait for it to take in the latest steps."""
        follower = self.assignment.follower
        with follower.changed:
            follower.wake()
            follower.changed.wait_for(lambda: self._look_at_the_model() or not self.busy, seconds)
        return self.assessment

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        state, undone = self.state, self.query.get("undone")
        steps = (step for step in state.record.steps if step.id == undone)
        shared = {
            "base": self.base,
            "state": state,
            "record": state.record,
            "assessment": self.assessment,
            "follower": self.assignment.follower,
            "busy": self.busy,
            "marker": self.assignment.marker,
            "queue": self.queue,
            "unsaved": self.drafts.ids,
            "drafted": self._drafted(),
            "undone": next((after_undoing(step, state) for step in steps), ""),
        }
        response = self.site.page(template, status, **shared | values)
        if state.setup.confirmed:
            # Only now, so that learning does not compete with making the page.
            self.assignment.follower.wake()
        return response

    def own_cache(self) -> AbstractContextManager[None]:
        """Inside it, the essays' vectors are sought and kept in the assignment's own folder."""
        return cached_in(self.assignment.follower.cache)

    def waiting(self, step: str) -> Response:
        return self.page("waiting", step=step)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(f"{self.base}/{path}", 303)

    def _drafted(self) -> list[str]:
        """The traits on which the model's marks are to be called drafts."""
        standards = self.assessment.standards() if self.assessment else {}
        return [trait for trait, standard in standards.items() if standard and standard.draft]

    def _look_at_the_model(self) -> bool:
        """Once for a page, so that all its parts agree. Says whether it has every step."""
        follower, record = self.assignment.follower, self.assignment.record
        self.busy = record.setup.confirmed and follower.busy
        self.assessment = follower.assessment
        return self.assessment is not None and self.assessment.record is record


async def _site(request: Request) -> Site:
    return Site(request.app.state.workspace, request.scope["root_path"])


Anywhere = Annotated[Site, Depends(_site)]


async def _context(site: Anywhere, key: str, request: Request) -> Context:
    if not (assignment := site.workspace.find(key)):
        raise HTTPException(404)
    return Context(site, assignment, request.query_params)


InAssignment = Annotated[Context, Depends(_context)]


async def _set_up(context: InAssignment) -> Context:
    if not context.state.setup.confirmed:
        raise HTTPException(303, headers={"Location": f"{context.base}/setup"})
    return context


OnceSetUp = Annotated[Context, Depends(_set_up)]
