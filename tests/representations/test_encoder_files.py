"""Fetching and keeping an encoder, against a stand-in for the hub on this machine."""

import re
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import numpy as np
import pytest

from anchormark import AnchormarkError
from anchormark.representations import download
from anchormark.representations.encoder_files import checked_folder, prepared_folder, spec_of
from anchormark.representations.onnx_encoder import OnnxEncoder

NAME, REVISION, WEIGHTS = "stand-in/tiny", "a" * 40, "model.safetensors"


class Hub(BaseHTTPRequestHandler):
    """Each request for the weights meets the next of the server's `faults`."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()

    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        hub.asked.append((name, start))
        fault = hub.faults.pop(0) if hub.faults and name == WEIGHTS else hub.state
        if fault == "silent":
            hub.over.wait()
            return
        if fault == "forbidden":
            self.send_error(403)
            return
        start *= fault != "cannot resume"
        body = b"<p>Sign in</p>" if fault == "portal" else (hub.folder / name).read_bytes()[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if fault in ("cut", "stall") else body)
        if fault == "stall":
            hub.over.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.spec = replace(tiny(), repository=NAME, revision=REVISION)
        hub.folder, hub.over = tmp_path / "roberta", threading.Event()
        hub.state, hub.faults, hub.asked = "well", [], []
        address = f"http://127.0.0.1:{hub.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_DOWNLOAD_TIMEOUT": 0,
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        yield hub
        hub.over.set()
        hub.shutdown()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "PATIENCE", 1.5)


def arrives_whole(hub):
    return (checked_folder(hub.spec) / WEIGHTS).read_bytes() == (hub.folder / WEIGHTS).read_bytes()


def starts(hub):
    return [start for name, start in hub.asked if name == WEIGHTS]


def states(spec):
    runtime = OnnxEncoder(spec)
    return runtime.states(runtime.windows.of("the school day should start later ."))[0]


def test_the_download_is_announced_and_happens_once(hub, capsys):
    assert arrives_whole(hub) and arrives_whole(hub)
    assert len(hub.asked) == 3
    assert capsys.readouterr().err.count(f"Downloading the encoder {NAME} (1 MB)") == 1


def test_a_user_s_own_encoder_is_pinned_and_then_needs_no_network(hub, monkeypatch):
    assert spec_of(NAME) == hub.spec
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert spec_of(NAME) == hub.spec


@pytest.mark.parametrize(
    ("faults", "expected"),
    [(["cut", "cut"], [0, 1000, 2000]), (["cut", "cannot resume"], [0, 1000])],
)
def test_a_broken_connection_is_resumed(hub, faults, expected):
    hub.faults = faults
    assert arrives_whole(hub)
    assert starts(hub) == expected


def test_a_stalled_download_gives_up_and_the_next_run_resumes_it(hub, impatient):
    hub.faults = ["stall", "forbidden"]
    with pytest.raises(AnchormarkError, match=r"error 403.*go on from where"):
        checked_folder(hub.spec)
    assert arrives_whole(hub)
    assert starts(hub) == [0, 1000, 1000]


def test_when_nothing_answers_the_error_says_where_a_memory_stick_s_files_go(hub, impatient):
    hub.state = "silent"
    with pytest.raises(AnchormarkError, match="nothing answered") as raised:
        prepared_folder(hub.spec)
    assert (raised.value.setting, raised.value.value) == ("preset", "fast")
    folder = re.search(r"memory stick, and copy them into (.*?)\. ", str(raised.value))[1]
    shutil.copytree(hub.folder, folder, dirs_exist_ok=True)
    assert states(hub.spec).shape == (9, 32)
    assert len(hub.asked) == 1


def test_a_sign_in_page_is_not_kept_as_the_encoder(hub):
    hub.state = "portal"
    with pytest.raises(AnchormarkError, match="arrived damaged"):
        checked_folder(hub.spec)
    hub.state = "well"
    assert arrives_whole(hub)


def zeroed(file):
    content = file.read_bytes()
    half = len(content) // 2
    file.write_bytes(content[:half] + bytes(half // 4) + content[half + half // 4 :])


def truncated(file):
    file.write_bytes(file.read_bytes()[:-10])


@pytest.mark.parametrize("damage", [zeroed, truncated, lambda file: file.unlink()])
@pytest.mark.parametrize("name", ["weights", "graph.onnx", "tokenizer.json"])
def test_a_damaged_prepared_encoder_is_rebuilt_before_it_reads(tiny, capsys, name, damage):
    spec = tiny()
    expected = states(spec)
    damage(prepared_folder(spec) / name)
    assert np.array_equal(states(spec), expected)
    assert "is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("damage", [zeroed, truncated])
@pytest.mark.parametrize("name", [WEIGHTS, "tokenizer.json"])
def test_a_damaged_download_is_fetched_again_and_a_user_s_folder_refused(hub, tiny, name, damage):
    damage(checked_folder(hub.spec) / name)
    assert (checked_folder(hub.spec) / name).read_bytes() == (hub.folder / name).read_bytes()
    own = spec_of(str(hub.folder))
    damage(hub.folder / name)
    with pytest.raises(AnchormarkError, match="cut off, damaged or changed"):
        states(own)


def test_a_prepared_encoder_needs_neither_the_hub_nor_its_files(tiny, tmp_path):
    spec = tiny()
    expected = states(spec)
    shutil.rmtree(tmp_path / "roberta")
    assert np.array_equal(states(spec), expected)
