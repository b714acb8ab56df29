"""Learn from the essays that have a mark and mark the blank ones, or mark all with --model.
A table with the columns id, text and mark needs no other option."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.department_options import (
    DEPARTMENT_OPTIONS,
    add_department_options,
    check_department_outputs,
    write_department_outputs,
)
from anchormark.cli.feedback_options import add_feedback_options, feedback_from, hand_back
from anchormark.cli.gradebook_options import add_gradebook_options, fill_in, gradebook_from
from anchormark.cli.learning_options import (
    add_earlier_options,
    add_learning_options,
    add_rubric_option,
    assessment_from,
    input_paths,
    saved_scorer,
)
from anchormark.cli.reading_options import add_reading_options, columns_from
from anchormark.cli.research_options import add_research_options
from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    from anchormark.assignment.assessment import Batch
    from anchormark.feedback.class_feedback import ClassFeedback
    from anchormark.outputs.replacing import EarlierOutput
    from anchormark.scoring.scorer import Scorer


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s ESSAYS -o FILE [options]"
    parser.epilog = "Example: anchormark score class.csv --scale 1:6 -o marks.csv"
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        required=True,
        help="where to write the marks: .csv, .xlsx or .jsonl",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE.html",
        help="also write a class report, with the review list and a printable page per essay",
    )
    add_learning_options(parser, or_model=True)
    add_rubric_option(parser)
    add_earlier_options(parser)
    add_feedback_options(parser)
    add_reading_options(parser)
    add_gradebook_options(parser)
    add_department_options(parser)
    add_research_options(parser, ray=True)


def run(arguments: Namespace) -> None:
    from anchormark.assignment.sharing import is_assignment_file
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.replacing import EarlierOutput
    from anchormark.outputs.table import check_format

    check_format(arguments.output)
    check_writable(arguments.output, input_paths(arguments))
    check_department_outputs(arguments, input_paths(arguments))
    earlier, gradebook = EarlierOutput(arguments.output), gradebook_from(arguments)
    whole_class = ("report", "gradebook", "keep", "rubric", "feedback", *DEPARTMENT_OPTIONS)
    asked = [f"--{name.replace('_', '-')}" for name in whole_class if getattr(arguments, name)]
    if arguments.model and not asked and not is_assignment_file(arguments.essays):
        _score_in_batches(arguments, earlier)
    elif arguments.ray:
        raise AnchormarkError(
            f"--ray needs --model and a table{''.join(f', and no {a}' for a in asked)}."
        )
    else:
        feedback = _score_class(arguments, earlier)
        if gradebook:
            fill_in(gradebook, feedback, arguments.replace_grades)


def _score_class(arguments: Namespace, earlier: "EarlierOutput") -> "ClassFeedback":
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.summary import describe_changes, describe_next_steps
    from anchormark.outputs.table import batch_of

    if arguments.report:
        from anchormark.outputs.class_report import write_class_report
        from anchormark.outputs.html import check_html_name

        check_html_name(arguments.report)
        check_writable(arguments.report, input_paths(arguments))
    assessment = assessment_from(arguments)
    feedback = feedback_from(arguments, assessment)
    _write(arguments.output, earlier, assessment.scorer, [batch_of(assessment)])
    if not arguments.model:
        say(describe_next_steps(assessment))
    if assessment.changes:
        say([*describe_changes(assessment), "To take them all, add --accept-changes."])
        if arguments.keep:
            say([f"To take one, delete its mark in {arguments.keep}, or type in a held essay's."])
    write_department_outputs(arguments, assessment)
    if arguments.report:
        write_class_report(arguments.report, feedback)
        say([f"Wrote {arguments.report}."])
    if arguments.feedback:
        hand_back(arguments.feedback, feedback)
    return feedback


def _score_in_batches(arguments: Namespace, earlier: "EarlierOutput") -> None:
    """Read, mark and write a thousand essays at a time, so that memory stays flat."""
    from anchormark.essays.reading import stream_essays
    from anchormark.progress import track
    from anchormark.review.class_review import ClassReview

    scorer, columns = saved_scorer(arguments), columns_from(arguments)
    if arguments.ray:
        from anchormark.cluster import mark_on_cluster

        if arguments.marks or arguments.output.resolve().is_relative_to(arguments.essays.resolve()):
            raise AnchormarkError("With --ray, omit --marks and write outside the shards' folder.")
        marked = mark_on_cluster(
            arguments.essays, columns, arguments.model, arguments.ray, arguments.device
        )
    else:
        batches = stream_essays(arguments.essays, columns, arguments.marks, need_marks=False)
        marked = ((essays, scorer.mark(essays)) for essays in batches)
    review = ClassReview(scorer.standards, scorer.prompt_of)
    reviewed = ((essays, review.add(essays, results)) for essays, results in marked)
    _write(arguments.output, earlier, scorer, track(reviewed, "Thousands marked", unit=""))


def _write(
    path: Path, earlier: "EarlierOutput", scorer: "Scorer", batches: Iterable["Batch"]
) -> None:
    from anchormark.outputs.summary import Tally
    from anchormark.outputs.table import write_marks

    tally = Tally(scorer)
    write_marks(path, tally.counting(earlier.comparing(batches)))
    say([*tally.lines(), f"Wrote {path}.", *earlier.lines()])
