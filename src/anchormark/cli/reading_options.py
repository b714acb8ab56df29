"""The options that say where the essays and their marks are, shared by every command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anchormark.essays.collection import Collection
    from anchormark.essays.reading import Columns
    from anchormark.essays.rubric import Rubric


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "essays",
        type=Path,
        metavar="ESSAYS",
        help="a table, a folder or zip of documents, or a saved assignment",
    )
    group = parser.add_argument_group(
        "reading the essays", "Columns are recognised by themselves; name one if that fails."
    )
    group.add_argument("--id", metavar="COL", help="the column that identifies each essay")
    group.add_argument("--text", metavar="COL", help="the column that holds the essays")
    group.add_argument(
        "--mark",
        metavar="COL",
        action="append",
        help="the column that holds your marks; repeat it for several traits",
    )
    group.add_argument(
        "--prompt",
        metavar="COL",
        help="the column that says which prompt an essay answers; each gets its own scale",
    )
    group.add_argument(
        "--override",
        metavar="COL",
        action="append",
        help="a column of final marks that teach the model nothing, such as penalties; one for "
        "each mark column",
    )
    group.add_argument("--marker", metavar="COL", help="the column that says who gave each mark")
    group.add_argument(
        "--marks",
        metavar="FILE",
        type=Path,
        help="a separate table of marks, joined to the essays by id, file name or student name",
    )
    group.add_argument(
        "--zeros",
        choices=("marks", "unmarked"),
        help="what a mark of 0 means, where a quiz gives it to essays that nobody has marked",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read, in a workbook")


def columns_from(arguments: Namespace) -> "Columns":
    from anchormark.essays.reading import Columns

    rubric = rubric_from(arguments)
    criteria = rubric.scales if rubric else {}
    scales = [*(getattr(arguments, "scale", None) or ()), *map(str, criteria.values())]
    return Columns(
        arguments.id,
        arguments.text,
        tuple(arguments.mark or ()),
        arguments.prompt,
        arguments.sheet,
        tuple(arguments.override or ()),
        arguments.marker,
        tuple(label.strip() for scale in scales for label in scale.rpartition("=")[2].split(",")),
        criteria=tuple(criteria),
        zeros=arguments.zeros,
    )


def rubric_from(arguments: Namespace) -> "Rubric | None":
    from anchormark.essays.rubric_reading import read_rubric

    return read_rubric(arguments.rubric) if getattr(arguments, "rubric", None) else None


def read_from(arguments: Namespace, path: Path, need_marks: bool = True) -> "Collection":
    from anchormark.essays.reading import read_essays

    return read_essays(path, columns_from(arguments), arguments.marks, need_marks)
