"""Something that a person should know about an essay."""

from dataclasses import dataclass, field

from anchormark.essays.text import Span


@dataclass(frozen=True, slots=True)
class Flag:
    code: str
    """A stable name for programs, such as `empty`."""
    message: str
    holds: bool = False
    """Whether the model's mark is withheld until a person has looked."""
    shared: bool = False
    """True if it is about the model, so that every essay on the prompt has it."""
    other: str = field(default="", kw_only=True)
    """The id of another essay that it concerns, such as a near-copy's twin."""
    spans: tuple[Span, ...] = ()
    """The words that it is about, as offsets into the essay as it was handed in."""
