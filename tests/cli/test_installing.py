"""The base install does without the extras, and the desktop shortcut starts the app."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from anchormark.cli.shortcut import launcher

WITHOUT_EXTRAS = """
from importlib.machinery import PathFinder
extras, find = ("nltk", "pandas", "pyarrow", "sklearn", "textblob", "torch"), PathFinder.find_spec
PathFinder.find_spec = lambda name, *more: None if name in extras else find(name, *more)
import anchormark
from anchormark import *
from anchormark.cli import main
from anchormark.example import CLASS_FILE
assert main(["score", str(CLASS_FILE), "--preset", "fast", "-o", "marks.xlsx"]) == 0
assert main(["score", str(CLASS_FILE), "--method", "svr", "-o", "svr.csv"]) == 1
assert main(["score", "class.parquet", "-o", "parquet.csv"]) == 1
anchormark.EssayScorer
"""


def test_the_main_job_needs_no_extra_and_the_rest_name_theirs(tmp_path):
    (tmp_path / "class.parquet").touch()
    command = [sys.executable, "-c", WITHOUT_EXTRAS]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    for extra in ("papers", "parquet", "sklearn"):
        assert f'pip install ".[{extra}]"' in said


def test_shortcut_is_written_for_this_python(run, tmp_path):
    assert run("shortcut", "--folder", tmp_path)[0] == 0
    (shortcut,) = tmp_path.iterdir()
    assert os.access(shortcut, os.X_OK)
    assert Path(sys.executable).name in shortcut.read_text("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_macs_shortcut_runs_a_python_with_an_awkward_path(tmp_path):
    python = tmp_path / "Zoë's $HOME"
    python.write_text('#!/bin/sh\necho "$@"')
    python.chmod(0o755)
    ran = subprocess.run(["sh", "-c", launcher("darwin", str(python))[1]], capture_output=True)
    assert ran.stdout.endswith(b"-m anchormark serve\n")


def test_other_shortcuts_escape_their_own_signs():
    assert r'"C:\100%% Zoë\python.exe" ' in launcher("win32", r"C:\100% Zoë\python.exe")[1]
    assert r'Exec="/a b/\\$100%%/python" ' in launcher("linux", "/a b/$100%/python")[1]
