"""The standard preset, with a stand-in for the download in front of the real encoder."""

import threading

import pytest

from anchormark import AnchormarkError
from anchormark.progress import announce
from anchormark.representations import encoder
from tests.web.teacher import table


class Download:
    def __init__(self):
        self.ended, self.fails = threading.Event(), False

    def before(self, read_through):
        def read(*arguments):
            announce("Downloading the encoder.")
            assert self.ended.wait(120)
            if self.fails:
                raise AnchormarkError("The download failed.", "preset", "fast")
            return read_through(*arguments)

        return read


@pytest.fixture
def download(monkeypatch, tmp_path, teacher, example):
    download = Download()
    monkeypatch.setenv("ANCHORMARK_CACHE", str(tmp_path / "shared cache"))
    monkeypatch.setattr(encoder, "read_through", download.before(encoder.read_through))
    rows = [(r["id"], r["text"], r["mark"]) for r in example.rows if r["mark"]][:10]
    rows += [(f"new{at}", text, "") for at, text in enumerate(example.intended)][:4]
    teacher.upload({"c.csv": table([("id", "text", "mark"), *rows])}).set_up(preset="standard")
    teacher.wait_for("Downloading the encoder")
    teacher.wait_for("data-ready")
    yield download
    download.ended.set()


def test_marking_goes_on_while_it_stalls_and_downloads_wait_for_it(teacher, download, tmp_path):
    assert "Saved" in teacher.get("mark").mark(3).text(".saved")
    assert "still downloading" in teacher.get("export/marks.csv").text()
    download.ended.set()
    assert "Downloading" not in teacher.open("status").source
    thorough = teacher.exported()
    teacher.get("setup").set_up(preset="fast")
    assert teacher.exported() != thorough
    assert not (tmp_path / "shared cache").exists(), "vectors are deleted with their assignment"


def test_once_it_has_failed_no_quick_marks_pass_for_thorough_ones(teacher, download):
    download.fails = True
    download.ended.set()
    status = teacher.open("mark").text("#status")
    assert "The download failed. You can also choose Quick" in status
    assert "Saved" in teacher.get("mark").mark(3).text(".saved")
    refused = teacher.get("export/marks.csv")
    assert (refused.status, "The download failed" in refused.text()) == (400, True)
    download.fails = False
    assert len(teacher.exported()) == 14
