import re
import socket
import stat
import webbrowser
from queue import Queue
from urllib.parse import urlsplit

import pytest
import uvicorn

from anchormark.web.rendering import STATIC
from tests.web.teacher import table

MARKUP = '"><x-injected>{{7*7}}'


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        ("/tokem", {}),
        ("/token2", {}),
        ("/static", {"Host": "school.example:8000"}),
        ("/token", {"Host": "school.example:8000"}),
        ("/token", {"Host": "127.0.0.1:8001"}),
        ("/token", {"Origin": "http://school.example"}),
        ("/token", {"Origin": "http://127.0.0.1:8001"}),
        ("/token", {"Origin": "null"}),
    ],
)
def test_nothing_is_shown_or_done_without_the_link_from_its_own_pages(teacher, token, headers):
    essay = teacher.open_example().url
    for method, address in (("GET", essay), ("POST", f"{teacher.base}delete")):
        reply = teacher.client.request(method, address.replace("/token", token), headers=headers)
        assert reply.status_code == 403
        assert "/token" not in reply.text
    assert teacher.get(essay).status == 200


@pytest.mark.parametrize(
    "path",
    ["/token", "/token/nothing", "/", f"{STATIC}/app.js", "/static/nothing", "mark/0", "mark/x"],
)
def test_every_reply_has_the_policy(teacher, path):
    teacher.open_example()
    reply = teacher.client.get(path if path[0] == "/" else teacher.base + path)
    assert reply.status_code < 500
    assert reply.headers["content-security-policy"].startswith("default-src 'none';")
    assert "unsafe" not in reply.headers["content-security-policy"]
    assert "set-cookie" not in reply.headers
    if path.startswith("/static"):
        assert "/token" not in reply.text
    else:
        assert reply.headers["cache-control"] == "no-store"


def test_users_text_stays_text_on_every_page(teacher, example):
    rows = [(MARKUP + r["id"], f"{r['text']} {MARKUP}", r["mark"]) for r in example.rows]
    setup = teacher.upload({"<x-injected>.csv": table([("id", "text", MARKUP), *rows])})
    pages = [setup, setup.set_up(action="read", marks=[MARKUP])]
    pages[-1].set_up(title=MARKUP, prompt_text=MARKUP, traits=f"{MARKUP}2 = <x-injected>,b")
    marked = teacher.open("mark")
    pages += [marked.mark(MARKUP, comment=MARKUP), marked.mark(3, "<x-injected>", comment=MARKUP)]
    paths = ("setup", "compare", "review", "review/1", "results", "essays", "delete", teacher.link)
    pages += [teacher.open(path) for path in (*paths, marked.url, "export/report.html")]
    for page in pages:
        assert "&lt;x-injected&gt;" in page.source, page.url
        assert not page.html.css("x-injected"), page.url


def test_an_upload_is_kept_under_its_own_name_inside_a_private_folder(teacher, workspace):
    teacher.upload({"../../../c.csv": b"id,text\n1,An essay."})
    (kept,) = workspace.folder.parent.parent.rglob("c.csv")
    assert kept.parent.parent.parent == workspace.folder
    assert stat.S_IMODE(workspace.folder.stat().st_mode) == 0o700


def test_a_request_over_the_limit_or_of_unstated_size_is_refused_unread(teacher):
    address = f"{teacher.link}assignments"
    reply = teacher.client.post(address, headers={"Content-Length": str(501 * 1024**2)})
    assert reply.status_code == 413
    assert "500 MB" in reply.text
    assert teacher.client.post(address, content=iter([b"part"])).status_code == 411


def test_serve_listens_on_loopback_and_keeps_the_token_out_of_the_browsers_arguments(
    run, tmp_path, monkeypatch
):
    seen = {}

    def look(self, sockets):
        (launcher,) = tmp_path.rglob("open.html")
        seen.update(address=sockets[0].getsockname(), file=launcher.as_uri())
        seen.update(page=launcher.read_text(), mode=stat.S_IMODE(launcher.stat().st_mode))
        seen.update(opened=opened.get(timeout=60))

    opened = Queue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr(uvicorn.Server, "run", look)
    monkeypatch.setattr("sys.setswitchinterval", lambda seconds: None)
    status, printed = run("serve", "--workspace", tmp_path)
    link = re.search(r"http\S+", printed)[0]
    assert status == 0
    assert seen["address"] == ("127.0.0.1", urlsplit(link).port)
    assert (seen["opened"], seen["mode"]) == (seen["file"], 0o600)
    assert link in seen["page"]
    assert link.split("/")[3] not in run("serve", "--workspace", tmp_path)[1]


def test_a_port_in_use_gets_a_message(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, printed = run("serve", "--workspace", tmp_path, "--port", taken.getsockname()[1])
    assert status == 1
    assert "already in use. Choose another" in printed
