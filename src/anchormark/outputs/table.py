"""Writes marks as CSV, TSV, xlsx or JSON Lines, by the output's extension."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from anchormark.assignment.assessment import Assessment, Batch
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.earlier_output import CHECK, HELD, fingerprint, row_check
from anchormark.essays.rubric import Rubric
from anchormark.files.atomic import replacing
from anchormark.files.delimited_writing import write_delimited
from anchormark.marks.result import Result
from anchormark.outputs.replacing import EarlierOutput

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]
RESULT_COLUMNS = ("mark", "estimate", "low", "high", "source", "flags", "review")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise AnchormarkError(
            f"Cannot tell which format {path} should have. End its name in {', '.join(_WRITERS)}."
        )


def write_marks(path: Path, batches: Iterable[Batch]) -> None:
    """Write one row per essay. Each batch has its essays' results by trait."""
    check_format(path)
    remaining = iter(batches)
    first = next(remaining, (Collection("", ()), {"mark": ()}))
    traits = list(first[1])
    others = list(dict.fromkeys(name for essay in first[0].essays for name in essay.cells))
    remaining = chain(iter([first]), remaining)
    del first  # Or it would be kept, with all that was read of its essays, to the end.
    rows = (
        _row(essay, dict(zip(traits, results, strict=True)), others, collection)
        for collection, by_trait in remaining
        for essay, *results in zip(
            collection.essays, *map(by_trait.__getitem__, traits), strict=True
        )
    )
    write_table(path, _headers(traits, others), rows)


def write_assessment(path: str | PathLike[str], assessment: Assessment) -> None:
    """Write one row per essay: .csv, .tsv, .xlsx or .jsonl. An edited output is not replaced."""
    EarlierOutput(Path(path))
    write_marks(Path(path), [batch_of(assessment)])


def batch_of(assessment: Assessment, always_comments: bool = False) -> Batch:
    """With columns for a rubric's total, moderated marks and comments, if there are any."""
    collection, essays = assessment.collection, assessment.record.essays
    if (rubric := assessment.record.setup.rubric) and assessment.totals:
        totalled = map(partial(_with_total, rubric), collection.essays, assessment.totals)
        collection = replace(collection, essays=tuple(totalled))
    if moderation := assessment.moderation:
        names = (
            ["moderated"]
            if len(moderation.marks) == 1
            else [f"{t}_moderated" for t in moderation.marks]
        )
        rows = zip(collection.essays, *moderation.marks.values(), strict=True)
        moderated = (_with_cells(e, dict(zip(names, own, strict=True))) for e, *own in rows)
        collection = replace(collection, essays=tuple(moderated))
    if always_comments or any(own.comment for own in essays.values()):
        column = "comment"
        while any(column in essay.cells for essay in collection.essays):
            column = f"new_{column}"
        commented = (
            replace(essay, cells={column: essays[essay.id].comment, **essay.cells})
            for essay in collection.essays
        )
        collection = replace(collection, essays=tuple(commented))
    return collection, assessment.results


def _with_total(rubric: Rubric, essay: Essay, total: Result) -> Essay:
    figures = {"total": total.mark, "total_low": total.low, "total_high": total.high}
    grade = {"grade": rubric.grade(total.mark)} if rubric.grades else {}
    return _with_cells(essay, {**figures, **grade})


def _with_cells(essay: Essay, figures: Mapping[str, Cell]) -> Essay:
    ours = {name: "" if figure is None else str(figure) for name, figure in figures.items()}
    theirs = {f"input_{n}" if n.casefold() in ours else n: cell for n, cell in essay.cells.items()}
    return replace(essay, cells=ours | theirs)


def write_table(path: Path, headers: Sequence[str], rows: Rows) -> None:
    """Write any table, whole or not at all, with its text kept as text."""
    check_format(path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](draft, headers, rows)


def _row(
    essay: Essay, results: Mapping[str, Result], others: list[str], collection: Collection
) -> list[Cell]:
    lone = len(results) == len(collection.mark_columns) == 1
    cells = [
        essay.id,
        *(cell for result in results.values() for cell in _result_cells(result)),
        *(essay.cells.get(name, "") for name in others),
        *(
            _given(result, bool(essay.corrections) if lone else trait in essay.corrections)
            for trait, result in results.items()
        ),
    ]
    return [*cells, f"{fingerprint(essay)}-{row_check(cells)}"]


def _given(result: Result, corrected: bool) -> Cell:
    """Blank for a correction, so that it is still known as one when it is read back."""
    if result.held_itself:
        return HELD
    return None if corrected and result.source == "marker" else result.mark


def _headers(traits: list[str], others: list[str]) -> list[str]:
    prefixes = [f"{trait}_" for trait in traits] if len(traits) > 1 else [""] * len(traits)
    headers = ["id", *(prefix + column for prefix in prefixes for column in RESULT_COLUMNS)]
    last = [*(f"{prefix}given" for prefix in prefixes), CHECK]
    ours = {header.casefold() for header in (*headers, *last)}
    taken = set(others)
    for name in others:
        if name.casefold() in ours:
            while name.casefold() in ours or name in taken:
                name = f"input_{name}"
            taken.add(name)
        headers.append(name)
    return [*headers, *last]


def _result_cells(result: Result) -> list[Cell]:
    estimate = None if result.estimate is None else round(float(result.estimate), 6) + 0.0
    flags = "; ".join(flag.message for flag in result.flags)
    review = round(float(result.review), 3)
    return [result.mark, estimate, result.low, result.high, result.source, flags, review]


def _write_delimited(separator: str, path: Path, headers: Sequence[str], rows: Rows) -> None:
    write_delimited(path, chain([headers], rows), separator)


def _write_json_lines(path: Path, headers: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in rows:
            line = json.dumps(dict(zip(headers, row, strict=True)), ensure_ascii=False)
            # Some programs take these for the end of a line.
            file.write(re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n")


def _write_workbook(path: Path, headers: Sequence[str], rows: Rows) -> None:
    from xlsxwriter.exceptions import FileCreateError

    with path.open("wb") as file:
        try:
            # XlsxWriter leaves its working files, with the marks in them, if it cannot finish.
            with TemporaryDirectory(path.suffix, f"{path.stem}-", path.parent) as folder:
                return _fill_workbook(file, folder, headers, rows)
        except FileCreateError as error:
            cause = error.args[0].args
    # Raised out here, so that the unfinished zip was let go while its file was still open.
    raise OSError(*cause)


def _fill_workbook(file: BinaryIO, folder: str, headers: Sequence[str], rows: Rows) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
    with xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet("Marks")
        sheet.freeze_panes(1, 1)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for at, header in enumerate(headers):
            sheet.set_column(at, at, 50 if header.endswith("flags") else max(10, len(header) + 2))
        for number, at, cell in _filled_cells(chain([headers], rows)):
            if isinstance(cell, str):
                refused = sheet.write_string(number, at, _LONE_SURROGATE.sub("\ufffd", cell))
            else:
                refused = sheet.write_number(number, at, cell)
            if refused:
                raise AnchormarkError(
                    f"Row {number + 1}, column '{headers[at]}' does not fit in a workbook, which "
                    "holds 1,048,576 rows and 32,767 characters a cell. Write a .csv file instead."
                )


def _filled_cells(rows: Rows) -> Iterator[tuple[int, int, str | float]]:
    for number, row in enumerate(rows):
        yield from ((number, at, c) for at, c in enumerate(row) if c is not None and c != "")


_WRITERS: dict[str, Callable[[Path, Sequence[str], Rows], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
}
