"""Holds an essay that seems to say the opposite of the mark scheme."""

from collections.abc import Sequence

from anchormark.essays.flag import Flag
from anchormark.essays.scheme import PointFound


def contradiction_flags(found: Sequence[PointFound]) -> list[Flag]:
    """A wrong fact is told in the right one's words, so the estimate cannot be trusted."""
    opposed = [each for each in found if each.contradicted]
    if not opposed:
        return []
    points = " and ".join(f'"{each.point}"' for each in opposed)
    spans = tuple(sorted({each.span for each in opposed if each.span}))
    return [Flag("contradicts", f"It may say the opposite of {points}", holds=True, spans=spans)]
