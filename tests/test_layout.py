import ast
import re
from pathlib import Path

import anchormark

PACKAGE = Path(anchormark.__file__).parent
STAGES = [
    *("files", "storage", "essays", "representations", "screening", "methods", "marks", "review"),
    *("scoring", "assignment", "feedback", "evaluation", "outputs"),
]
SHELLS = ["api", "estimator", "cluster", "web", "service", "cli"]


def test_each_stage_imports_only_earlier_ones():
    backwards = [
        (str(path.relative_to(PACKAGE)), node.module)
        for number, stage in enumerate(STAGES)
        for path in (PACKAGE / stage).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        for later in STAGES[number + 1 :] + SHELLS
        if f"{node.module}.".startswith(f"anchormark.{later}.")
    ]
    assert backwards == []


def test_no_stage_names_an_option_of_the_command_line():
    named = [
        (str(path.relative_to(PACKAGE)), node.value)
        for stage in STAGES
        for path in (PACKAGE / stage).rglob("*.py")
        for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(statement, ast.Call | ast.Assign | ast.Return | ast.Yield)
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and re.search(r"(^| )--[a-z]{2}", str(node.value))
    ]
    assert named == []
