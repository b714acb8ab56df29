"""Ways of marking that the marks choose between, in units of the marks' spread."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Style:
    chance: float
    overall: float
    control: float
    accuracy: float
    """These three are the expected weights of the prior's scores."""
    variances: tuple[float, ...]
    """Of those scores, the surface measurements, the n-grams, three radial kernels and noise."""
    coverage: float = 0
    """The expected weight of the mark scheme's points."""


DEVELOPMENT = Style(0.6, 0.78, 0, 0, (0.01, 0.03, 0.12, 0.03, 0.14, 0.01, 0.16))
LANGUAGE = Style(0.15, 0.12, 0, 0.6, (0.02, 0.02, 0.1, 0.01, 0, 0.15, 0.2))
CONTENT = Style(0.25, 0.42, 0.13, 0, (0.02, 0.03, 0.72, 0.02, 0, 0.4, 0.1))
STYLES = (DEVELOPMENT, LANGUAGE, CONTENT)
"""Named for what counts most."""
_POINTS = Style(0.12, 0.1, 0, 0, (0.03, 0.02, 0.15, 0.01, 0, 0.1, 0.2), coverage=0.7)
_POINTS_AND_MORE = Style(0.2, 0.4, 0, 0, (0.03, 0.02, 0.2, 0.02, 0, 0.15, 0.18), coverage=0.4)
_TELLING_SPREAD, _TELLING_LIKENESS, _LEAST_TRUST_IF_UNLIKE = 0.25, 0.3, 0.1


def with_scheme(spread: float, likeness: float) -> list[Style]:
    """Given the spread of the points made, and their correlation with the prior's overall score.

    A scheme that no essay meets tells nothing, and one that the fuller essays meet no better
    needs more marks to bear it out.
    """
    trust = min(max(spread / _TELLING_SPREAD, 1e-3), 1) ** 4
    trust *= min(max(likeness / _TELLING_LIKENESS, _LEAST_TRUST_IF_UNLIKE), 1)
    own = [replace(style, chance=style.chance * trust) for style in (_POINTS, _POINTS_AND_MORE)]
    rest = 1 - sum(style.chance for style in own)
    return [*(replace(style, chance=style.chance * rest) for style in STYLES), *own]
