"""Puts what a person decided in the place of the model's mark."""

from dataclasses import replace

from anchormark.essays.collection import Essay
from anchormark.essays.flag import Flag
from anchormark.essays.scale import Mark, Scale, as_mark, plain, tidy_mark
from anchormark.marks.result import Result
from anchormark.scoring.evidence import position_of

_UNLEARNT = Flag("unlearnt", "Too few essays are marked for this", holds=True, shared=True)
UNLEARNT = Result(None, None, None, None, "held", (_UNLEARNT,))


def is_decided(essay: Essay, column: str) -> bool:
    return essay.absent or any(tidy_mark(own.get(column)) for own in (essay.marks, essay.overrides))


def with_own_mark(result: Result, essay: Essay, column: str, scale: Scale | None) -> Result:
    if not is_decided(essay, column):
        return result
    own = (flag for flag in result.flags if not flag.shared and flag.code != "beyond-marks")
    flags = tuple(replace(flag, holds=False) for flag in own)
    result = replace(result, flags=flags, review=0.0)
    if tidy_mark(essay.overrides.get(column)):
        mark = _as_on_scale(replace(essay, marks=essay.overrides), column, scale)
        return replace(result, mark=mark, source="override")
    if tidy_mark(essay.marks.get(column)):
        return replace(result, mark=_as_on_scale(essay, column, scale), source="marker")
    flags = tuple(flag for flag in flags if flag.code != "empty")
    return Result(None, result.estimate, None, None, "absent", flags)


def _as_on_scale(essay: Essay, column: str, scale: Scale | None) -> Mark:
    typed = tidy_mark(essay.marks[column])
    # A marker may go between steps, or past ends that were only inferred from other marks.
    if scale is None or (scale.inferred and scale.position(typed, between_steps=True) is None):
        return as_mark(typed)
    position = position_of(essay, column, scale, between_steps=True)
    return scale.mark(position) if scale.labels else plain(scale.value(position))
