"""Times the web app in Chromium, with 500 encoded ASAP essays: python -m benchmarks.web DATA

Marks are given as fast as the pages come, so the model is always learning in the background. Each
time runs from the key press, or the start of loading, until the new page is ready to use. The
server's share ends when the page's last byte has arrived.
"""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.corpora import asap
from benchmarks.results import table_head, table_row
from benchmarks.suggestions import parser_for

ESSAYS = 500
MARKS = 25
VISITS = 3
PAGES = ("../..", "setup", "mark", "compare", "review", "review/1", "results", "essays")
_NOTE_KEY_PRESS = """addEventListener("keydown", event =>
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp, true)"""
_MILLISECONDS = """() => {
    const [loading] = performance.getEntriesByType("navigation");
    const before = performance.timeOrigin - (sessionStorage.pressed ?? performance.timeOrigin);
    sessionStorage.clear();
    return [before + loading.domContentLoadedEventEnd, before + loading.responseEnd];
}"""


@contextmanager
def served(folder):
    command = [sys.executable, "-m", "anchormark", "serve", "--no-browser", "--workspace", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def measure(page, rows, folder, preset):
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((r["essay_id"], r["text"]) for r in rows)])
    page.set_input_files("[type=file]", folder / "class.csv")
    page.fill("[name=worst]", "2")
    page.fill("[name=best]", "12")
    page.check(f"[name=preset][value={preset}]")
    page.click("text=Start marking")
    page.wait_for_selector("#status:not([data-busy])")
    base, times = page.url.rpartition("mark")[0], defaultdict(list)
    score_of = {"".join(row["text"].split()): row["score"] for row in rows}

    def save(doing, key="Enter"):
        with page.expect_navigation():
            page.keyboard.press(key)
        times[doing].append(page.evaluate(_MILLISECONDS))

    def mark():
        page.keyboard.type(score_of["".join(page.inner_text(".essay").split())])
        save("save a mark, to the next essay")

    for _ in range(MARKS):
        mark()
    for _ in range(VISITS):
        page.goto(f"{base}mark")
        mark()
        for path in PAGES:
            page.goto(base + path)
            times["home" if path == "../.." else path].append(page.evaluate(_MILLISECONDS))
    page.goto(f"{base}compare")
    for _ in range(VISITS):
        save("save a judgement, to the next pair", "ArrowLeft")
    return times


def main():
    arguments = parser_for(__doc__).parse_args()
    rows = asap(arguments.data)[0].rows[:ESSAYS]
    with tempfile.TemporaryDirectory() as folder, served(folder) as link, sync_playwright() as play:
        page = play.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.add_init_script(_NOTE_KEY_PRESS)
        page.goto(link)
        times = measure(page, rows, Path(folder), arguments.preset)
    print(table_head(["step", "times", "median ms", "slowest ms", "server's share, median ms"]))
    for step, measured in times.items():
        whole, server = np.transpose(measured)
        figures = np.median(whole), whole.max(), np.median(server)
        print(table_row([step, len(whole), *(f"{value:.0f}" for value in figures)]))


if __name__ == "__main__":
    main()
