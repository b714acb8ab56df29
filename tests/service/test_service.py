import asyncio
import os
import re
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from opentelemetry import trace

from anchormark import fit
from anchormark.example import CLASS_FILE
from anchormark.scoring.scorer import Scorer
from anchormark.service import admission
from anchormark.service.app import create_app
from tests.conftest import read_csv, write_csv

TOKEN = "a-token-only-for-tests"
AUTHORISED = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def folder(fast_scorer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    fast_scorer.save(folder / "model")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    command = [sys.executable, "-m", "anchormark", "serve", "--model", folder / "model"]
    environment = os.environ | {"ANCHORMARK_TOKEN": TOKEN}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline().decode())[0]
            with httpx2.Client(base_url=address, headers=AUTHORISED, timeout=60) as client:
                yield client
        finally:
            server.terminate()


def test_it_gives_the_command_line_s_results(client, folder, run):
    essays = [{"id": row["id"], "text": row["text"]} for row in read_csv(CLASS_FILE)]
    table = write_csv(folder / "new.csv", essays)
    run("score", table, "--model", folder / "model", "-o", folder / "marks.csv")
    reply = client.post("/v1/score", json={"essays": essays}).json()["essays"]
    for essay, row in zip(reply, read_csv(folder / "marks.csv"), strict=True):
        result = essay["traits"]["mark"] | {"id": essay["id"]}
        for name in ("id", "mark", "estimate", "low", "high", "source"):
            assert row[name] == ("" if result[name] is None else str(result[name]))
        assert row["flags"] == "; ".join(flag["message"] for flag in result["flags"])


def test_marks_from_few_examples_are_called_drafts(client, example):
    body = {"essays": [{"text": example.texts[0]}]}
    few = fit(example.texts, example.marks[:8] + [None] * 32, scale="1:6", preset="fast")
    reply = TestClient(create_app(few, TOKEN), headers=AUTHORISED).post("/v1/score", json=body)
    assert reply.json()["essays"][0]["draft"]
    assert not client.post("/v1/score", json=body).json()["essays"][0]["draft"]


def test_it_compares(client, example, fast_scorer):
    first, second = list(example.intended)[:2]
    reply = client.post("/v1/compare", json={"first": first, "second": second})
    assert reply.json() == {"probability": fast_scorer.compare(first, second)}
    assert client.post("/v1/compare", json={"first": "", "second": second}).status_code == 409


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}"])
def test_only_marking_needs_the_token(client, header):
    headers = {"Authorization": header}
    assert client.post("/v1/score", json={}, headers=headers).status_code == 401
    assert client.get("/health", headers=headers).json() == {"status": "ok"}
    page = client.get("/docs", headers=headers).text
    assert "POST /v1/score" in page
    assert "//" not in page


def test_too_large_a_body_is_refused(client):
    assert client.post("/v1/score", content=bytes(admission.MOST_BYTES + 1)).status_code == 413
    assert client.post("/v1/score", content=iter([b"{}"])).status_code == 411


def test_no_essay_is_logged_or_echoed(client, folder):
    reply = client.post("/v1/score", json={"essays": [{"text": ["A private thought"]}]})
    assert reply.status_code == 422
    assert "private" not in reply.text + (folder / "log").read_text()


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("score", rb'{"essays": [{"id": "a\ud83d", "text": "An essay."}]}'),
        ("score", rb'{"essays": [{"prompt": "\udc00", "text": "An essay."}]}'),
        ("score", rb'{"essays": [{"text": "An essay \ud83d."}]}'),
        ("score", b'{"essays": [{"id": "a\xed\xa0\xbd", "text": "An essay."}]}'),
        ("score", rb'{"\ud83d": 1}'),
        ("compare", rb'{"first": "One.", "second": "Two.", "trait": "\ud83d"}'),
    ],
)
def test_half_a_character_is_refused_wherever_it_is(client, route, body):
    assert client.post(f"/v1/{route}", content=body).status_code == 422


def test_a_whole_emoji_is_kept(client):
    body = rb'{"essays": [{"id": "a\ud83d\ude00", "text": "An essay."}]}'
    assert client.post("/v1/score", content=body).json()["essays"][0]["id"] == "a😀"


@pytest.mark.parametrize(
    "body",
    [
        lambda: "{" + ",".join(f'"{key}":0' for key in range(600_000)) + "}",
        lambda: '{"essays":[' + "{}," * 2_000_000 + "{}]}",
        lambda: '{"essays":[' + '{"text":""},' * 600_000 + '{"text":""}]}',
        lambda: '{"essays":' + "[" * 4_000_000,
        lambda: '{"' + "k" * 4_000_000 + '":0}',
        lambda: '{"essays":[{"text":"","id":"' + "k" * 4_000_000 + '"}]}',
    ],
)
def test_a_body_full_of_faults_costs_little_to_refuse(fast_scorer, body):
    client, content = (
        TestClient(create_app(fast_scorer, TOKEN), headers=AUTHORISED),
        body().encode(),
    )
    tracemalloc.start()
    try:
        reply = client.post("/v1/score", content=content)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (reply.status_code, len(reply.content) < 300) == (422, True)
    assert peak < 8 * admission.MOST_BYTES


def test_nothing_is_reported_to_a_collector(fast_scorer, monkeypatch):
    asked = []

    class Collector(trace.TracerProvider):
        def get_tracer(self, *names, **more):
            asked.append(names)
            return trace.NoOpTracer()

    monkeypatch.setattr(trace, "get_tracer_provider", Collector)
    TestClient(create_app(fast_scorer, TOKEN)).get("/health")
    assert not asked
    TestClient(FastAPI()).get("/health")
    assert asked


def test_a_full_queue_asks_to_retry_and_loses_nothing(example, fast_scorer, monkeypatch):
    texts, may_mark, mark = list(example.intended)[:5], threading.Event(), Scorer.mark
    expected = [result.estimate for result in fast_scorer.score(texts)]
    monkeypatch.setattr(admission, "MOST_WAITING", 4)
    monkeypatch.setattr(Scorer, "mark", lambda *given: may_mark.wait(60) and mark(*given))

    async def crowd():
        transport = httpx2.ASGITransport(create_app(fast_scorer, TOKEN))
        async with httpx2.AsyncClient(transport=transport, headers=AUTHORISED) as client:
            bodies = ({"essays": [{"text": text}]} for text in texts)
            posts = (client.post("http://service/v1/score", json=body) for body in bodies)
            tasks = [asyncio.create_task(post) for post in posts]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            may_mark.set()
            return await asyncio.gather(*tasks)

    *served, refused = asyncio.run(crowd())
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert [r.json()["essays"][0]["traits"]["mark"]["estimate"] for r in served] == expected[:4]


def test_schemathesis_finds_no_fault(client, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", "--seed=0", "-n20"]
    command += ["-H", f"Authorization: Bearer {TOKEN}", f"{client.base_url}/openapi.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert re.search(r"Tested: 3\b", done.stdout)
