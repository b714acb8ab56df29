"""Progress bars and notices: on standard error, or to an interface that shows them itself."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    doing: str
    done: int = 0
    total: int | None = None
    """None for a notice of something whose length is unknown, such as a download."""


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Within this block and thread, tell `listener` instead. It may raise to stop the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(
    items: Iterable[Item], doing: str, total: int | None = None, unit: str = "essay"
) -> Iterator[Item]:
    """Show a bar in a terminal once the work has lasted a second."""
    if listener := _listener.get():
        total = len(items) if isinstance(items, Sized) else total
        for done, item in enumerate(items):
            listener(Progress(doing, done, total))
            yield item
    else:
        from tqdm import tqdm

        yield from tqdm(items, doing, total, unit=unit, delay=1, disable=None, leave=False)


def announce(notice: str) -> None:
    if listener := _listener.get():
        listener(Progress(notice))
    else:
        print(notice, file=sys.stderr, flush=True)
