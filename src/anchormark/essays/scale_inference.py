"""Works out a scale from the marks given, where none is stated."""

import math
from collections import Counter
from collections.abc import Sequence

from anchormark.essays.scale import MOST_LEVELS, Scale, read_number

_STEPS = (1, 0.5, 0.25, 0.1, 0.05, 0.01)
_CEFR = ("A1", "A2", "B1", "B2", "C1", "C2")
_LETTERS = ("F", "E", "D", "C", "B", "A")


def _ladders(seen: set[str]) -> list[tuple[str, ...]]:
    # Some schools go from D straight to F, so E is a grade only where it has been given.
    letters = [grade for grade in _LETTERS if grade != "E" or any(s[0] == "E" for s in seen)]
    signed = [grade + sign for grade in letters for sign in ("-", "", "+")]
    return [
        _CEFR,
        tuple(level + sign for level in _CEFR for sign in ("", "+")),
        (*letters, "A*"),
        tuple(grade for grade in signed if grade not in ("F-", "F+")),
    ]


def infer_scale(marks: Sequence[str]) -> Scale | None:
    """The scale that most of the marks fit, so that a stray one is then reported as off it."""
    numbers = [number for mark in marks if (number := read_number(mark))]
    if len(numbers) * 2 >= len(marks):
        return _numeric(numbers)
    written = [mark.upper() for mark in marks]
    ladder = max(_ladders(set(written)), key=lambda rungs: sum(map(rungs.__contains__, written)))
    places = [ladder.index(mark) for mark in written if mark in ladder]
    if len(places) * 2 <= len(marks):
        return None
    return Scale.of_labels(ladder[min(places) : max(places) + 1], inferred=True)


def _numeric(numbers: Sequence[tuple[float, float | None]]) -> Scale | None:
    values = _without_strays(sorted(value for value, _ in numbers))
    whole = (s for s in _STEPS if all(abs(v / s - round(v / s)) < 1e-6 for v in values))
    step = next(whole, None)
    if step is None or (values[-1] - values[0]) / step >= MOST_LEVELS:
        return None
    if step == 1 and len(set(values)) >= 4:
        # Marks of 40, 80, 120 and 160 go in 40s, but anchors at 2, 4 and 6 leave room for a 3.
        stride = math.gcd(*(round(value) for value in values))
        step = stride if stride >= 5 else 1
    totals = Counter(out_of for _, out_of in numbers if out_of)
    if totals and (total := totals.most_common(1)[0][0]) / step < MOST_LEVELS:
        return Scale(0, total, step)
    return Scale(values[0], values[-1], step, inferred=True)


def _without_strays(values: list[float]) -> list[float]:
    """Drop a few marks that lie far from all the rest, such as 35 or -99 among marks up to 5."""
    spare = max(len(values) // 8, 1) if len(values) >= 5 else 0
    core = values[spare : len(values) - spare]
    low, high = core[0], core[-1]
    for value in values[len(values) - spare :]:
        if value - high <= max(2 * (high - low), 0.75 * abs(high), 4):
            high = value
    for value in reversed(values[:spare]):
        if value >= 0 or low - value <= max(2 * (high - low), 4):
            low = value
    return [value for value in values if low <= value <= high]
