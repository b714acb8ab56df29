"""Every feature through every interface, on classes that nothing was tuned to.

Each interface starts with a cold essay cache, so its first feature pays for the encoding and, in
Python, for the imports. Every command pays for its own start-up.
"""

import json
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FEATURES = ("score", "fit", "explain", "suggest", "evaluate", "class report")
HEADERS = ["Class", "Interface", *FEATURES]
_TRAITS = ("score", "cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")


@dataclass(frozen=True)
class Class:
    table: Path
    scale: str
    traits: tuple[str, ...] = ("mark",)
    prompt: str = ""
    """The column, if there are several."""


def classes(bench):
    """In each, every other essay has a mark."""
    from benchmarks.corpora import ellipse, merlin

    def made(name, scale, essays, traits=("mark",), prompts=0):
        rows = (
            [text, *(marks if number % 2 else [""] * len(marks))]
            + [number * prompts // len(essays)] * bool(prompts)
            for number, (text, *marks) in enumerate(essays)
        )
        headers = ["text", *traits] + ["prompt"] * bool(prompts)
        return name, Class(
            bench.written(name, headers, rows), scale, traits, "prompt" * bool(prompts)
        )

    def asap(count, prompt):
        return [essay[:2] for essay in bench.sample(count, prompt)]

    rubric = [[row["text"], *map(row.get, _TRAITS)] for row in ellipse(bench.data)[0].rows[-40:]]
    german = next(unit for unit in merlin(bench.data) if unit.name == "de").rows[::25][:40]
    yield made("30 short essays", "0:10", asap(30, "4"))
    yield made("30 long essays", "0:10", asap(30, "8"))
    yield made("12 prompts of 30", "0:10", asap(360, "4"), prompts=12)
    yield made("40 essays, 7 traits", "1:5:0.5", rubric, _TRAITS)
    yield made("40 essays in German", "1:5", [(row["text"], row["score"]) for row in german])


class Stopwatch(dict):
    @contextmanager
    def on(self, feature):
        started = time.perf_counter()
        yield
        self[feature] = time.perf_counter() - started


def _in_this_process(table, scale, prompt, *traits):
    seconds = Stopwatch()
    with seconds.on("score"):
        import anchormark

        essays = anchormark.read_essays(
            table, anchormark.Columns(marks=traits, prompt=prompt or None)
        )
        assessment = anchormark.assess(essays, scale=scale)
        _ = assessment.results
    with seconds.on("fit"):
        scorer = anchormark.fit(essays, scale=scale)
    with seconds.on("explain"):
        first = essays.essays[0]
        scorer.explain(first.text, prompt=first.prompt, trait=traits[0])
    with seconds.on("suggest"):
        from anchormark.assignment.worklist import to_mark

        for own in essays.by_prompt():
            to_mark(assessment, assessment.record, 10, own)
    with seconds.on("evaluate"):
        anchormark.evaluate(essays, scale=scale)
    with seconds.on("class report"):
        from anchormark.outputs.class_report import class_report

        class_report(essays, scorer)
    return seconds


def in_python(bench, given):
    arguments = (given.table, given.scale, given.prompt, *given.traits)
    return json.loads(bench.python("-m", __name__, *arguments).printed)


def on_the_command_line(bench, given):
    environment, marks, page = bench.cold(), bench.folder / "out.csv", bench.folder / "out.html"
    options = ["--scale", given.scale, *(f"--mark={trait}" for trait in given.traits)]
    options += ["--prompt", given.prompt] * bool(given.prompt)
    commands = [
        ("score", "-o", marks),
        ("fit", "-o", bench.folder / "model"),
        ("explain", "0"),
        ("suggest",),
        ("evaluate", "-o", page),
        ("score", "-o", marks, "--report", page),
    ]
    return {
        feature: bench.anchormark(
            name, given.table, *own, *options, environment=environment
        ).seconds
        for feature, (name, *own) in zip(FEATURES, commands, strict=True)
    }


def in_the_web_app(bench, given):
    """Over HTTP. `score` runs from the upload to the exported marks, and `fit` from a new mark to
    the saved model that takes it in. The app has no `evaluate`, and one prompt an assignment."""
    import httpx2

    from benchmarks.speed.workbench import served
    from tests.web.teacher import Teacher

    if given.prompt:
        return {}
    seconds, workspace = Stopwatch(), given.table.with_suffix("")
    scale = dict(zip(("worst", "best", "step"), given.scale.split(":"), strict=False))
    with (
        served("--no-browser", "--workspace", workspace) as link,
        httpx2.Client(follow_redirects=True, timeout=300, trust_env=False) as client,
    ):
        teacher = Teacher(client, link)

        def fetch(path):
            client.get(teacher.base + path).raise_for_status()

        with seconds.on("score"):
            page = teacher.upload({"class.csv": given.table.read_bytes()})
            page.set_up(preset="standard", marks=list(given.traits), **scale)
            teacher.wait_for("data-busy", present=False)
            fetch("export/marks.csv")
        with seconds.on("suggest"):
            page = teacher.get("mark")
        with seconds.on("fit"):
            assert page.mark(*[3] * len(given.traits)).status == 200
            fetch("export/model.anchormark")
        for feature, path in (("explain", "review/1"), ("class report", "export/report.html")):
            with seconds.on(feature):
                fetch(path)
    return seconds


def rows(bench):
    interfaces = {"Command": on_the_command_line, "Python": in_python, "Web": in_the_web_app}
    for name, given in classes(bench):
        for interface, measure in interfaces.items():
            if seconds := measure(bench, given):
                cells = (f"{seconds[each]:.2f}" if each in seconds else "" for each in FEATURES)
                yield [name, interface, *cells]


if __name__ == "__main__":
    print(json.dumps(_in_this_process(*sys.argv[1:])))
