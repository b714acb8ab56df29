import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2
import pytest

from anchormark import AnchormarkError
from anchormark.web.workspace import Workspace
from tests.web.teacher import Teacher


def teacher_at(link):
    return Teacher(httpx2.Client(follow_redirects=True, timeout=120, trust_env=False), link)


def test_killing_the_server_loses_no_confirmed_mark_and_leaves_no_half_upload(
    start_server, tmp_path
):
    process, link = start_server()
    teacher, confirmed = teacher_at(link), {}
    teacher.open_example(marks=[])
    path, numbers = teacher.base.removeprefix(link), iter(list(range(1, 41)) * 50)
    for delay in (0.0, 0.013, 0.09):
        address = urlsplit(link)
        upload = socket.create_connection((address.hostname, address.port))
        upload.sendall(
            f"POST {address.path}assignments HTTP/1.1\r\nHost: {address.netloc}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 9999\r\n\r\n--b\r\n"
            'Content-Disposition: form-data; name="files"; filename="c.csv"\r\n\r\nid,text'.encode()
        )
        with pytest.raises(httpx2.TransportError), upload:
            for count, number in enumerate(numbers):
                if count == 3:
                    threading.Timer(delay, process.kill).start()
                mark, earlier = str(count % 6 + 1), confirmed.pop(number, None)
                assert teacher.get(f"mark/{number}").mark(mark, comment=f"{earlier}").status == 200
                confirmed[number] = {"mark-0": [mark], "comment": [f"{earlier}"]}
        process.wait()
        process, link = start_server()
        teacher = teacher_at(link)
        assert len(teacher.get().html.css(".rows li")) == 1
        teacher.base = link + path
        for number, saved in confirmed.items():
            assert saved.items() <= teacher.get(f"mark/{number}").fields("[data-marking]").items()
    assert len(confirmed) >= 9


def test_a_second_tab_cannot_overwrite_a_mark_unseen(teacher):
    one = teacher.open_example()
    other = teacher.get(one.url)
    one.mark(2, comment="From one")
    refused = other.mark(5, comment="From the other")
    assert refused.status == 409
    assert "has now been marked 2, with the comment “From one”" in refused.text(".danger")
    assert teacher.get(one.url).fields("[data-marking]")["mark-0"] == ["2"]
    assert "has the mark 5" in refused.mark().text(".saved")
    teacher.get(one.url).undo()
    fields = teacher.get(one.url).fields("[data-marking]")
    assert (fields["mark-0"], fields["comment"]) == (["2"], ["From one"])


def test_sending_a_form_twice_does_it_once(teacher):
    page = teacher.open_example()
    page.mark(2)
    again = page.mark(2)
    assert again.status == 200
    assert "24 of 40" in again.undo().text("#status")
    assert "already undone" in again.undo().text()

    pair = teacher.open("compare")
    for _ in range(2):
        page = pair.send("form:has(.rival)", better=pair.url.split("/")[-1])
    assert "1 pair compared" in page.text(".headline")
    assert "0 pairs compared" in page.undo().text(".headline")


def test_marks_sent_at_once_are_all_kept(teacher):
    teacher.open_example(marks=[])
    pages = [teacher.get(f"mark/{number}") for number in range(1, 13)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda page: page.mark(3, comment=page.text("h1")), pages))
    comments = {row["comment"] for row in teacher.exported().values() if row["mark"] == "3"}
    assert comments == {f"Essay {number}" for number in range(1, 13)}


def test_a_mark_that_cannot_be_written_is_not_confirmed(teacher, workspace):
    page = teacher.open_example()
    (database,) = workspace.folder.glob("*/assignment.sqlite")
    database.rename(database.with_suffix(".away"))
    page = page.mark(4, comment="Keep me")
    assert page.text(".danger").startswith("Not saved.")
    assert "24 of 40" in page.text("#status")
    database.with_suffix(".away").rename(database)
    assert "25 of 40" in page.mark().text("#status")


def test_a_damaged_assignment_is_reported_and_kept_while_debris_is_cleared(teacher, workspace):
    teacher.open_example()
    teacher.open_example()
    workspace.close()
    damaged, sound = workspace.folder.glob("*/assignment.sqlite")
    damaged.write_bytes(b"damaged" * 200)
    debris = workspace.folder / ("0" * 16)
    debris.mkdir()
    reopened = Workspace(workspace.folder.parent)
    assert [assignment.folder for assignment, _ in reopened.assignments()] == [sound.parent]
    assert str(damaged) in reopened.damaged[0]
    assert damaged.exists()
    assert not debris.exists()


def test_a_workspace_in_use_or_from_a_newer_version_is_refused(workspace):
    with pytest.raises(AnchormarkError, match="already running"):
        Workspace(workspace.folder.parent)
    workspace.close()
    (workspace.folder / "format.json").write_text('{"format_version": 3}')
    with pytest.raises(AnchormarkError, match="newer Anchormark"):
        Workspace(workspace.folder.parent)
