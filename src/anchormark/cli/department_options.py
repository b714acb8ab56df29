"""The options for several markers, and for keeping an assignment as one file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from anchormark.cli.terminal import say

if TYPE_CHECKING:
    from anchormark.assignment.assessment import Assessment

DEPARTMENT_OPTIONS = ("marker", "lead", "apply_moderation", "moderation", "save")


def add_department_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("several markers", "Name their column with --marker.")
    group.add_argument(
        "--lead", metavar="NAME", help="moderate to this marker's standard (default: their mean)"
    )
    group.add_argument(
        "--apply-moderation", action="store_true", help="give the students the moderated marks"
    )
    group.add_argument(
        "--moderation", type=Path, metavar="FILE.html", help="also write a report on the markers"
    )
    group.add_argument(
        "--save",
        type=Path,
        metavar="FILE.assignment",
        help="also keep the whole assignment as one file, to share, reopen or use next year",
    )


def check_department_outputs(arguments: Namespace, inputs: list[Path | None]) -> None:
    from anchormark.assignment.sharing import check_name
    from anchormark.files.atomic import check_writable
    from anchormark.outputs.html import check_html_name

    if arguments.moderation:
        check_html_name(arguments.moderation)
        check_writable(arguments.moderation, inputs)
    if arguments.save:
        check_name(arguments.save)
        check_writable(arguments.save)  # It may be the input, as saving loses none of its steps.


def write_department_outputs(arguments: Namespace, assessment: "Assessment") -> None:
    from anchormark.api_sharing import save_assignment
    from anchormark.outputs.html import write_text
    from anchormark.outputs.moderation_report import describe_moderation, moderation_report

    say(describe_moderation(assessment))
    if arguments.moderation:
        write_text(arguments.moderation, moderation_report(assessment))
        say([f"Wrote {arguments.moderation}."])
    if arguments.save:
        save_assignment(arguments.save, assessment)
        say([f"Wrote {arguments.save}. It holds students' work."])
