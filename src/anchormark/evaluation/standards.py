"""The operational standards of Williamson, Xi and Breyer (2012)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from anchormark.evaluation.fairness import SMALL_GROUP, Fairness, Group
from anchormark.evaluation.figures import Figure, Figures, Interval, Undefined
from anchormark.marks.agreement import LEAST_AGREEMENT

MOST_DEGRADATION = 0.1
MOST_SMD = 0.15
MOST_GROUP_DIFFERENCE = 0.1
TINY_GROUP = 10
_SLACK = 1e-9
Verdict = Literal["pass", "fail", "not judged"]


@dataclass(frozen=True)
class Check:
    name: str
    needs: str
    value: Figure
    verdict: Verdict
    note: str = ""


def checks(
    rounded: Figures,
    unrounded: Figures,
    degradation: tuple[Figure, Figure],
    fairness: Sequence[Fairness],
) -> Iterator[Check]:
    """`degradation` is that of QWK, then that of the correlation."""
    for name, value, least in (
        ("QWK", rounded.qwk, LEAST_AGREEMENT),
        ("Correlation", unrounded.correlation, LEAST_AGREEMENT),
        ("QWK degradation", degradation[0], -MOST_DEGRADATION),
        ("Correlation degradation", degradation[1], -MOST_DEGRADATION),
    ):
        yield _check(name, f"at least {least:.2f}", value, least, float("inf"))
    yield _check("SMD", f"within ±{MOST_SMD:.2f}", unrounded.smd, -MOST_SMD, MOST_SMD)
    yield from (_on_groups(f"Difference by {each.column}", each.groups) for each in fairness)
    if not fairness:
        yield _on_groups("Difference by subgroup", ())


def unjudged(check: Check, why: str) -> Check:
    """Its figure stays, to be read with care."""
    return (
        check if check.verdict == "not judged" else replace(check, verdict="not judged", note=why)
    )


def overall(verdicts: Sequence[Verdict]) -> Verdict:
    """A pass needs QWK, which comes first, to have been judged."""
    return "fail" if "fail" in verdicts else verdicts[0]


def _check(name: str, needs: str, value: Figure, low: float, high: float, note: str = "") -> Check:
    if isinstance(value, Undefined):
        return Check(name, needs, value, "not judged", value.why)
    verdict: Verdict = "pass" if low - _SLACK <= value <= high + _SLACK else "fail"
    return Check(name, needs, value, verdict, note)


def _on_groups(name: str, groups: Sequence[Group]) -> Check:
    """The widest difference. A small group counts only if its whole interval is out of bounds."""
    limit = MOST_GROUP_DIFFERENCE
    counted = [group for group in groups if not group.small or _surely_beyond(group, limit)]
    judged = {g.name: g.difference for g in counted if not isinstance(g.difference, Undefined)}
    note = ""
    value: Figure
    if len(groups) < 2:
        value = Undefined("there is only one group" if groups else "no subgroups were given")
    elif not judged:
        value = counted[0].difference if counted else Undefined("every group is small")
    else:
        widest = max(judged, key=lambda group: abs(judged[group]))
        value, note = judged[widest], f"widest: {widest}"
        if left_out := len(groups) - len(counted):
            note += f"; not judged: {left_out} with under {SMALL_GROUP} essays"
    return _check(name, f"within ±{limit:.2f}", value, -limit, limit, note)


def _surely_beyond(group: Group, limit: float) -> bool:
    ends = group.interval
    enough = group.essays >= TINY_GROUP
    return enough and isinstance(ends, Interval) and (ends.low > limit or ends.high < -limit)
