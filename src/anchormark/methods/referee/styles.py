"""Ways of marking that the marks choose between, in units of the marks' spread."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    chance: float
    overall: float
    control: float
    """These two are the expected weights of the prior's scores."""
    variances: tuple[float, ...]
    """Of those scores, the surface measurements, the n-grams, three radial kernels and noise."""


STYLES = (
    Style(0.6, 0.75, 0.0, (0.01, 0.03, 0.12, 0.03, 0.14, 0.01, 0.15)),  # Development counts most.
    Style(0.2, 0.25, 0.45, (0.02, 0.02, 0.12, 0.02, 0, 0.33, 0.22)),  # Command of language does.
    Style(0.2, 0.45, 0.0, (0.02, 0.03, 0.72, 0.02, 0, 0.4, 0.1)),  # Content does.
)
