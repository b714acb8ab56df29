import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import closing

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from anchormark.listening import listen
from anchormark.web.app import create_app
from anchormark.web.workspace import Workspace
from tests.web.chromium import PATIENCE
from tests.web.teacher import Teacher


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        yield workspace


@pytest.fixture
def teacher(workspace):
    return Teacher.of(workspace)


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


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Served:
    """The app on a real port, in this process."""

    def __init__(self, workspace):
        listener = listen(0)
        port = listener.getsockname()[1]
        app = create_app(workspace, "token", port)
        self.link = f"http://127.0.0.1:{port}/token/"
        self._server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def server(workspace):
    server = Served(workspace)
    yield server
    server.stop()


@pytest.fixture
def page(browser, server):
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        page, host = context.new_page(), server.link.split("/")[2]
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.split("/")[2] != host and faults.append(r.url))
        page.goto(server.link)
        yield page
    assert not faults
