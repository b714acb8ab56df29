"""Say why an essay has its mark: the marked essays just above and below it, and what moved the
model's estimate."""

from argparse import ArgumentParser, Namespace
from difflib import get_close_matches
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from anchormark.essays.collection import Collection, Essay


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s ESSAYS ID [options]"
    parser.epilog = "Example: anchormark explain class.csv 007. Give the options you gave `score`."
    add_reading_options(parser)
    parser.add_argument("essay", metavar="ID", help="the essay's id, file name or student's name")
    add_learning_options(parser, or_model=True)
    add_rubric_option(parser)
    add_earlier_options(parser)
    add_research_options(parser)


def run(arguments: Namespace) -> None:
    from anchormark.assignment.history import history
    from anchormark.assignment.sharing import is_assignment_file
    from anchormark.feedback.class_feedback import ClassFeedback
    from anchormark.outputs.explanation_text import (
        REASONS_LIMITS,
        explanation_lines,
        total_line,
        why,
    )

    assessment = assessment_from(arguments)
    essay = _find(assessment.collection, arguments.essay)
    explained = assessment.explain(essay.id)
    label, lines = ClassFeedback(assessment).label, []
    if (rubric := assessment.record.setup.rubric) and (total := assessment.total_of(essay.id)):
        lines += [total_line(rubric, total), ""]
    for trait, explanation in explained.items():
        lines += [f"Essay {label(essay.id)}" + f", {trait}" * (len(explained) > 1)]
        lines += [*explanation_lines(explanation, label), ""]
    if is_assignment_file(arguments.essays):
        lines += ["History:", *(f"  {event}" for event in history(assessment.record, essay.id)), ""]
    has_reasons = any(map(why, explained.values()))
    say([*lines, REASONS_LIMITS] if has_reasons else lines[:-1])


def _find(collection: "Collection", name: str) -> "Essay":
    from anchormark.essays.header_names import person_in

    essays, folded = collection.essays, name.strip().casefold()
    found = [essay for essay in essays if essay.id == name] or [
        essay
        for essay in essays
        if folded in map(str.casefold, (essay.id, person_in(essay.cells), *essay.aliases))
    ]
    if len(found) == 1:
        return found[0]
    ids = [essay.id for essay in found or essays]
    examples = ", ".join(f"'{id}'" for id in get_close_matches(name, ids, cutoff=0.5) or ids[:3])
    raise AnchormarkError(
        f"{collection.name} has {'several essays' if found else 'no essay'} called '{name}'. Give "
        f"one essay's id, such as {examples}."
    )
