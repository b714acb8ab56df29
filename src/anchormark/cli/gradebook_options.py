"""The options that put the marks back in a Moodle or Canvas gradebook."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.learning_options import input_paths, saved_scorer
from anchormark.cli.reading_options import rubric_from
from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    from anchormark.essays.scale import Scale
    from anchormark.feedback.class_feedback import ClassFeedback
    from anchormark.outputs.gradebook import Gradebook
    from anchormark.scoring.scorer import Scorer

_NEED_A_GRADEBOOK = (
    "gradebook_column",
    "gradebook_id",
    "gradebook_output",
    "grade_map",
    "replace_grades",
)


def add_gradebook_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filling in a gradebook")
    group.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="your Moodle grading worksheet or Canvas gradebook export. The blank grades are "
        "filled in a copy. Needs --scale",
    )
    group.add_argument(
        "--gradebook-column", metavar="COL", help="the assignment, if Canvas lists several"
    )
    group.add_argument(
        "--gradebook-id",
        metavar="COL",
        help="the gradebook's column to match the essays on (default: recognised)",
    )
    group.add_argument(
        "--gradebook-output",
        type=Path,
        metavar="FILE",
        help="where to write the copy (default: NAME-filled.csv, beside the output)",
    )
    group.add_argument(
        "--grade-map",
        metavar="MAP",
        help="each mark's grade, such as A=95,B=85,C=75 (default: its share of the maximum)",
    )
    group.add_argument(
        "--replace-grades",
        action="store_true",
        default=None,
        help="also write the grades that differ from those already in the gradebook",
    )


def gradebook_from(arguments: Namespace) -> "Gradebook | None":
    """The gradebook, checked before any long work."""
    from anchormark.essays.scale import Scale
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.gradebook import check_gradebook
    from anchormark.outputs.grades import parse_grade_map

    if arguments.gradebook is None:
        for name in _NEED_A_GRADEBOOK:
            if getattr(arguments, name) is not None:
                raise AnchormarkError(f"--{name.replace('_', '-')} needs --gradebook FILE.")
        return None
    beside = arguments.output.with_name(f"{arguments.gradebook.stem}-filled.csv")
    output = arguments.gradebook_output or beside
    if output.resolve() == arguments.output.resolve():
        raise AnchormarkError(
            f"The marks and the filled gradebook would both be {output}. Give -o another name."
        )
    check_writable(output, input_paths(arguments))
    if rubric := rubric_from(arguments):
        scale: Scale | None = rubric.final_scale
    elif arguments.model:
        scale = _scale_of(saved_scorer(arguments))
    else:
        stated = [Scale.parse(text.rpartition("=")[2]) for text in arguments.scale or ()]
        scale = _only_scale(stated or [None], len(set(arguments.mark or ())))
    grade_map = parse_grade_map(arguments.grade_map) if arguments.grade_map else None
    column, id_column = arguments.gradebook_column, arguments.gradebook_id
    return check_gradebook(arguments.gradebook, output, scale, column, grade_map, id_column)


def fill_in(gradebook: "Gradebook", feedback: "ClassFeedback", replace_grades: bool) -> None:
    from anchormark.outputs.gradebook import fill_gradebook

    assessment = feedback.assessment
    if not assessment.record.setup.rubric:
        _only_scale(
            [_scale_of(assessment.scorer), gradebook.conversion.scale], len(assessment.results)
        )
    results = assessment.totals or next(iter(assessment.results.values()))
    collection = assessment.collection
    replace = {essay.id for essay in collection.essays} if replace_grades else set()
    report = fill_gradebook(gradebook, collection, results, replace, comments=feedback.comments())
    say([str(report)])
    if report.differences and not replace_grades:
        say(["To write those too, add --replace-grades."])


def _scale_of(scorer: "Scorer") -> "Scale | None":
    return _only_scale([standard.scale for standard in scorer.standards], len(scorer.traits))


def _only_scale(scales: Sequence["Scale | None"], traits: int) -> "Scale | None":
    if traits > 1 or len(set(scales)) > 1:
        raise AnchormarkError(
            "A gradebook takes one mark per student, all on one stated scale. Use one --mark "
            "column and one --scale for every prompt, or a --rubric to add the marks up."
        )
    return scales[0]
