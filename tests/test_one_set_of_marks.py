"""One assignment gives one set of marks and flags: browser, command line, Python and HTTP."""

from contextlib import closing

import pytest
from starlette.testclient import TestClient

import anchormark
from anchormark.service.app import create_app
from anchormark.web.workspace import Workspace
from tests.conftest import read_csv, write_csv
from tests.web.teacher import Teacher

COLUMNS = ("mark", "estimate", "low", "high", "source", "flags", "review")


@pytest.fixture(scope="module")
def rows(example):
    """The example, with a near-copy, a disclosure, an essay in HTML and one with a heading."""
    one, two, three, four = list(example.intended)[-4:]
    changed = {
        two: f"{two} I am going to kill myself on Friday.",
        three: f"<p>{three}</p>",
        four: f"Name: Ada Alder\nClass: 9B\n\n{four}",
    }
    rows = [row | {"text": changed.get(row["text"], row["text"])} for row in example.rows]
    return [*rows, {"id": "copy", "text": f"{one} That is my view.", "mark": ""}]


def as_cells(mark, estimate, low, high, source, messages, review):
    values = (mark, estimate, low, high, source, "; ".join(messages), round(review, 3))
    return tuple("" if value is None else str(value) for value in values)


def from_table(table):
    return {row["id"]: tuple(row[column] for column in COLUMNS) for row in table}


@pytest.mark.parametrize("preset", ["fast", "standard"])
def test_every_interface_gives_the_same_marks_and_flags(rows, run, tmp_path, preset):
    table = write_csv(tmp_path / "class.csv", rows)
    options = "--scale", "1:6", "--preset", preset
    assert run("score", table, *options, "-o", tmp_path / "marks.csv")[0] == 0
    expected = from_table(read_csv(tmp_path / "marks.csv"))
    flags = " ".join(row[COLUMNS.index("flags")] for row in expected.values())
    assert not [said for said in ("the same as in copy", "at risk", "no text") if said not in flags]

    ids, texts, marks = ([row[column] for row in rows] for column in ("id", "text", "mark"))
    assessment = anchormark.assess(texts, marks, ids=ids, scale="1:6", preset=preset)
    assert expected == {
        id: as_cells(
            r.mark, r.estimate, r.low, r.high, r.source, [f.message for f in r.flags], r.review
        )
        for id, r in zip(ids, assessment.results["mark"], strict=True)
    }
    assert "the same as in" in run("explain", table, "copy", *options)[1]

    with closing(Workspace(tmp_path)) as workspace:
        teacher = Teacher.of(workspace)
        teacher.upload({"class.csv": table.read_bytes()}).set_up(worst=1, best=6, preset=preset)
        teacher.open("results")
        assert from_table(teacher.exported().values()) == expected
        saved = teacher.client.get(f"{teacher.base}export/model.anchormark").content
    (tmp_path / "model").write_bytes(saved)

    service = TestClient(create_app(anchormark.load(tmp_path / "model"), "a token of some length"))
    reply = service.post(
        "/v1/score",
        json={"essays": [{"id": row["id"], "text": row["text"]} for row in rows]},
        headers={"Authorization": "Bearer a token of some length"},
    )
    served = {essay["id"]: essay["traits"]["mark"] for essay in reply.json()["essays"]}
    for id in (row["id"] for row in rows if not row["mark"]):  # The service takes no marks.
        own = served[id] | {"flags": [flag["message"] for flag in served[id]["flags"]]}
        assert as_cells(*(own[column] for column in COLUMNS)) == expected[id]
