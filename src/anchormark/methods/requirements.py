"""What methods ask of their options and their evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from anchormark.errors import AnchormarkError
from anchormark.methods.protocol import Settings, Task


def option(default: Any, wanted: str, accepts: Callable[[Any], bool]) -> Any:
    return field(default=default, metadata={"wanted": wanted, "accepts": accepts})


def whole(default: int, least: int = 1, most: int = 4096) -> Any:
    return option(
        default,
        f"a whole number from {least} to {most}",
        lambda value: type(value) is int and least <= value <= most,
    )


def number(default: float | None, least: float, most: float) -> Any:
    return option(
        default,
        f"a number from {least:g} to {most:g}",
        lambda value: (
            isinstance(value, int | float)
            and not isinstance(value, bool)
            and least <= value <= most
        ),
    )


def switch(default: bool | None) -> Any:
    return option(default, "true or false", lambda value: isinstance(value, bool))


def choice(*names: str) -> Any:
    """The first name is the default."""
    return option(names[0], " or ".join(names), lambda value: value in names)


@dataclass(frozen=True)
class Options:
    """A method's options: subclass it, and declare each field with one of the functions above."""

    @classmethod
    def read(cls, method: str, settings: Settings) -> Self:
        known = {declared.name: declared for declared in fields(cls)}
        for name, value in settings.options.items():
            if name not in known:
                raise AnchormarkError(
                    f"The method {method} has no option '{name}'. Choose from {', '.join(known)}."
                    if known
                    else f"The method {method} has no options."
                )
            rule = known[name].metadata
            if value is not known[name].default and not rule["accepts"](value):
                raise AnchormarkError(
                    f"The option {name} of {method} cannot be {value!r}. Give {rule['wanted']}."
                )
        return cls(**settings.options)


def require_marks(method: str, tasks: Sequence[Task]) -> None:
    for task in tasks:
        if len(np.unique(task.positions[task.marked])) < 2:
            where = f" in the prompt '{task.prompt}'" if task.prompt else ""
            raise AnchormarkError(
                f"The method {method} needs essays with at least two different marks{where}. "
                "Mark some more, or change the method.",
                setting="method",
                value="referee",
            )
