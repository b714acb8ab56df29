"""Saves the workspace beside this file, and pins what the app exported from it.

Run it with the last release that wrote format 1 (commit 4e6e7cb) on PYTHONPATH. It uses the app
through its forms, on the packaged example, which is model-written and model-labelled.
"""

import csv
import io
import json
import shutil
import time
from contextlib import closing
from pathlib import Path

from starlette.testclient import TestClient

from anchormark import example
from anchormark.web.app import create_app
from anchormark.web.workspace import Workspace

HERE = Path(__file__).parent
ROWS = list(csv.DictReader(io.StringIO(example.CLASS_FILE.read_text(encoding="utf-8"))))
LABELS = (HERE.parents[1] / "example_marks.csv").read_text(encoding="utf-8")
MARKS = {row["id"]: row["mark"] for row in (*ROWS, *csv.DictReader(io.StringIO(LABELS)))}
SETUP = {"kind": "numbers", "worst": 1, "best": 6, "step": 1, "preset": "fast"}


class Used:
    """One assignment, as a teacher uses it."""

    def __init__(self, workspace, name, rows, columns):
        self.client = TestClient(create_app(workspace, "token", 8000), "http://127.0.0.1:8000")
        table = io.StringIO()
        csv.writer(table).writerows([columns, *([row[c] for c in columns] for row in rows)])
        reply = self.client.post("/token/assignments", files={"files": (name, table.getvalue())})
        self.base = str(reply.url).removesuffix("setup")
        self.assignment = workspace.find(self.base.split("/")[-2])

    def post(self, path, **fields):
        self.client.post(self.base + path, data=fields).raise_for_status()
        while "data-busy" in self.client.get(self.base + "status").text:
            time.sleep(0.05)

    def number(self, id):
        return self.assignment.state.numbers[id]

    def mark(self, page, id, *marks, comment=""):
        fields = {f"mark-{at}": mark for at, mark in enumerate(marks)}
        self.post(f"{page}/{self.number(id)}", comment=comment, **fields)

    def compare(self, one, other, tie=False):
        one, other = self.number(one), self.number(other)
        self.post(f"compare/{one}/{other}", better="neither" if tie else one)

    def pinned(self):
        """Exporting counts as seeing every mark, so the file is put back as it was."""
        database = self.assignment.folder / "assignment.sqlite"
        before = database.read_bytes()
        table = self.client.get(self.base + "export/marks.csv").content.decode("utf-8-sig")
        database.write_bytes(before)
        return list(csv.DictReader(io.StringIO(table)))


def ideas(id):
    return "CCBBAA"[int(MARKS[id]) - 1]


def first_class(workspace):
    used = Used(workspace, "9A.csv", ROWS, ["id", "text", "mark"])
    used.post("setup", title="9A", prompt_text=example.PROMPT, traits="Ideas = C,B,A", **SETUP)
    ids = [row["id"] for row in ROWS if not row["mark"] and MARKS[row["id"]]]
    in_file = [row["id"] for row in ROWS if row["mark"]]
    for id in (*in_file[:8], *ids[:2]):
        used.mark("mark", id, MARKS[id], ideas(id), comment=f"On {id}:\n“clear”" * (id in ids))
    used.mark("mark", ids[2], 1, "C", comment="Taken back")
    used.post("undo", entry=used.assignment.state.entries[-1].number)
    used.post(f"mark/{used.number(ids[3])}/skip")
    ranked = sorted(ids[4:], key=MARKS.get)
    used.compare(ranked[-1], ranked[0])
    used.compare(ranked[-2], ranked[1])
    used.compare(ranked[2], ranked[3], tie=True)
    for id in ids[4:6]:
        used.client.get(f"{used.base}review/{used.number(id)}")
    used.mark("review", ids[4], MARKS[ids[4]], ideas(ids[4]), comment="Checked")
    return used


def main():
    shutil.rmtree(HERE / "anchormark-assignments", ignore_errors=True)
    with closing(Workspace(HERE)) as workspace:
        first = first_class(workspace)
        rows = [row for row in ROWS if not row["mark"] and MARKS[row["id"]]]
        second = Used(workspace, "9B.csv", rows, ["id", "text"])
        second.post("setup", title="9B", related=first.assignment.key, **SETUP)
        for row in rows[:6]:
            second.mark("mark", row["id"], MARKS[row["id"]])
        Used(workspace, "Not set up.csv", ROWS[:3], ["id", "text"])
        pinned = {used.assignment.key: used.pinned() for used in (first, second)}
    (workspace.folder / "in-use.lock").unlink(missing_ok=True)
    (HERE / "exported.json").write_text(json.dumps(pinned) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
