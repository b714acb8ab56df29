"""Uses the app as a browser without scripts would: by reading pages and sending their forms."""

import csv
import io
import time
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from anchormark.web.app import create_app


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


class Page:
    def __init__(self, client, response):
        self.client, self.status, self.url = client, response.status_code, str(response.url)
        self.source, self.html = response.text, LexborHTMLParser(response.text)

    def text(self, selector="main"):
        nodes = self.html.css(f"{selector}:not([hidden])")
        return " ".join(" ".join(node.text() for node in nodes).split())

    def fields(self, selector):
        values = {}
        for node in self.html.css_first(selector).css("[name]:not(button, [type=file])"):
            name, given = node.attributes["name"], node.attributes
            if node.tag == "select":
                given = (node.css_first("[selected]") or node.css_first("option")).attributes
            if given.get("type") not in ("radio", "checkbox") or "checked" in given:
                value = node.text() if node.tag == "textarea" else given.get("value") or ""
                values.setdefault(name, []).append(value)
        return values

    def send(self, selector, button=None, files=None, **changes):
        given = self.html.css_first(button or selector).attributes
        address = urljoin(self.url, given.get("formaction") or given["action"])
        data = self.fields(selector) | changes
        return Page(self.client, self.client.post(address, data=data, files=files))

    def mark(self, *marks, **changes):
        typed = {f"{f}-{at}": str(mark) for at, mark in enumerate(marks) for f in ("mark", "typed")}
        return self.send("[data-marking]", **typed, **changes)

    def skip(self, **changes):
        return self.send("[data-marking]", "[data-key=ArrowRight]", **changes)

    def undo(self):
        return self.send(".saved")

    def set_up(self, **changes):
        return self.send("form.stack", **{"preset": "fast"} | changes)


class Teacher:
    def __init__(self, client, link):
        self.client, self.link = client, link
        self.base = link

    @classmethod
    def of(cls, workspace):
        """Uses the app in this process."""
        client = TestClient(create_app(workspace, "token", 8000), "http://127.0.0.1:8000")
        return cls(client, "http://127.0.0.1:8000/token/")

    def send_files(self, path, files, **fields):
        sent = [("files", (name, content)) for name, content in files.items()]
        return Page(self.client, self.client.post(self.base + path, files=sent, data=fields))

    def upload(self, files):
        sent = [("files", (name, content)) for name, content in files.items()]
        return self._arrive(self.client.post(f"{self.link}assignments", files=sent))

    def add_example(self):
        return self._arrive(self.client.post(f"{self.link}example"))

    def open_example(self, **changes):
        """Set up the example, and give the first essay to mark."""
        self.add_example().set_up(**changes)
        return self.open("mark")

    def get(self, path=""):
        return Page(self.client, self.client.get(urljoin(self.base, path)))

    def open(self, path):
        """A page, once the model has caught up."""
        self.wait_for("data-busy", present=False)
        return self.get(path)

    def wait_for(self, words, present=True):
        deadline = time.monotonic() + 300
        while (words in self.get("status").source) != present:
            assert time.monotonic() < deadline, f"Waited in vain on '{words}'"
            time.sleep(0.05)

    def exported(self):
        """The exported table's rows, by id."""
        text = self.client.get(f"{self.base}export/marks.csv").content.decode("utf-8-sig")
        return {row["id"]: row for row in csv.DictReader(io.StringIO(text))}

    def _arrive(self, response):
        self.base = str(response.url).removesuffix("setup")
        return Page(self.client, response)


def row_shown(page, rows, within=".paper"):
    """Which of these rows' essays is on the page, going by its text alone."""
    shown = page.text(f"{within} .essay")
    return next(r for r in rows if r["text"] and shown.startswith(" ".join(r["text"].split())))
