"""Spreads work that releases the interpreter's lock over the cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD_PER_CORE = 4
_blas_lock, _blas_limit, _blas_users = Lock(), ExitStack(), 0


def usable_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first to come sets it and the last lifts it."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(threadpool_limits(1, "blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


def ahead(
    work: Callable[[Item], Outcome], items: Sequence[Item], in_turn: bool = False
) -> Generator[Outcome, None, None]:
    """Like `map`, but another thread works on the next items while the reader uses this one's."""
    if in_turn or len(items) < 2:
        yield from map(work, items)
    else:
        # BLAS would have the two threads take turns, and keep both cores spinning meanwhile.
        with _one_blas_thread():
            yield from on_every_core(work, items, cores=1)


def on_every_core(
    work: Callable[[Item], Outcome], items: Iterable[Item], cores: int = 0
) -> Generator[Outcome, None, None]:
    """Like `map`, but never far ahead of its reader, so that outcomes do not pile up."""
    cores = cores or usable_cores()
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
