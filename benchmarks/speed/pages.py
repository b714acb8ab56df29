"""Times the web app in Chromium, with 500 encoded ASAP essays.

Marks are given as fast as the pages come, so the model is always learning in the background. Each
time runs from the key press, or the start of loading, until the new page is ready to use. The
server's share ends when the page's last byte has arrived.
"""

import shutil
from collections import defaultdict

import numpy as np

from benchmarks.corpora import asap
from benchmarks.speed.workbench import served

HEADERS = ["Step", "Times", "Median ms", "Slowest ms", "Server's share, median ms"]
ESSAYS = 500
MARKS = 25
VISITS = 3
PAGES = ("../..", "setup", "mark", "compare", "review", "review/1", "results", "essays", "choose")
_NOTE_KEY_PRESS = """addEventListener("keydown", event =>
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp, true)"""
_MILLISECONDS = """() => {
    const [loading] = performance.getEntriesByType("navigation");
    const before = performance.timeOrigin - (sessionStorage.pressed ?? performance.timeOrigin);
    sessionStorage.clear();
    return [before + loading.domContentLoadedEventEnd, before + loading.responseEnd];
}"""


def opening(text):
    """The page may hide a name in the heading or the signature."""
    return "".join(text.split())[:100]


def measure(page, rows, table):
    page.set_input_files("[type=file]", table)
    page.fill("[name=worst]", "2")
    page.fill("[name=best]", "12")
    page.check("[name=preset][value=standard]")
    page.click("text=Start marking")
    page.wait_for_selector("#status:not([data-busy])")
    base, times = page.url.rpartition("mark")[0], defaultdict(list)
    score_of = {opening(row["text"]): row["score"] for row in rows}

    def save(doing, key="Enter"):
        with page.expect_navigation():
            page.keyboard.press(key)
        times[doing].append(page.evaluate(_MILLISECONDS))

    def mark():
        page.keyboard.type(score_of.get(opening(page.inner_text(".essay")), "8"))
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


def rows(bench):
    from playwright.sync_api import sync_playwright

    essays = asap(bench.data)[0].rows[:ESSAYS]
    table = bench.written("pages", ["text"], ([essay["text"]] for essay in essays))
    workspace = bench.folder / "pages"
    with served("--no-browser", "--workspace", workspace) as link, sync_playwright() as play:
        page = play.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.add_init_script(_NOTE_KEY_PRESS)
        page.goto(link)
        times = measure(page, essays, table)
    for step, measured in times.items():
        whole, server = np.transpose(measured)
        figures = np.median(whole), whole.max(), np.median(server)
        yield [step, len(whole), *(f"{value:.0f}" for value in figures)]
