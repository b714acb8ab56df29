"""Ways of marking that the marks choose between, in units of the marks' spread."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    chance: float
    overall: float
    control: float
    accuracy: float
    """These three are the expected weights of the prior's scores."""
    variances: tuple[float, ...]
    """Of those scores, the surface measurements, the n-grams, three radial kernels and noise."""


DEVELOPMENT = Style(0.6, 0.78, 0, 0, (0.01, 0.03, 0.12, 0.03, 0.14, 0.01, 0.16))
LANGUAGE = Style(0.15, 0.12, 0, 0.6, (0.02, 0.02, 0.1, 0.01, 0, 0.15, 0.2))
CONTENT = Style(0.25, 0.42, 0.13, 0, (0.02, 0.03, 0.72, 0.02, 0, 0.4, 0.1))
STYLES = (DEVELOPMENT, LANGUAGE, CONTENT)
"""Named for what counts most."""
