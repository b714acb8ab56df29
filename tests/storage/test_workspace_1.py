"""What the first release's browser saved opens whole."""

import json
import shutil
from pathlib import Path
from statistics import median

import pytest

from anchormark.assignment.stored import DATABASE, StoredAssignment

KEPT = Path(__file__).with_name("workspace_1")
EXPORTED = json.loads((KEPT / "exported.json").read_text(encoding="utf-8"))


@pytest.fixture(params=[False, True], ids=["one way", "the other"])
def opened(tmp_path, request):
    """By title. Each is opened twice, so it has been through the new format's file too."""
    shutil.copytree(KEPT / "anchormark-assignments", tmp_path, dirs_exist_ok=True)
    folders = sorted(
        (file.parent for file in tmp_path.glob(f"*/{DATABASE}")), reverse=request.param
    )
    assignments = [StoredAssignment(folder) for folder in folders * 2]
    return {own.record.setup.title: own for own in assignments}


def test_everything_that_she_did_is_there(opened):
    record = opened["9A"].record
    assert record.setup.traits == ("mark", "Ideas")
    assert [str(record.scale(trait)) for trait in record.setup.traits] == ["1:6", "C,B,A"]
    assert [preference.tie for preference in record.preferences] == [False, False, True]
    essays = record.essays.values()
    assert (sum(own.skipped for own in essays), sum(own.shown for own in essays)) == (1, 3)
    assert {row["id"]: row["comment"] for row in EXPORTED[opened["9A"].key]} == {
        id: own.comment for id, own in record.essays.items()
    }
    assert list(opened["9B"].record.earlier) == [opened["9A"].key]
    assert not opened["Not set up"].record.setup.confirmed
    assert opened["Not set up"].notes["source"]["headers"] == ["id", "text"]


@pytest.mark.parametrize("title", ["9A", "9B"])
def test_her_marks_are_the_same_and_the_model_s_within_their_ranges(opened, title):
    """A workspace holds no model, so the model's marks are learnt afresh."""
    assessment = opened[title].follower.final()
    gaps = []
    for row in EXPORTED[opened[title].key]:
        for trait, result in assessment.results_of(row["id"]).items():
            prefix = f"{trait}_" * (title == "9A")
            source, mark, low, high = (row[prefix + c] for c in ("source", "mark", "low", "high"))
            if source == "marker":
                assert (result.source, str(result.mark)) == (source, mark)
            elif source == result.source == "model":
                position = assessment.record.scale(trait).position
                assert position(low) <= position(result.mark) <= position(high)
                gaps.append(abs(result.estimate - float(row[f"{prefix}estimate"])))
    assert len(gaps) >= 8
    assert median(gaps) < 0.25
    assert assessment.gives_marks
