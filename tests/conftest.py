import csv
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import anchormark
from anchormark.cli import main
from anchormark.example import CLASS_FILE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANCHORMARK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@dataclass(frozen=True)
class Example:
    rows: list
    texts: list
    marks: list
    """None where the example leaves an essay unmarked."""
    intended: dict
    """The model-labelled marks of the ordinary unmarked essays, by text."""


@pytest.fixture(scope="session")
def example():
    rows = read_csv(CLASS_FILE)
    text_of = {row["id"]: row["text"] for row in rows}
    intended = read_csv(Path(__file__).with_name("example_marks.csv"))
    return Example(
        rows,
        [row["text"] for row in rows],
        [int(row["mark"]) if row["mark"] else None for row in rows],
        {text_of[row["id"]]: int(row["mark"]) for row in intended},
    )


@pytest.fixture(scope="session")
def fast_scorer(example):
    return anchormark.fit(example.texts, example.marks, scale="1:6", preset="fast")


@pytest.fixture(scope="session")
def other_subject(example):
    """A class on another prompt, but for a few essays that a model of the example can mark."""
    things = ["copper", "granite", "basalt", "quartz", "marble", "slate", "chalk", "flint"]
    essays = [
        f"Miners dig {one} out of deep quarries in the mountains. Heavy trucks carry each block "
        f"down to the harbour, where cranes load it onto ships. Sculptors prefer {other}, since "
        f"its grain takes a fine polish, although {one} lasts longer in rain and frost. Geologists "
        f"can tell {other} from {one} by the crystals that formed while the ancient rock cooled."
        for one, other in zip(things, things[1:] + things[:1], strict=True)
    ]
    return [*essays, *list(example.intended)[1:5]]


OFFSETS = {"Ali": -4, "Bo": 0, "Cy": 4}


@pytest.fixture(scope="session")
def year(example):
    """Three like classes on 0:40, with every fourth essay unmarked."""
    labelled = example.intended | {
        t: m for t, m in zip(example.texts, example.marks, strict=True) if m
    }
    rows = []
    for number, text in enumerate(sorted(labelled, key=lambda text: (labelled[text], text))):
        marker, fair = list(OFFSETS)[number % 3], 8 + 4 * labelled[text]
        mark = "" if number % 4 == 3 else fair + OFFSETS[marker]
        rows.append(
            {"id": f"s{number}", "text": text, "mark": mark, "teacher": marker, "fair": fair}
        )
    return rows


@pytest.fixture
def run(capsys):
    """Run the command line, and give its exit status with all that it printed."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run
