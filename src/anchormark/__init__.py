"""Mark a few essays; Anchormark marks the rest, shows why, and says which need a person."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anchormark.api import assess as assess
    from anchormark.api import fit as fit
    from anchormark.api_evaluation import evaluate as evaluate
    from anchormark.api_feedback import feedback_for as feedback_for
    from anchormark.api_feedback import write_feedback as write_feedback
    from anchormark.api_sharing import open_assignment as open_assignment
    from anchormark.api_sharing import save_assignment as save_assignment
    from anchormark.assignment.assessment import Assessment as Assessment
    from anchormark.errors import AnchormarkError as AnchormarkError
    from anchormark.essays.reading import Columns as Columns
    from anchormark.essays.reading import read_essays as read_essays
    from anchormark.essays.scale import Scale as Scale
    from anchormark.estimator import EssayScorer as EssayScorer
    from anchormark.marks.result import Result as Result
    from anchormark.outputs.table import write_assessment as write_assessment
    from anchormark.scoring.loading import load as load
    from anchormark.scoring.scorer import Scorer as Scorer

__version__ = "0.1.0"

# These libraries report to their makers unless told not to, and look only once, as they load.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="0"
)

# Each name is imported on first use, so that `import anchormark` and `--help` are instant.
_HOMES = {
    "AnchormarkError": "errors",
    "Assessment": "assignment.assessment",
    "Columns": "essays.reading",
    "EssayScorer": "estimator",
    "Result": "marks.result",
    "Scale": "essays.scale",
    "Scorer": "scoring.scorer",
    "assess": "api",
    "evaluate": "api_evaluation",
    "feedback_for": "api_feedback",
    "fit": "api",
    "load": "scoring.loading",
    "open_assignment": "api_sharing",
    "read_essays": "essays.reading",
    "save_assignment": "api_sharing",
    "write_assessment": "outputs.table",
    "write_feedback": "api_feedback",
}
__all__ = [name for name in _HOMES if name != "EssayScorer" or find_spec("sklearn")]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'anchormark' has no attribute '{name}'")
    if name == "EssayScorer":
        import_module("anchormark.extras").require("sklearn", name, "sklearn")
    return getattr(import_module(f"anchormark.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
