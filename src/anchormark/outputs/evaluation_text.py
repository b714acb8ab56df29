"""An evaluation as a summary for the terminal, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass

from anchormark import __version__
from anchormark.essays.scale import Scale
from anchormark.evaluation.assessment import Evaluation, Section
from anchormark.evaluation.figures import Figure, Interval, Undefined
from anchormark.evaluation.systems import AUDITED, System


def number(figure: Figure, form: str = ".3f") -> str:
    if isinstance(figure, Undefined):
        return "undefined"
    return format(figure, form.replace(".", "z."))  # No negative zero.


def span(interval: Interval | Undefined, form: str = ".3f") -> str:
    if isinstance(interval, Undefined):
        return "undefined"
    return f"{number(interval.low, form)} to {number(interval.high, form)}"


def title_of(section: Section, evaluation: Evaluation) -> str:
    several = len({each.trait for each in evaluation.sections}) > 1
    parts = [section.prompt and f"Prompt {section.prompt}", section.trait * several]
    return ", ".join(filter(None, parts))


def source_of(system: System) -> str:
    return "scores as given" if system.checked_by == AUDITED else system.checked_by


def verdict_of(system: System) -> str:
    judged = sum(check.verdict != "not judged" for check in system.checks)
    failed = sum(check.verdict == "fail" for check in system.checks)
    skipped = len(system.checks) - judged
    counts = f"fails {failed} of the {judged}" if failed else f"meets all {judged}"
    if not judged:
        return "could be judged on none of the standards"
    return f"{counts} standards judged" + f"; {skipped} could not be judged" * bool(skipped)


def summary_lines(evaluation: Evaluation) -> Iterator[str]:
    yield from evaluation.notes
    for section in evaluation.sections:
        title = title_of(section, evaluation) or "Evaluated on"
        yield from ("", f"{title}: {section.essays:,} marked essays, scale {section.scale}")
        yield from (f"  {line}" for line in _section_lines(section))
    if len(evaluation.sections) > 1 and evaluation.mean_qwk:
        means = ", ".join(f"{name} {number(qwk)}" for name, qwk in evaluation.mean_qwk.items())
        yield from ("", f"Mean QWK: {means}.")


def _section_lines(section: Section) -> Iterator[str]:
    yield from section.notes
    rows = [["", "QWK", "95% interval", "exact", "adjacent", "r", "SMD", "PRMSE"]]
    compared = [
        (s.name, s.rounded, s.unrounded, span(s.qwk_interval), number(s.prmse))
        for s in section.systems
    ]
    if not isinstance(section.raters, Undefined):
        compared.append(("second rater", section.raters, section.raters, "", ""))
    for name, whole, fine, interval, prmse in compared:
        shares = (f"{share:.1%}" for share in (whole.exact, whole.adjacent))
        linear = (number(fine.correlation), number(fine.smd, "+.3f"))
        rows.append([name, number(whole.qwk), interval, *shares, *linear, prmse])
    yield from _aligned(
        [row[:-1] for row in rows] if isinstance(section.raters, Undefined) else rows
    )
    for system in section.judged:
        yield f"{system.name} ({source_of(system)}) {verdict_of(system)}:"
        for check in system.checks:
            value = "" if isinstance(check.value, Undefined) else f" {number(check.value)},"
            needs = f"{value} needs to be {check.needs}" if value else ""
            note = f" ({check.note})" if check.note else ""
            yield f"  {check.verdict:<10}  {check.name}{':' * bool(needs)}{needs}{note}"
    if isinstance(curve := section.curve, Undefined):
        yield f"No learning curve: {curve.why}."
    else:
        points = ", ".join(f"{number(each.qwk)} with {each.marks:,}" for each in curve.measured)
        yield f"QWK of {curve.method} by the number of marks: {points}."


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, others)]).rstrip()


def evaluation_json(evaluation: Evaluation) -> str:
    """An undefined figure is null, and the key `undefined` beside it says why."""
    record = {"anchormark": __version__, **_object(vars(evaluation))}
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def _object(values: dict[str, object]) -> dict[str, object]:
    whys = {name: value.why for name, value in values.items() if isinstance(value, Undefined)}
    plain = {name: _plain(value) for name, value in values.items()}
    return plain | {"undefined": whys} if whys else plain


def _plain(value: object) -> object:
    if isinstance(value, Undefined):
        return None
    if isinstance(value, Scale):
        return str(value)
    if is_dataclass(value):
        shown = (field.name for field in fields(value) if field.repr)
        return _object({name: getattr(value, name) for name in shown})
    if isinstance(value, dict):
        return _object(value)
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
