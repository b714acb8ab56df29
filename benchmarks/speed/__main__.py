"""Prints time and memory: python -m benchmarks.speed DATA [PART ...]. Use an idle machine."""

import argparse
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import anchormark
from anchormark.representations import cache
from benchmarks.results import table_head, table_row
from benchmarks.speed.service_load import CLIENTS, load_test
from benchmarks.speed.workbench import Timing, Workbench

SCALE = ("--scale", "0:10")


def show(job, timing, note=""):
    megabytes = f"{timing.megabytes:,.0f}" if timing.megabytes else ""
    print(table_row([job, f"{timing.seconds:.2f}", megabytes, note]), flush=True)


def throughput(bench):
    import torch

    table = bench.table(2000, 50)
    bench.score(bench.table(30, 10, "1"), *SCALE)  # Downloads and prepares the encoder, once.
    jobs = {
        "`standard`, 2,000 essays, 50 marked": (2000, bench.score(table, *SCALE)),
        "`fast`, 10,000 essays, 50 marked": (
            10_000,
            bench.score(bench.table(10_000, 50), *SCALE, "--preset", "fast"),
        ),
    }
    peers = {"bert": "BERT-base, fp32"}
    if torch.cpu._is_avx512_bf16_supported():
        peers["bert-bf16"] = "BERT-base, bf16"
    if find_spec("sentence_transformers"):
        peers["minilm"] = "sentence-transformers' MiniLM"
    timed = {name: bench.python("-m", "benchmarks.speed.peers", name, table) for name in peers}
    jobs |= {f"{peers[name]}, the same 2,000": (2000, timing) for name, timing in timed.items()}
    for job, (count, timing) in jobs.items():
        rate = count / timing.seconds
        show(job, timing, f"{rate:.1f} a second, {rate * timed['bert'].seconds / 2000:.1f} × BERT")


def many_marks(bench):
    show("`standard`, 500 essays, all marked", bench.score(bench.table(500, 500), *SCALE))


def small(bench):
    for job, arguments in {
        "`import anchormark`": ("-c", "import anchormark"),
        "`anchormark --help`": ("-m", "anchormark", "--help"),
    }.items():
        show(job, min((bench.python(*arguments) for _ in range(3)), key=lambda t: t.seconds))
    for prompt, kind in (("3", "short"), ("8", "long")):
        show(
            f"A class of 30 {kind} essays, 10 marked",
            bench.score(bench.table(30, 10, prompt), *SCALE),
        )


def fitting(bench):
    """Python's `fit` once the essays are encoded. It keeps them in the ordinary cache."""
    for count in (100, 2000):
        texts, marks = zip(*bench.sample(count), strict=True)
        anchormark.fit(texts, marks, scale="0:10")
        started = time.perf_counter()
        anchormark.fit(texts, marks, scale="0:10")
        show(f"`fit` on {count:,} encoded, marked essays", Timing(time.perf_counter() - started, 0))


def huge_fit(bench):
    """Random vectors stand in for the encoder's, which would take hours and cost a fit the same."""
    code = (
        "import sys, numpy as np, anchormark\n"
        "from anchormark.representations import features\n"
        "features.essay_vectors = lambda texts, spec, device: np.random.default_rng(0)"
        ".standard_normal((len(texts), 768 * len(spec.layers)), np.float32).astype(np.float16)\n"
        "anchormark.fit(anchormark.read_essays(sys.argv[1]), scale='0:10').save(sys.argv[2])"
    )
    timing = bench.python("-c", code, bench.table(50_000, 50_000), bench.folder / "huge")
    show("`fit` on 50,000 marks, with stand-in vectors", timing)


def streaming(bench):
    model = bench.model("fast")
    for count in (10_000, 100_000):
        show(
            f"`score --model`, `fast`, {count:,} essays",
            bench.score(bench.table(count, 0), "--model", model),
        )


def service(bench):
    model, texts = bench.model("standard"), [text for text, _ in bench.sample(500)][-320:]
    scorer = anchormark.load(model)
    scorer.score(["This loads the encoder."])
    with cache.cached_in(bench.folder / "batch"):
        started = time.perf_counter()
        scorer.score(texts)
        batch = time.perf_counter() - started
    seconds, failed = load_test(model, texts, bench.cold())
    show("`Scorer.score`, 320 essays", Timing(batch, 0))
    note = f"{batch / seconds:.0%} of batch throughput, {failed} requests lost"
    show(f"The service, the same 320 from {CLIENTS} clients", Timing(seconds, 0), note)


PARTS = {
    part.__name__: part
    for part in (small, throughput, many_marks, fitting, huge_fit, streaming, service)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    print(table_head(["Job", "Seconds", "Peak MB", ""]))
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(arguments.data, Path(folder))
        for part in arguments.parts or PARTS:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
