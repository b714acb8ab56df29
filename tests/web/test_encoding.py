"""The standard preset, with a stand-in for the neural network behind the real cache."""

import sqlite3
import threading
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from anchormark import AnchormarkError
from anchormark.representations import encoder
from anchormark.representations.encoder_spec import encoder_for
from anchormark.web import encoding, learner
from tests.web.teacher import table


class StandIn:
    def __init__(self):
        self.downloaded, self.allowed = threading.Event(), threading.Semaphore(1000)

    def encode(self, layers, essays):
        self.allowed.acquire(timeout=60)
        for (text,) in essays:
            yield np.float16([[text.count(sign) / len(text) for sign in "etaoins,.hrd" * layers]])


@pytest.fixture
def network(monkeypatch, tmp_path):
    stand_in = StandIn()
    monkeypatch.setenv("ANCHORMARK_CACHE", str(tmp_path / "shared cache"))
    monkeypatch.setattr(encoding, "prepared_folder", lambda spec: stand_in.downloaded.wait(60))

    def runtime(spec, device):
        return SimpleNamespace(encode=partial(stand_in.encode, len(spec.layers)))

    monkeypatch.setattr(encoder, "_runtime", runtime)
    return stand_in


def test_marking_starts_before_the_encoder_is_ready_and_exports_wait_for_it(teacher, network):
    network.allowed = threading.Semaphore(1)
    teacher.add_example().set_up(preset="standard")
    teacher.wait_for("Getting the encoder ready")
    assert "Saved" in teacher.get("mark").mark(3).text(".saved")
    teacher.wait_for("from 25 marks")
    assert "still downloading" in teacher.get("export/marks.csv").text()
    network.downloaded.set()
    teacher.wait_for("Reading the essays closely: 16 of 39")
    assert "Saved" in teacher.get("mark").mark(3).text(".saved")
    network.allowed.release(1000)
    thorough = teacher.exported()
    assert "Reading" not in teacher.open("status").source
    teacher.get("setup").set_up(preset="fast")
    assert teacher.exported() != thorough


def test_the_deeper_reading_for_many_marks_shows_its_progress_too(teacher, network, monkeypatch):
    network.downloaded.set()
    monkeypatch.setattr(learner, "encoder_for", lambda code, marks: encoder_for(code, marks + 176))
    page = teacher.open_example(preset="standard")
    network.allowed = threading.Semaphore(1)
    page.mark(3)
    teacher.wait_for("Reading the essays closely: 16 of 39")
    network.allowed.release(1000)
    assert "from 25 marks" in teacher.open("status").source


def test_a_failed_download_is_shown_and_the_quick_model_stands_in(teacher, monkeypatch):
    def fail(spec):
        raise AnchormarkError("The download failed. Run it again, or use --preset fast.")

    monkeypatch.setattr(encoding, "prepared_folder", fail)
    page = teacher.open_example(preset="standard")
    assert "standing in. The download failed. Check the connection" in page.text("#status")
    assert "model" in {row["source"] for row in teacher.exported().values()}


def test_an_earlier_assignment_is_learnt_from_and_deleting_it_leaves_no_trace(
    teacher, workspace, network, example, tmp_path
):
    network.downloaded.set()
    grades = ["none", "weak", "fair", "sound", "good", "fine"]
    marked = [
        (f"{r['text']} Zebra.", grades[int(r["mark"]) - 1]) for r in example.rows if r["mark"]
    ]
    page = teacher.upload({"earlier.csv": table([("text", "mark"), *marked])})
    page.set_up(kind="grades", grades=",".join(grades), preset="standard")
    teacher.exported()
    earlier = teacher.base
    key = earlier.split("/")[-2]

    teacher.open_example(preset="standard")
    alone = teacher.exported()
    vectors = workspace.folder / teacher.base.split("/")[-2] / "vectors/vectors.sqlite"
    own = stored_keys(vectors)
    teacher.get("setup").set_up(preset="standard", related=[key])
    assert teacher.exported() != alone
    assert stored_keys(vectors) > own

    teacher.get(f"{earlier}delete").send("form")
    assert teacher.get(f"{earlier}mark").status == 404
    assert teacher.exported() == alone
    assert stored_keys(vectors) == own
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(key in str(path) or b"Zebra" in path.read_bytes() for path in files)
    assert not (tmp_path / "shared cache").exists()


def stored_keys(path):
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute("SELECT key FROM vectors"))
