"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from anchormark import cli
from anchormark.example import CLASS_FILE
from tests.conftest import read_csv, write_csv

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language=r"\w*"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    lines = (line for block in blocks(page) for line in block.splitlines())
    typed = (line for line in lines if line.startswith("anchormark ") and "[" not in line)
    return [shlex.split(line, comments=True)[1:] for line in typed]


@pytest.fixture
def folder(tmp_path, monkeypatch, year):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CLASS_FILE, "class.csv")
    rows = [{name: row[name] for name in ("id", "text", "mark", "teacher")} for row in year]
    write_csv(tmp_path / "year.csv", rows[:-1])
    write_csv(tmp_path / "late.csv", [{"id": "late", "text": rows[-1]["text"]}])
    return tmp_path


@pytest.mark.parametrize(
    ("name", "output", "sources"),
    [
        ("guide-class", "final.csv", {"marker", "model", "held"}),
        ("guide-department", "late-marks.csv", {"model"}),
    ],
)
def test_a_guide_s_commands_run(folder, run, name, output, sources):
    for command in commands(ROOT / f"docs/{name}.md"):
        status, said = run(*command)
        assert status == 0, said
    assert {row["source"] for row in read_csv(output)} == sources


@pytest.mark.parametrize(("name", "made"), [("guide-research", "report.html"), ("python", "*mark")])
def test_a_page_s_python_runs(folder, name, made):
    exec("".join(blocks(ROOT / f"docs/{name}.md", "python")), {})
    assert list(folder.glob(made))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_has_only_options_that_exist(page, monkeypatch, run):
    for name in cli.COMMANDS:
        monkeypatch.setattr(f"anchormark.cli.{name}.run", lambda arguments: None)
    assert all(run(*command) == (0, "") for command in commands(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_page_and_a_heading(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings]
            assert anchor in slugs, link
