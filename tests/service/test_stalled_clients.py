"""Against a server of the test's own, on loopback, whose patience is cut to a second."""

import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import httpx2
import pytest

from anchormark.service.admission import MOST_WAITING

SERVER = """
import sys
from anchormark import listening, load
from anchormark.service.app import create_app
listening.PATIENCE = 1
app = create_app(load(sys.argv[1]), "token")
app.get("/large")(lambda: "x" * 20_000_000)
with listening.listen(0) as listener:
    print(listener.getsockname()[1], flush=True)
    listening.run_until_interrupted(app, listener)
"""
HEAD = b"POST /v1/score HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer token\r\n"
HEAD += b"Content-Length: %d\r\n\r\n"
LONGEST_WAIT = 30


@pytest.fixture(scope="module")
def address(fast_scorer, tmp_path_factory):
    model = tmp_path_factory.mktemp("stalls") / "model"
    fast_scorer.save(model)
    command = [sys.executable, "-c", SERVER, model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            yield "127.0.0.1", int(server.stdout.readline())
        finally:
            server.terminate()
        assert b"Traceback" not in server.stderr.read()


def connected(address, sent):
    client = socket.create_connection(address, LONGEST_WAIT)
    client.sendall(sent)
    return client


def read_to_the_end(client):
    received = bytearray()
    try:
        while chunk := client.recv(1 << 20):
            received += chunk
    except ConnectionError:
        pass
    return received


def test_stalled_clients_keep_no_one_out_and_are_dropped(address):
    starts = [b"", b"P", HEAD[:40], *[HEAD % 100 + b"{"] * MOST_WAITING]
    with ExitStack() as stack:
        stalled = [stack.enter_context(connected(address, sent)) for sent in starts]
        reply = httpx2.post(
            f"http://{address[0]}:{address[1]}/v1/score",
            json={"essays": [{"text": "An essay."}]},
            headers={"Authorization": "Bearer token"},
            timeout=LONGEST_WAIT,
        )
        assert reply.status_code == 200
        assert not any(map(read_to_the_end, stalled))


def test_a_trickle_is_dropped_and_a_steady_upload_is_not(address):
    with connected(address, HEAD % 1000) as trickling, pytest.raises(ConnectionError):
        for _ in range(10 * LONGEST_WAIT):
            trickling.sendall(b" ")
            time.sleep(0.1)
    body, padding = b'{"essays": [{"text": "An essay."}]}', b" " * 100_000
    with connected(address, HEAD % (25 * len(padding) + len(body))) as steady:
        for _ in range(25):
            steady.sendall(padding)
            time.sleep(0.1)
        steady.sendall(body)
        assert steady.recv(100).startswith(b"HTTP/1.1 200")


def test_a_client_that_never_takes_its_reply_is_dropped(address):
    with connected(address, b"GET /large HTTP/1.1\r\nHost: a\r\n\r\n") as client:
        length = int(re.search(rb"content-length: (\d+)", client.recv(200))[1])
        time.sleep(4)
        assert len(read_to_the_end(client)) < length - 200
