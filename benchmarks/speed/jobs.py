"""The parts that time one job to a row."""

import json
import time
from dataclasses import asdict, replace
from functools import partial
from importlib.util import find_spec

import anchormark
from anchormark.representations import cache
from benchmarks.corpora import asap_sas
from benchmarks.speed.service_load import CLIENTS, load_test
from benchmarks.speed.workbench import SCALE, Timing

COMPARED, BY_PEERS = 2000, 300
"""How many essays `standard` reads, and how many of the same the slower peers do."""


def row(job, timing, note="", essays=None, peer=None):
    """A row with `essays` gets its rate, and its ratio to the rate of each `peer` row."""
    return asdict(replace(timing, printed="")) | {
        "job": job,
        "note": note,
        "essays": essays,
        "peer": peer,
    }


def _quickest(run, times=3):
    return min((run() for _ in range(times)), key=lambda timing: timing.seconds)


def _peer(bench, name, table):
    if name.startswith("bert") or find_spec("setfit"):
        bench.python("-m", "benchmarks.speed.peers", name)  # Downloads it.
        return bench.python("-m", "benchmarks.speed.peers", name, table)
    raise SystemExit(f'The peer {name} needs: pip install ".[peers]"')


def _peer_rate(bench, name, job, peer):
    """Without its start-up, which would weigh more on its few essays than ours does on many."""
    timing = _peer(bench, name, bench.table(BY_PEERS, 50))
    start = bench.python("-m", "benchmarks.speed.peers", name)
    seconds, cpu = timing.seconds - start.seconds, timing.cpu_seconds - start.cpu_seconds
    timing = replace(timing, seconds=seconds, cpu_seconds=cpu)
    return row(f"{job}, {BY_PEERS} essays, less its start-up", timing, "", BY_PEERS, peer)


def small(bench):
    yield row("`import anchormark`", _quickest(lambda: bench.python("-c", "import anchormark")))
    yield row("`anchormark --help`", _quickest(lambda: bench.anchormark("--help")))
    for prompt, kind in (("3", "short"), ("8", "long")):
        timing = bench.score(bench.table(30, 10, prompt), *SCALE)
        yield row(f"A class of 30 {kind} essays, 10 marked", timing)


def scheme(bench):
    unit = next(unit for unit in asap_sas(bench.data) if unit.name == "6")
    marks = [*map(unit.scale.mark, unit.positions()[:30:3])]
    rows = ([text, "" if n % 3 else marks[n // 3]] for n, text in enumerate(unit.texts[:30]))
    table = bench.written("answers", ["text", "mark"], rows)
    given = ("--points", bench.data / "asap_sas/points/6.txt", "--scale", unit.scale)
    for preset in ("standard", "fast"):
        options = (*given, "--preset", preset, "--feedback", bench.folder / "pages")
        timing = _quickest(partial(bench.score, table, *options), 2)  # The first may download.
        yield row(f"30 short answers and a mark scheme, to pages of feedback, `{preset}`", timing)


def setfit(bench):
    table = bench.table(30, 10, "3")
    peer = _peer(bench, "setfit", table)
    ours = bench.anchormark("fit", table, *SCALE, "-o", bench.folder / "model")
    note = f"{peer.seconds / ours.seconds:.1f} × SetFit"
    yield row("`anchormark fit`, 30 short essays, 10 marked", ours, note)
    yield row("SetFit on MiniLM, the same 10 marks", peer)


def throughput(bench):
    table = bench.table(COMPARED, 50)
    yield row("`standard`, 2,000 essays, 50 marked", bench.score(table, *SCALE), essays=COMPARED)
    fast = bench.score(bench.table(10_000, 50), *SCALE, "--preset", "fast")
    yield row("`fast`, 10,000 essays, 50 marked", fast, essays=10_000)
    yield _peer_rate(bench, "minilm", "MiniLM", "MiniLM")


def bert(bench):
    import torch

    yield _peer_rate(bench, "bert", "BERT-base, fp32", "BERT")
    if torch.cpu._is_avx512_bf16_supported():
        yield _peer_rate(bench, "bert-bf16", "BERT-base, bf16", "BERT in bf16")


_FIT_ONCE_LOADED = """
import json, sys, time, anchormark
other, essays = (anchormark.read_essays(path).essays for path in sys.argv[1:])
for each in (other, essays):
    started, cpu = time.perf_counter(), time.process_time()
    anchormark.fit([e.text for e in each], [e.marks["mark"] for e in each], scale="0:10")
print(json.dumps([time.perf_counter() - started, time.process_time() - cpu]))
"""


def many_marks(bench):
    """Encodes 2,000 marked essays from cold, then times what works from the encoded ones."""
    warm, table = bench.cold(), bench.table(2000, 2000)
    # Other essays load the libraries and word lists, so nothing of the timed ones is in memory.
    others = bench.written(
        "others", ["text", "mark"], (e[:2] for e in [*bench.sample(2030)][2000:])
    )

    def fit(count):
        arguments = ("-c", _FIT_ONCE_LOADED, others, bench.table(count, count))
        return Timing(*json.loads(bench.python(*arguments, environment=warm).printed))

    timing = bench.score(table, *SCALE, environment=warm)
    yield row("`standard`, 2,000 essays, all marked", timing, essays=2000)
    yield row("`fit` on 100 encoded, marked essays", _quickest(lambda: fit(100), 4))
    yield row("`fit` on 2,000 encoded, marked essays", fit(2000))
    rated = bench.written("rated", ["text", "mark", "second"], bench.sample(2000))
    options = ("--mark", "mark", "--second", "second", *SCALE, "-o", bench.folder / "report.html")
    timing = bench.anchormark("evaluate", rated, *options, environment=warm)
    yield row("`evaluate` on 2,000 encoded essays, two raters", timing)


def huge_fit(bench):
    """Random vectors stand in for the encoder's, which would take hours and cost a fit the same."""
    code = (
        "import sys, numpy as np, anchormark\n"
        "from anchormark.representations import encoder, features\n"
        "draw = np.random.default_rng(0).random\n"
        "features.encode = lambda texts, spec, device: [encoder.Encoded("
        "draw(768).astype('f2'), draw((1, len(encoder.KINDS)))) for _ in texts]\n"
        "anchormark.fit(anchormark.read_essays(sys.argv[1]), scale='0:10').save(sys.argv[2])"
    )
    timing = bench.python("-c", code, bench.table(50_000, 50_000), bench.folder / "huge")
    yield row("`fit` on 50,000 marks, with stand-in vectors", timing)


def streaming(bench):
    model = bench.model("fast")
    few, many = (bench.score(bench.table(n, 0), "--model", model) for n in (10_000, 100_000))
    note = (
        f"{many.seconds / few.seconds:.1f} times the time, "
        f"{many.megabytes / few.megabytes:.2f} times the memory"
    )
    yield row("`score --model`, `fast`, 10,000 essays", few)
    yield row("`score --model`, `fast`, 100,000 essays", many, note)


def service(bench):
    model, texts = bench.model("standard"), [text for text, *_ in bench.sample(620)][300:]
    scorer = anchormark.load(model)
    with cache.cached_in(bench.folder / "batch"):
        scorer.score(["This loads the encoder."])
        started = time.perf_counter()
        scorer.score(texts)
        batch = time.perf_counter() - started
    seconds, failed = load_test(model, texts, bench.cold())
    yield row("`Scorer.score`, 320 essays", Timing(batch))
    note = f"{batch / seconds:.0%} of batch throughput, {failed} requests lost"
    yield row(f"The service, the same 320 from {CLIENTS} clients", Timing(seconds), note)
