"""Say which essays to mark next, so that the model learns the most from your time. It works with
no marks at all. The model's guesses are not shown, so that they cannot sway you."""

from argparse import ArgumentParser, Namespace

from anchormark.cli.learning_options import (
    add_earlier_options,
    add_learning_options,
    add_rubric_option,
    assessment_from,
)
from anchormark.cli.reading_options import add_reading_options
from anchormark.cli.research_options import add_research_options
from anchormark.cli.terminal import say
from anchormark.errors import AnchormarkError


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s ESSAYS [options]"
    parser.epilog = "Example: anchormark suggest class.csv -n 10"
    parser.add_argument(
        "-n", type=int, default=10, help="how many to suggest on each prompt (default: 10)"
    )
    add_reading_options(parser)
    add_learning_options(parser)
    add_rubric_option(parser)
    add_earlier_options(parser)
    add_research_options(parser)


def run(arguments: Namespace) -> None:
    from anchormark.assignment.worklist import MOST_SUGGESTED, next_step, to_mark
    from anchormark.scoring.obstacles import TooFewMarksError

    if not 1 <= arguments.n <= MOST_SUGGESTED:
        raise AnchormarkError(f"-n is {arguments.n}. Give a number from 1 to {MOST_SUGGESTED:,}.")
    assessment = assessment_from(arguments, so_far=True)
    collection, scorer = assessment.collection, assessment.scorer
    # An LMS's id means nothing to a reader, so the file goes with it.
    files = {essay.id: essay.cells.get("file") for essay in collection.essays if essay.lms}
    unusual = (each for each in assessment.obstacles if not isinstance(each, TooFewMarksError))
    if obstacle := next(unusual, None):
        raise obstacle
    lines = [*collection.notes]
    for prompt, essays in collection.by_prompt().items():
        ids = to_mark(assessment, assessment.record, arguments.n, prompt)
        standards = [standard for standard in scorer.standards if standard.prompt == prompt]
        lines += ["", f"Prompt {prompt}:"] if prompt else [""]
        lines += [
            f"Agreement with your marks{f' for {own.trait}' * (len(standards) > 1)} so far: QWK "
            f"{own.agreement.qwk:.2f} ({own.agreement.low:.2f} to {own.agreement.high:.2f})."
            for own in standards
            if own.agreement and not assessment.is_unlike(prompt)
        ]
        if ids or assessment.is_unlike(prompt):
            lines.append(next_step(assessment, len(essays), prompt))
        if not ids:
            lines.append("Nothing is left to suggest: every essay is marked or held.")
            continue
        fewer = f" (only {len(ids):,} left)" if len(ids) < arguments.n else ""
        lines.append(f"Mark these next, in this order{fewer}:")
        lines += [f"  {id}  {files.get(id) or ''}".rstrip() for id in ids]
    say(lines)
