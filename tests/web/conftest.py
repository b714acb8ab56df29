import re
import subprocess
import sys
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from anchormark.web.app import create_app
from anchormark.web.workspace import Workspace
from tests.web.teacher import Teacher


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        yield workspace


@pytest.fixture
def teacher(workspace):
    """Uses the app in this process."""
    client = TestClient(create_app(workspace, "token", 8000), "http://127.0.0.1:8000")
    return Teacher(client, "http://127.0.0.1:8000/token/")


@pytest.fixture
def start_server(tmp_path):
    """Runs `anchormark serve`, always on the same workspace. Gives the process and its link."""
    started = []

    def start():
        command = ["-m", "anchormark", "serve", "--no-browser", "--workspace", tmp_path / "served"]
        started.append(subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE))
        return started[-1], re.search(r"http\S+", started[-1].stdout.readline().decode())[0]

    yield start
    for process in started:
        process.kill()
        process.communicate()
