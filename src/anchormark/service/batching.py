"""Marks the essays of all waiting requests together, which is what keeps every core busy."""

import asyncio
from collections import deque

from anchormark.essays.collection import Collection
from anchormark.marks.result import Result
from anchormark.review.class_review import ClassReview
from anchormark.scoring.scorer import Scorer

Results = dict[str, list[Result]]


class Batcher:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._waiting: deque[tuple[Collection, asyncio.Future[Results]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def mark(self, essays: Collection) -> Results:
        for essay in essays.essays:
            self._scorer.prompt_of(essay)  # One request's mistake must not fail the others.
        answer: asyncio.Future[Results] = asyncio.get_running_loop().create_future()
        self._waiting.append((essays, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await answer

    async def _work(self) -> None:
        while self._waiting:
            taken = [self._waiting.popleft() for _ in range(len(self._waiting))]
            outcome = asyncio.to_thread(self._mark_together, [essays for essays, _ in taken])
            [marked] = await asyncio.gather(outcome, return_exceptions=True)
            for number, (_, answer) in enumerate(taken):
                if answer.cancelled():
                    continue
                if isinstance(marked, BaseException):
                    answer.set_exception(marked)
                else:
                    answer.set_result(marked[number])

    def _mark_together(self, requests: list[Collection]) -> list[Results]:
        everything = Collection("", tuple(essay for each in requests for essay in each.essays))
        columns = {trait: iter(own) for trait, own in self._scorer.mark(everything).items()}
        # Near-copies are sought within a request, so that no client learns of another's essays.
        return [
            ClassReview(self._scorer.standards, self._scorer.prompt_of).add(
                each,
                {trait: [next(column) for _ in each.essays] for trait, column in columns.items()},
            )
            for each in requests
        ]
