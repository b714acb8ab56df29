"""Lays out charts as shapes in pixels. The macro `chart` draws them as inline SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from anchormark.essays.scale import Scale

_WIDTH, _HEIGHT = 640, 230
_LEFT, _TOP, _RIGHT, _FOOT = 52, 12, 16, 46
_ROW = 26
_LONGEST_LABEL = 28
_MOST_BANDS = 13
Point = tuple[float, float]


@dataclass(frozen=True)
class Chart:
    description: str
    x_title: str
    y_title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    left: int = _LEFT
    height: int = _HEIGHT
    width: int = _WIDTH
    legend: list[tuple[str, str]] = field(default_factory=list)
    """Here and in the shapes, the first string is a CSS class."""
    boxes: list[tuple[str, Point, Point, str]] = field(default_factory=list)
    """With the top left corner, the size and a tooltip."""
    lines: list[tuple[str, list[Point]]] = field(default_factory=list)
    dots: list[tuple[str, Point, str]] = field(default_factory=list)

    @property
    def right(self) -> int:
        return self.width - _RIGHT

    @property
    def foot(self) -> int:
        return self.height - _FOOT


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float, least: float) -> "_Axis":
        """From one round number to another, in about five steps of at least `least`."""
        rough = max((max(values) - min(values)) / 6, least)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        low = math.floor(min(values) / step + 1e-9) * step
        return cls(low, max(math.ceil(max(values) / step) * step, low + step), step, start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        count = round((self.high - self.low) / self.step) + 1
        values = (round(self.low + self.step * number, 6) + 0.0 for number in range(count))
        return [(self(value), f"{value:,g}") for value in values]


def bands(scale: Scale) -> tuple[int, list[str]]:
    """How many of a scale's marks share one band, so that the bands are few, and their labels."""
    size = -(-scale.levels // _MOST_BANDS)
    ends = ((scale.mark(at), scale.mark(at + size - 1)) for at in range(0, scale.levels, size))
    return size, [str(low) if low == high else f"{low}–{high}" for low, high in ends]


def mark_bars(scale: Scale, positions: Mapping[str, Sequence[float]]) -> Chart:
    """How many essays have each mark, with one bar for each series."""
    size, labels = bands(scale)
    counts = {name: [0] * len(labels) for name in positions}
    for name, series in positions.items():
        for position in series:
            counts[name][scale.nearest(position) // size] += 1
    y = _Axis.covering([0, *map(max, counts.values())], _HEIGHT - _FOOT, _TOP, least=1)
    slot = (_WIDTH - _RIGHT - _LEFT) / len(labels)
    bar = min(0.8 * slot / len(counts), 44)
    centres = [_LEFT + slot * (band + 0.5) for band in range(len(labels))]
    shown = [_short(label, int(slot / 6)) for label in labels]
    chart = Chart(
        "How many essays have each mark", "Mark", "Essays",
        list(zip(centres, shown, strict=True)), y.ticks(),
    )  # fmt: skip
    for number, (name, series) in enumerate(counts.items()):
        chart.legend.append((f"series{number}", name))
        for centre, label, count in zip(centres, labels, series, strict=True):
            corner = (centre + bar * (number - len(counts) / 2), y(count))
            tip = f"{name}: {count:,} with {label}"
            chart.boxes.append((f"series{number}", corner, (bar - 1, y(0) - y(count)), tip))
    return chart


def intervals(
    title: str, rows: Sequence[tuple[str, float, float, float, bool]], allowed: Point
) -> Chart:
    """For each row: a label, a value, its interval's ends and whether to draw it faintly."""
    labels = [_short(row[0], _LONGEST_LABEL) for row in rows]
    left, height = 20 + 7 * max(map(len, labels)), _TOP + _ROW * len(rows) + _FOOT
    ends = [*allowed, *(end for row in rows for end in row[1:4])]
    x = _Axis.covering(ends, left, _WIDTH - _RIGHT, least=0.02)
    middles = [_TOP + _ROW * (number + 0.5) for number in range(len(rows))]
    chart = Chart(
        title, title, "", x.ticks(), list(zip(middles, labels, strict=True)), left, height
    )
    chart.legend.append(("allowed", "Meets the standard"))
    size = (x(allowed[1]) - x(allowed[0]), _ROW * len(rows))
    chart.boxes.append(("allowed", (x(allowed[0]), _TOP), size, "Meets the standard"))
    for middle, (label, value, low, high, faint) in zip(middles, rows, strict=True):
        kind = "faint" if faint else "series0"
        chart.lines.append((kind, [(x(low), middle), (x(high), middle)]))
        chart.dots.append((kind, (x(value), middle), f"{label}: {value:.3f}"))
    return chart


def curve(points: Sequence[Point], standard: float) -> Chart:
    """QWK against the number of marks, on a logarithmic axis."""
    x = _Axis(math.log(points[0][0]), math.log(points[-1][0]), 1, _LEFT + 20, _WIDTH - 2 * _RIGHT)
    y = _Axis.covering([standard, *(qwk for _, qwk in points)], _HEIGHT - _FOOT, _TOP, least=0.02)
    placed = [(x(math.log(marks)), y(qwk)) for marks, qwk in points]
    ticks = [(at, f"{marks:,}") for (at, _), (marks, _) in zip(placed, points, strict=True)]
    chart = Chart(
        "QWK against the number of marked essays", "Marked essays", "QWK", ticks, y.ticks()
    )
    chart.legend.extend([("series0", "Measured"), ("series1", "The standard")])
    chart.lines.append(("series1 dashed", [(_LEFT, y(standard)), (chart.right, y(standard))]))
    chart.lines.append(("series0", placed))
    for point, (marks, qwk) in zip(placed, points, strict=True):
        chart.dots.append(("series0", point, f"{marks:,} marks: QWK {qwk:.2f}"))
    return chart


def _short(label: str, most: int) -> str:
    return label if len(label) <= most else f"{label[: most - 1]}…"
