"""What Anchormark says of one essay."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from anchormark.essays.flag import Flag
from anchormark.essays.scale import Mark


@dataclass(frozen=True, slots=True)
class Result:
    mark: Mark | None
    """The marker's own mark, else the model's; None when held."""
    estimate: float | None
    """The unrounded value on the scale, for every essay with text. Labels count from 1."""
    low: Mark | None
    high: Mark | None
    """The marker's mark falls from `low` to `high` nine times in ten."""
    source: Literal["marker", "model", "held", "override", "absent", "moderated"]
    flags: tuple[Flag, ...] = ()
    review: float = 0.0
    """How much a second look is worth: read the highest first."""
    unlike: bool = field(default=False, repr=False, compare=False)
    """Its subject is a little far from the learnt essays'. That tells only across a class."""

    @property
    def held_itself(self) -> bool:
        """Held for a reason of its own, and not only along with its whole class."""
        return self.source == "held" and any(f.holds and not f.shared for f in self.flags)


def own_flags(results: Iterable[Result]) -> tuple[Flag, ...]:
    """What one essay's results on all its traits say of the essay itself, each thing once."""
    flags = {flag.message: flag for result in results for flag in result.flags if not flag.shared}
    return tuple(flags.values())
