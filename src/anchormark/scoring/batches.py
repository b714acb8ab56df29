"""Cuts a collection into the batches that are screened and marked together."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from anchormark.essays.collection import Essay

_ESSAYS_PER_BATCH = 250


def batches_of(
    essays: Sequence[Essay], prompt_of: Callable[[Essay], str]
) -> list[tuple[str, list[int]]]:
    """Each is a prompt and some of its rows. Essays of like length are quicker to screen."""
    by_prompt = defaultdict(list)
    for row, essay in enumerate(essays):
        by_prompt[prompt_of(essay)].append(row)
    for rows in by_prompt.values():
        rows.sort(key=lambda row: len(essays[row].original))
    return [
        (prompt, rows[start : start + _ESSAYS_PER_BATCH])
        for prompt, rows in by_prompt.items()
        for start in range(0, len(rows), _ESSAYS_PER_BATCH)
    ]
