"""An evaluation as Python gives it: short to show, and easy to take into a notebook."""

import math
from os import PathLike
from pathlib import Path
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.evaluation.assessment import Evaluation
from anchormark.evaluation.figures import Figure, Interval, Undefined, rounded
from anchormark.outputs.evaluation_report import write_evaluation
from anchormark.outputs.evaluation_text import number, summary_lines


class EvaluationResult(Evaluation):
    def __repr__(self) -> str:
        verdicts = self.verdicts
        systems = (
            f"{name} QWK {number(qwk)} ({verdicts.get(name, 'baseline')})"
            for name, qwk in self.mean_qwk.items()
        )
        return f"<Evaluation of {self.name}: {'; '.join(systems)}>"

    def __str__(self) -> str:
        return "\n".join(summary_lines(self)).strip()

    def figures(self) -> Any:
        """A pandas data frame with a row for each prompt, trait and system. Undefined is NaN."""
        return _frame(
            {
                "prompt": section.prompt,
                "trait": section.trait,
                "system": system.name,
                "essays": section.essays,
                "qwk": _number(system.rounded.qwk),
                "qwk_low": ends.low,
                "qwk_high": ends.high,
                "exact": system.rounded.exact,
                "adjacent": system.rounded.adjacent,
                "correlation": _number(system.unrounded.correlation),
                "smd": _number(system.unrounded.smd),
                "qwk_degradation": _number(system.qwk_degradation),
                "correlation_degradation": _number(system.correlation_degradation),
                "prmse": _number(system.prmse),
                "verdict": system.verdict,
            }
            for section in self.sections
            for system in section.systems
            for ends in [_ends(system.qwk_interval)]
        )

    def predictions(self) -> Any:
        """A pandas data frame with a row for each essay, trait and system.

        `mark` is the person's, `estimate` the system's unrounded score, and `score` its mark.
        """
        return _frame(
            {
                "id": id,
                "prompt": section.prompt,
                "trait": section.trait,
                "system": system.name,
                "mark": scale.mark(mark) if scale.labels else scale.value(mark),
                "estimate": scale.value(estimate),
                "score": scale.mark(score),
            }
            for section in self.sections
            for scale in [section.scale]
            for system in section.systems
            for id, mark, estimate, score in zip(
                section.ids,
                section.marks,
                system.estimates,
                rounded(system.estimates, scale),
                strict=True,
            )
        )

    def write(self, path: str | PathLike[str]) -> None:
        """A .html report with its figures in a .json beside it, or only a .json."""
        write_evaluation(self, Path(path))


def _number(figure: Figure) -> float:
    return math.nan if isinstance(figure, Undefined) else figure


def _ends(interval: Interval | Undefined) -> Interval:
    return Interval(math.nan, math.nan) if isinstance(interval, Undefined) else interval


def _frame(rows: Any) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise AnchormarkError("Data frames need pandas: pip install pandas") from error
    return pandas.DataFrame(rows)
