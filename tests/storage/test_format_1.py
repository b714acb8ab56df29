"""Model files that the first release saved must score alike for ever."""

import json
from pathlib import Path

import pytest

import anchormark

KEPT = Path(__file__).with_name("format_1")
WITH_AN_ENCODER = {"standard", "many_marks", "german", "refnet"}
ABOUT_THE_CLASS = {"borrowed", "order-only", "low-agreement"}


@pytest.mark.parametrize("name", sorted(path.stem for path in KEPT.glob("*.anchormark")))
def test_a_file_of_format_1_still_gives_its_results(example, name):
    if name in ("cnn", "refnet"):
        pytest.importorskip("torch")
    pinned = json.loads((KEPT / f"{name}.json").read_text("utf-8"))
    scorer = anchormark.load(KEPT / f"{name}.anchormark")
    assert scorer.traits == list(pinned["traits"])
    # The encoder's rounding differs a little from one kind of CPU to another.
    tolerance, may_differ = (0.08, 0.1) if name in WITH_AN_ENCODER else (1e-4, 0)
    if name == "refnet":  # The release's own estimates move by 0.13 from ONNX Runtime 1.32 to 1.28.
        tolerance = 0.2
    for trait, then in pinned["traits"].items():
        results = scorer.score(pinned["texts"] or example.texts, trait=trait)
        # The screen may change, so the essays that it flagged then are not pinned.
        rows = [row for row, flags in enumerate(then["flags"]) if set(flags) <= ABOUT_THE_CLASS]
        assert len(rows) > 0.8 * len(results)
        estimates = [then["estimate"][row] for row in rows]
        assert [results[row].estimate for row in rows] == pytest.approx(estimates, abs=tolerance)
        for field in ("source", "mark", "low", "high"):
            moved = [row for row in rows if getattr(results[row], field) != then[field][row]]
            assert len(moved) <= may_differ * len(rows), (field, moved)
