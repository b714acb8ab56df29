"""Essays given as Python sequences, as the same collection that a file gives."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.name_block import without_name_block
from anchormark.essays.scale import tidy_mark
from anchormark.files.limits import ESSAY_CHARACTERS, check_count

Marks = Iterable[object] | Mapping[str, Iterable[object]]


def collection_of(
    texts: Iterable[str],
    marks: Marks | None = None,
    prompts: Iterable[object] | None = None,
    ids: Iterable[object] | None = None,
) -> Collection:
    essays = _column("texts", texts)
    if marks is None:
        marks = {}
    # A data frame is no Mapping, but it has `items` and `columns` too.
    named: Any = (
        marks if isinstance(marks, Mapping) or hasattr(marks, "columns") else {"mark": marks}
    )
    traits = {str(trait): _column("marks", named[trait], len(essays)) for trait in named.keys()}  # noqa: SIM118
    prompt_column = _column(
        "prompts", [""] * len(essays) if prompts is None else prompts, len(essays)
    )
    names = [
        str(id) for id in _column("ids", range(len(essays)) if ids is None else ids, len(essays))
    ]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise AnchormarkError(f"{count} essays have the id '{name}'. Give each its own.")
    return Collection(
        "The input",
        tuple(
            Essay(
                names[row],
                _text(text, row),
                f"Essay {names[row]}",
                {trait: tidy_mark(column[row]) for trait, column in traits.items()},
                tidy_mark(prompt_column[row]),
            )
            for row, text in enumerate(essays)
        ),
        tuple(traits),
    )


def _column(name: str, values: Iterable[Any], length: int | None = None) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise AnchormarkError(f"Give {name} as a list, with one item for each essay.")
    column = list(values)
    if length not in (None, len(column)):
        raise AnchormarkError(
            f"There are {length} texts and {len(column)} {name}. Give one for each essay; None is "
            "a blank."
        )
    return column


def _text(text: object, row: int) -> str:
    if isinstance(text, str):
        check_count(f"Essay {row}", len(text), ESSAY_CHARACTERS, "characters")
        return without_name_block(text.replace("\r\n", "\n"))
    if tidy_mark(text):
        raise AnchormarkError(
            f"Essay {row} is a {type(text).__name__}. Give each essay as a string."
        )
    return ""
