"""The options that write the students' pages."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.terminal import say

if TYPE_CHECKING:
    from anchormark.assignment.assessment import Assessment
    from anchormark.feedback.class_feedback import ClassFeedback


def add_feedback_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("feedback for the students")
    group.add_argument(
        "--feedback",
        type=Path,
        metavar="DIR",
        help="write a page for each student here, and beside it one file to print",
    )
    group.add_argument(
        "--comments",
        metavar="COL",
        help="the column of your comments to the students (default with --feedback: one called "
        "feedback or comments)",
    )
    group.add_argument(
        "--seen",
        action="append",
        metavar="ID",
        help="you have read this essay and its welfare flag, so it may have its page",
    )
    group.add_argument("--no-underlines", action="store_true", help="underline no words to check")
    group.add_argument(
        "--feedback-language",
        metavar="CODE",
        help="of the pages' fixed words: en, cs, de, it or pt (default: the essays' own)",
    )


def feedback_from(arguments: Namespace, assessment: "Assessment") -> "ClassFeedback":
    """Checked before anything is written."""
    from anchormark.api_feedback import feedback_for, usual_comments
    from anchormark.outputs.student_pages import check_folder

    column = arguments.comments
    if arguments.feedback:
        check_folder(arguments.feedback, assessment.record.essays)
        if not column and (column := usual_comments(assessment.collection)):
            say([f"The students' pages show the column '{column}' as your comments to them."])
    return feedback_for(
        assessment,
        comments=column,
        seen=arguments.seen or (),
        underlines=not arguments.no_underlines,
        feedback_language=arguments.feedback_language,
    )


def hand_back(folder: Path, feedback: "ClassFeedback") -> None:
    from anchormark.feedback.class_feedback import UNSEEN
    from anchormark.outputs.student_pages import write_pages

    written = write_pages(folder, feedback)
    say(str(written).splitlines())
    if UNSEEN in written.withheld:
        say(["When you have read one of those with a welfare flag, add --seen and its id."])
