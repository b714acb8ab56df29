"""The answers are RSMTool 12's own: see ask_rsmtool.py."""

import json
from pathlib import Path

import pytest

from anchormark import evaluate

CASES = json.loads(Path(__file__).with_name("rsmtool_answers.json").read_text())


def close(value):
    return pytest.approx(value, abs=1e-6)


def audited(case, scale, convert=lambda value: value):
    *numbers, groups = zip(*case["input"], strict=True)
    marks, second, scores = ([v if v is None else convert(v) for v in own] for own in numbers)
    texts = [""] * len(marks)
    return evaluate(texts, marks, scale=scale, scores=scores, second=second, groups=groups)


def in_rsmtools_terms(figures):
    return {
        "wtkappa": figures.qwk,
        "exact_agr": 100 * figures.exact,
        "adj_agr": 100 * figures.adjacent,
        "corr": figures.correlation,
        "SMD": figures.smd,
    }


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_figure_agrees(case):
    expected = case["answers"]
    (section,) = audited(case, case["scale"]).sections
    (system,) = section.systems
    assert in_rsmtools_terms(system.rounded) == close(expected["rounded"])
    assert in_rsmtools_terms(system.unrounded) == close(expected["unrounded"])
    assert in_rsmtools_terms(section.raters) == close(expected["raters"])
    for name in ("qwk_degradation", "correlation_degradation", "prmse"):
        assert getattr(system, name) == close(expected[name])
    (fairness,) = system.fairness
    assert {g.name: g.difference for g in fairness.groups} == close(expected["differences"])
    assert len(expected["analyses"]) == 3
    for name, answer in expected["analyses"].items():
        analysis = getattr(fairness, name)
        assert (analysis.r2, analysis.p) == close((answer["r2"], answer["p"]))
        assert analysis.effects == close(answer["effects"])


@pytest.mark.parametrize(
    ("scale", "convert"),
    [("0.5:3:0.5", lambda v: v / 2), ("6:1", lambda v: 7 - v), ("10:60:10", lambda v: 10 * v)],
)
def test_figures_do_not_depend_on_how_the_scale_is_written(scale, convert):
    case = CASES["every essay marked twice"]
    system = audited(case, scale, convert).sections[0].systems[0]
    assert in_rsmtools_terms(system.rounded) == close(case["answers"]["rounded"])
    assert in_rsmtools_terms(system.unrounded) == close(case["answers"]["unrounded"])
