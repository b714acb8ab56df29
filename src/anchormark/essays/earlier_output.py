"""Anchormark's own output, read back: which marks are the model's, and which a person edited."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.essays.header_names import KNOWN
from anchormark.essays.scale import read_number, tidy_mark
from anchormark.files.rows import Row, Table, cell_text
from anchormark.files.tables import read_table

_BESIDE_THE_MARK = ("estimate", "low", "high", "source", "flags", "review", "moderated", "given")
_MILLIONTHS = 10**6
CHECK = "check"
"""An output's last column: the essay's `fingerprint`, a hyphen, and the `row_check`."""
HELD = "held"
"""In the column `given`, where the essay itself was held, and not just its whole class."""
_WHAT_SAVING_CHANGES = re.compile(r"[^\w.+*-]+")


def fingerprint(essay: Essay) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return f"t{zlib.crc32(''.join(essay.text.split()).encode(errors='replace')):08x}"


def row_check(cells: Iterable[object]) -> str:
    """It stays the same when a spreadsheet saves the row, and changes when a person edits it."""
    texts = (str(cell).strip("' ") for cell in cells if cell is not None)
    plain = (text if (n := read_number(text)) is None else repr(n[0] + 0.0) for text in texts)
    kept = filter(None, (_WHAT_SAVING_CHANGES.sub("", text) for text in plain))
    return f"{zlib.crc32(' '.join(kept).encode(errors='replace')):08x}"


@dataclass(frozen=True)
class EarlierMark:
    now: str
    written: str
    """As Anchormark wrote it. Blank if it wrote none."""
    source: str
    estimate: float | None = None
    range: tuple[str, str] = ("", "")
    fingerprint: str = ""
    """Of the essay's text, if the output has it."""
    held_itself: bool = False

    @property
    def edited(self) -> bool:
        numbers = read_number(self.now), read_number(self.written)
        if numbers[0] and numbers[1]:
            return not math.isclose(numbers[0][0], numbers[1][0])
        return self.now.casefold() != self.written.casefold()


class OutputColumns:
    """One trait's columns in an output, which may since have been joined to another table."""

    def __init__(self, mark: int, beside: dict[str, int], sample: Sequence[Row]) -> None:
        self.mark, self.beside = mark, beside
        if "given" not in beside and "estimate" in beside:
            rows = [row for row in sample if self._estimate(row) is not None]
            self._nearest = self._nearest_number(rows) or self._nearest_label(rows)

    def read(self, row: Row) -> EarlierMark:
        ends = self._cell(row, "low"), self._cell(row, "high")
        text = self._cell(row, CHECK).partition("-")[0]
        return replace(self._marks(row), estimate=self._estimate(row), range=ends, fingerprint=text)

    def _marks(self, row: Row) -> EarlierMark:
        now, source = tidy_mark(row.cells[self.mark]), self._cell(row, "source").casefold()
        if source == self._cell(row, "given") == HELD:
            return EarlierMark(now, "", source, held_itself=True)
        if "given" in self.beside:
            return EarlierMark(now, self._cell(row, "given"), source)
        if source == "model" and (estimate := self._estimate(row)) is not None:
            return EarlierMark(now, self._nearest(row, estimate), source)
        return EarlierMark(
            now, now if source in ("model", "marker", "override", "") else "", source
        )

    def _cell(self, row: Row, column: str) -> str:
        return tidy_mark(row.cells[self.beside[column]]) if column in self.beside else ""

    def _estimate(self, row: Row) -> float | None:
        return _number(self._cell(row, "estimate"))

    def _range(self, row: Row) -> list[float]:
        ends = (_number(self._cell(row, end)) for end in ("low", "high"))
        return sorted(end for end in ends if end is not None)

    def _nearest_number(self, rows: list[Row]) -> Callable[[Row, float], str] | None:
        """Without `given`, the scale's step is the one that explains the most marks."""
        marks = [mark for row in rows if (mark := _number(row.cells[self.mark])) is not None]
        ends = [end for row in rows for end in self._range(row)]
        estimates = sorted(self._estimate(row) or 0 for row in rows)
        seen = ends + marks
        # Labels count from 1, even those that are numbers.
        if not seen or not min(seen) - 1 <= estimates[len(estimates) // 2] <= max(seen) + 1:
            return None

        def on_step(step: float) -> Callable[[Row, float], str]:
            def nearest(row: Row, estimate: float) -> str:
                low, *_, high = self._range(row) * 2 or (min(seen), max(seen))
                now = _number(row.cells[self.mark])
                if now is not None and math.isclose(abs(now - estimate), step / 2, abs_tol=1e-4):
                    estimate = now  # The estimate is rounded, so a tie could have gone either way.
                mark = low + step * round((estimate - low) / step)
                return cell_text(round(min(max(mark, low), high), 6))

            return nearest

        def edits(nearest: Callable[[Row, float], str]) -> int:
            return sum(
                _number(row.cells[self.mark]) != _number(nearest(row, self._estimate(row) or 0))
                for row in rows
                if self._cell(row, "source") == "model"
            )

        return min(map(on_step, (_step(ends), 1, _step(seen))), key=edits)

    def _nearest_label(self, rows: list[Row]) -> Callable[[Row, float], str]:
        """Each place on the scale gets the label that its estimates most often have."""
        votes = Counter[tuple[int, str]]()
        for row in rows:
            if label := tidy_mark(row.cells[self.mark]):
                place = max(1, math.floor((self._estimate(row) or 0) + 0.5))
                # A marker's mark only tends to be the nearest, so it only breaks ties.
                votes[place, label] += len(rows) if self._cell(row, "source") == "model" else 1
        labels: dict[int, str] = {}
        for (place, label), _ in votes.most_common():
            if place not in labels and label not in labels.values():
                labels[place] = label

        def nearest(row: Row, estimate: float) -> str:
            place = max(1, math.floor(estimate + 0.5))
            return labels.get(place, self._cell(row, "high") if place > max(labels or [0]) else "")

        return nearest


def output_columns(table: Table, sample: Sequence[Row]) -> dict[str, OutputColumns]:
    """By trait, and empty if the table is no output. A lone trait is called `mark`."""
    places = {header.casefold(): at for at, header in enumerate(table.headers)}
    found = {}
    for header, at in places.items():
        prefix = header.removesuffix("source")
        if prefix == header or prefix.startswith("input_"):
            continue
        beside = {
            name: places[prefix + name] for name in _BESIDE_THE_MARK if prefix + name in places
        }
        beside |= {CHECK: places[CHECK]} if CHECK in places else {}
        # A join renames a column that both tables have, as in `mark_x`.
        marks = [place for name, place in places.items() if name.startswith(f"{prefix}mark")]
        mark = next((place for place in marks if place + 1 == beside.get("estimate")), None)
        mark = places.get(f"{prefix}mark") if mark is None else mark
        is_ours = any(row.cells[at].strip() in ("model", "marker", "held") for row in sample)
        if mark is not None and (is_ours or "estimate" in beside):
            trait = table.headers[at][: -len("source")].removesuffix("_") or "mark"
            found[trait] = OutputColumns(mark, beside, sample)
    return found


def read_earlier_output(source: Path | object) -> dict[str, dict[str, EarlierMark]]:
    """The marks of an output, in a file or a data frame, by id and then by trait."""
    table = read_table(source, KNOWN)
    rows = list(table.rows)
    traits, id_ = output_columns(table, rows), table.find("id")
    if not traits or id_ is None:
        raise AnchormarkError(
            f"{table.name} is not an output of Anchormark: it lacks the columns id, mark and "
            "source. Give the file of marks that an earlier run wrote."
        )
    marks: dict[str, dict[str, EarlierMark]] = {}
    for row in rows:
        own = {trait: columns.read(row) for trait, columns in traits.items()}
        if (name := row.cells[id_].strip()) and marks.setdefault(name, own) != own:
            raise AnchormarkError(
                f"{table.where(row)}: '{name}' has other marks in an earlier row. Keep one row."
            )
    return marks


def _number(cell: str) -> float | None:
    number = read_number(tidy_mark(cell))
    return number[0] if number else None


def _step(marks: Sequence[float]) -> float:
    return math.gcd(*(round((mark - marks[0]) * _MILLIONTHS) for mark in marks)) / _MILLIONTHS or 1
