"""Reads what a table's rows say of an essay: its marks, overrides and markers, or an absence."""

from collections.abc import Sequence
from dataclasses import replace

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay, Rating
from anchormark.essays.header_names import label
from anchormark.essays.no_mark import read_mark
from anchormark.essays.recogniser import Recogniser
from anchormark.essays.scale import read_number
from anchormark.files.rows import Row, listed, quoted

_MOST_NAMED = 100


class MarkColumns:
    def __init__(self, recogniser: Recogniser, needed: bool, wanted: bool = False) -> None:
        self._recogniser, self._table = recogniser, recogniser.table
        self.marker = recogniser.marker()
        self.marks = recogniser.marks(needed, wanted)
        """Each trait's column."""
        overrides = recogniser.named["override"]
        self.traits = tuple(self.marks) or tuple(self._table.headers[at] for at in overrides)
        if overrides and len(overrides) != len(self.traits):
            raise AnchormarkError(
                f"The marks are in {listed(self.traits)}. Name one column of overrides for each, "
                "in the same order.",
                setting="override",
            )
        self._overrides = dict(zip(self.traits, overrides, strict=False))
        self._outputs = {columns.mark: columns for columns in recogniser.outputs.values()}
        self._absent: list[str] = []
        self._corrected: list[str] = []
        self._from_a_model = 0

    def marked(self, essay: Essay, rows: Sequence[Row]) -> Essay:
        """The essay with what its rows say. It has several only if they name their markers."""
        marks = dict.fromkeys(self.traits, "")
        overrides, corrections, ratings, absent = {}, set(), [], False
        for row in rows:
            for trait in self.traits:
                typed, kind = self._cell(row, trait)
                mark, is_absent = read_mark(typed, self._recogniser.columns.labels)
                absent |= is_absent
                if mark and kind == "override":
                    overrides[trait] = mark
                elif mark:
                    if kind == "correction" and not marks[trait]:
                        corrections.add(trait)
                    marks[trait] = marks[trait] or mark
                    ratings += [] if self.marker is None else [Rating(self._who(row), trait, mark)]
                if trait in self._overrides:
                    typed = self._recogniser.mark_in(row, self._overrides[trait])
                    mark, is_absent = read_mark(typed, self._recogniser.columns.labels)
                    absent |= is_absent
                    overrides |= {trait: mark} if mark else {}
        self._refuse_second_thoughts(essay, rows, ratings)
        self._absent += [label(essay)] if absent else []
        self._corrected += [label(essay)] if corrections else []
        return replace(
            essay,
            marks=marks,
            overrides=overrides,
            corrections=frozenset(corrections),
            absent=absent,
            marker=ratings[0].marker if ratings else self._who(rows[0]) if rows else "",
            ratings=tuple(ratings),
        )

    def notes(self) -> list[str]:
        named = {
            "Absent or excused, so given no mark": self._absent,
            "Edited in Anchormark's output, so taken as your marks": self._corrected,
        }
        notes = [f"{what}: {listed(who, most=_MOST_NAMED)}." for what, who in named.items() if who]
        if self._from_a_model:
            notes.append(
                f"{self._table.name} is an earlier output. The marks that the model gave, "
                f"{self._from_a_model:,} in all, were not taken as yours."
            )
        return notes

    def _cell(self, row: Row, trait: str) -> tuple[str, str]:
        """What was typed, and whether it is a `mark`, a `correction` or an `override`."""
        if (at := self.marks.get(trait)) is None:
            return "", "mark"
        typed = self._recogniser.mark_in(row, at)
        if self._recogniser.columns.zeros == "unmarked" and (read_number(typed) or (1,))[0] == 0:
            return "", "mark"
        if at not in self._outputs:
            return typed, "mark"
        earlier = self._outputs[at].read(row)
        if earlier.source == "override":
            return typed, "override"
        if earlier.edited:
            return typed, "correction"
        if earlier.source in ("marker", ""):
            return typed, "mark"
        self._from_a_model += bool(typed)
        return "absent" if earlier.source == "absent" else "", "mark"

    def _who(self, row: Row) -> str:
        return "" if self.marker is None else " ".join(row.cells[self.marker].split())

    def _refuse_second_thoughts(
        self, essay: Essay, rows: Sequence[Row], ratings: Sequence[Rating]
    ) -> None:
        first: dict[tuple[str, str], str] = {}
        for marker, trait, mark in ratings:
            if (earlier := first.setdefault((marker, trait), mark)) != mark:
                raise AnchormarkError(
                    f"{self._table.where(rows[-1])}: {quoted(marker)} gave {quoted(essay.id)} both "
                    f"{quoted(earlier)} and {quoted(mark)}. Keep one row for each marker."
                )
