"""Spreads work that releases the interpreter's lock over the cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD_PER_CORE = 4


def usable_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def on_every_core(
    work: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """Like `map`, but never far ahead of its reader, so that outcomes do not pile up."""
    cores = usable_cores()
    pool = ThreadPoolExecutor(cores)
    started: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) >= cores * _AHEAD_PER_CORE:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
