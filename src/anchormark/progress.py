"""Progress bars and notices, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def track(
    items: Iterable[Item], doing: str, total: int | None = None, unit: str = "essay"
) -> Iterator[Item]:
    """Show a bar in a terminal once the work has lasted a second."""
    from tqdm import tqdm

    yield from tqdm(items, doing, total, unit=unit, delay=1, disable=None, leave=False)


def announce(notice: str) -> None:
    print(notice, file=sys.stderr, flush=True)
