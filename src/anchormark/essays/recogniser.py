"""Recognises the id, text and mark columns from their headers and contents."""

import re
from collections.abc import Sequence
from functools import cache
from statistics import median

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.columns import Columns, Role, UnclearColumnError
from anchormark.essays.earlier_output import output_columns
from anchormark.essays.mark_recognition import (
    MISSING_NUMBERS,
    MarkCandidates,
    are_numbers,
    is_exponent,
)
from anchormark.files.rows import Row, Table, cell_text, listed, plain, quoted

_PROSE_CHARACTERS = 60
_HEADERS_LISTED = 30


class Recogniser:
    """Gives each role a column, judging by a table's first rows. No column is given twice."""

    def __init__(self, table: Table, sample: Sequence[Row], columns: Columns) -> None:
        self.table = table
        self.sample, self.size, self.columns = sample, len(sample), columns
        self.outputs = output_columns(table, sample)
        self.notes: list[str] = []
        self.plain = [plain(re.sub(r" \(\d\)$", "", header)) for header in table.headers]
        self.values = [
            [value for row in sample if (value := row.cells[at].strip())]
            for at in range(len(table.headers))
        ]
        self._is_numeric = cache(lambda at: are_numbers(self.values[at]))
        self.free = list(range(len(table.headers)))
        self.named: dict[Role, list[int]] = {}
        criteria = [name for name in columns.criteria if table.find(name) is not None]
        given: dict[Role, Sequence[str | None]] = {
            "text": [columns.text],
            "id": [columns.id],
            "mark": list(dict.fromkeys(columns.marks or criteria)),
            "prompt": [columns.prompt],
            "override": columns.overrides,
            "marker": [columns.marker],
        }
        for role, headers in given.items():
            self.named[role] = [self._named(role, name) for name in headers if name is not None]
        self._mark_names = given["mark"]
        self._text = self.named["text"][0] if self.named["text"] else None
        ours = {at for output in self.outputs.values() for at in output.beside.values()}
        self.free = [at for at in self.free if at not in ours]

    def text(self) -> int:
        if self.named["text"]:
            return self.named["text"][0]
        worded = [at for at in self._called(names.TEXT) if not self._is_numeric(at)]
        prose = [at for at in self.free if self._holds_prose(at)]
        unnamed = [
            at
            for at in prose
            if self.plain[at] not in names.PROMPT
            and names.NOT_TEXT_WORDS.isdisjoint(self.plain[at].split())
        ]
        outright = [at for at in worded if self.plain[at] in ("text", "essay")]
        found = [at for at in worded if at in prose] or outright or unnamed or worded
        self._check_has_header(found)
        if not found:
            raise self._missing("text", "has no column of essays")
        self._text = self._only("text", found)
        return self._text

    def id(self) -> int | None:
        if self.named["id"]:
            return self.named["id"][0]
        for preferred in names.IDS_BY_PREFERENCE:
            if found := [at for at in self._called(preferred) if self.values[at]]:
                return self._only("id", found)
        distinct = [at for at in self.free if len(set(self.values[at])) == self.size]
        found = [at for at in distinct if "id" in self.plain[at].split()]
        if not found and 0 in distinct and not self._holds_prose(0):
            found = [0] if self.plain[0] not in names.KNOWN | names.MARK_WORDS else []
        return self._only("id", found) if found else None

    def prompt(self) -> int | None:
        if self.named["prompt"]:
            return self.named["prompt"][0]
        if found := self._called(frozenset({"essay set"})):
            return self._only("prompt", found)
        for at in self._called(names.PROMPT):
            if len(set(self.values[at])) > 1:
                self.notes.append(
                    f"The column {quoted(self.table.headers[at])} seems to hold several prompts, "
                    "but all essays were treated as one set. Name it as the prompt column to mark "
                    "each prompt on its own scale."
                )
        return None

    def marker(self) -> int | None:
        if self.named["marker"]:
            return self.named["marker"][0]
        for at in self._called(names.MARKER):
            if len(set(self.values[at])) > 1 and not self._is_numeric(at):
                self.notes.append(
                    f"The column {quoted(self.table.headers[at])} seems to say who gave each mark, "
                    "but all marks were taken as one marker's. Name it as the marker column to "
                    "allow for severe and generous markers."
                )
        return None

    def marks(self, needed: bool, wanted: bool = False) -> dict[str, int]:
        """Each trait's column. If only `wanted`, any column will do, and so will none."""
        free = [at for at in self.free if not self._holds_prose(at)]
        candidates = MarkCandidates(
            self.table.headers, self.plain, self.values, self.sample, free, self._text
        )
        if self.columns.no_marks:
            return {}
        if self.named["mark"]:
            marks = {
                name if name in self.outputs else self.table.headers[at]: at
                for name, at in zip(self._mark_names, self.named["mark"], strict=True)
                if name
            }
        elif len(self.outputs) > 1:
            marks = {trait: self._only("mark", [own.mark]) for trait, own in self.outputs.items()}
        else:
            found = self._marks(candidates, needed or wanted)
            if needed and not found:
                raise self._missing("mark", "has no column of marks")
            marks = {self.table.headers[at]: at for at in found}
        for at in marks.values():
            if not (self.columns.zeros or self.outputs) and candidates.has_ungraded_zeros(at):
                raise AnchormarkError(
                    f"{self.table.name}: the column {quoted(self.table.headers[at])} has zeros and "
                    "no blanks, and quizzes give 0 to an essay that nobody has marked yet. Say "
                    "whether the zeros are 'marks' or 'unmarked'.",
                    setting="zeros",
                    value="unmarked",
                )
        return marks

    def _marks(self, candidates: MarkCandidates, ask: bool) -> list[int]:
        found = candidates.find(ask)
        ours = [own.mark for own in self.outputs.values()]
        if ours:
            found = ours + [at for at in found if at not in ours and self.plain[at] in names.MARK]
        if not found:
            return []
        doubt = "" if len(found) > 1 else candidates.doubt(found[0])
        header = self.table.headers[found[0]]
        if doubt and ask:
            raise UnclearColumnError(
                f"{self.table.name}: the column {quoted(header)} {doubt}. Name the column of the "
                "essays' marks, even if it is this one.",
                "mark",
                self.table.headers,
                [header],
            )
        if not ask and (doubt or len(found) > 1):
            why = (
                f"{quoted(header)} {doubt}"
                if doubt
                else f"they could be in {self._listed(found, 'or')}"
            )
            self.notes.append(
                f"No marks were taken, as {why}. Name the mark column to keep your own marks."
            )
            return []
        return [self._only("mark", found)]

    def mark_in(self, row: Row, at: int) -> str:
        """A mark as typed, but for the ways in which R and NumPy write numbers and gaps."""
        cell = row.cells[at].strip()
        if cell in MISSING_NUMBERS and self._is_numeric(at):
            return ""
        return cell_text(float(cell)) if is_exponent(cell) else cell

    def _named(self, role: Role, header: str) -> int:
        is_trait = role == "mark" and header in self.outputs and header not in self.table.headers
        at = self.outputs[header].mark if is_trait else self.table.find(header)
        if at is None:
            raise self._missing(role, f"has no column {quoted(header)}")
        if at not in self.free:
            raise self._missing(role, f"cannot use the column {quoted(header)} for two things")
        return self._only(role, [at])

    def _called(self, headers: frozenset[str]) -> list[int]:
        return [at for at in self.free if self.plain[at] in headers]

    def _holds_prose(self, at: int) -> bool:
        values = self.values[at]
        return bool(values) and median(map(len, values)) >= _PROSE_CHARACTERS

    def _check_has_header(self, texts: list[int]) -> None:
        headers = self.table.headers
        if names.KNOWN.isdisjoint(self.plain) and any(
            len(headers[at]) >= _PROSE_CHARACTERS for at in texts
        ):
            raise UnclearColumnError(
                f"{self.table.name} seems to have no header row: it starts with "
                f"{quoted(headers[texts[0]])}. Add a first row such as id,text,mark. If that is "
                "the header, name the text column.",
                "text",
                headers,
                [headers[at] for at in texts],
            )

    def _only(self, role: Role, found: list[int]) -> int:
        if len(found) > 1:
            candidates = [self.table.headers[at] for at in found]
            raise UnclearColumnError(
                f"{self.table.name}: the {role} column could be {self._listed(found, 'or')}. "
                "Name the right one.",
                role,
                self.table.headers,
                candidates,
            )
        self.free.remove(found[0])
        return found[0]

    def _missing(self, role: Role, fault: str) -> UnclearColumnError:
        present = self._listed(range(len(self.table.headers)), "and")
        other_way = ", or give the marks in a separate table" if role == "mark" else ""
        return UnclearColumnError(
            f"{self.table.name} {fault}. Its columns are {present}. Name the {role} column"
            f"{other_way}.",
            role,
            self.table.headers,
        )

    def _listed(self, places: Sequence[int], last_word: str) -> str:
        return listed([self.table.headers[at] for at in places], last_word, _HEADERS_LISTED)
