"""Prints time and memory: python -m benchmarks.speed DATA [PART ...]. Use an idle machine."""

import argparse
import compileall
import os
import tempfile
from functools import partial
from pathlib import Path

import anchormark
from benchmarks.results import SUFFIX, remembered, table_head, table_row
from benchmarks.speed import features, jobs, pages
from benchmarks.speed.workbench import Workbench

JOBS = {
    part.__name__: part
    for part in (
        *(jobs.small, jobs.scheme, jobs.throughput, jobs.bert, jobs.setfit, jobs.many_marks),
        *(jobs.streaming, jobs.service, jobs.huge_fit),
    )
}
TABLES = {"features": features, "pages": pages}


def job_cells(row, peer_rates):
    sizes = [
        "" if row[name] is None else format(row[name], style)
        for name, style in (("seconds", ".2f"), ("cpu_seconds", ".2f"), ("megabytes", ",.0f"))
    ]
    notes = [row["note"]] if row["note"] else []
    if row["essays"]:
        rate = row["essays"] / row["seconds"]
        notes.append(f"{rate:.1f} a second")
        notes += [f"{rate / own:.1f} × {peer}" for peer, own in peer_rates.items()]
    return [row["job"], *sizes, ", ".join(notes)]


def measured(name, bench):
    print(f"Timing {name}", flush=True)
    return list(JOBS[name](bench) if name in JOBS else TABLES[name].rows(bench))


def report(results):
    rows = [row for name in JOBS for row in results.get(name, ())]
    peer_rates = {row["peer"]: row["essays"] / row["seconds"] for row in rows if row["peer"]}
    cells = [job_cells(row, {} if row["peer"] else peer_rates) for row in rows]
    tables = [(["Job", "Seconds", "CPU seconds", "Peak MB", ""], cells)]
    tables += [(module.HEADERS, results.get(name)) for name, module in TABLES.items()]
    for headers, rows in tables:
        if rows:
            print("", table_head(headers), *map(table_row, rows), sep="\n")


def main():
    parts = [*JOBS, *TABLES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--runs", type=Path, default=Path("runs/speed"), help="finished parts")
    parser.add_argument("--again", action="store_true", help="time finished parts afresh")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    # pip does this at install, as it did for the peers, but not for an editable one.
    compileall.compile_dir(Path(anchormark.__file__).parent, quiet=1)
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(arguments.data, Path(folder))
        bench.prepare_encoders()
        for name in parts:
            path, wanted = arguments.runs / f"{name}.json", name in (arguments.parts or parts)
            if wanted and arguments.again:
                path.with_suffix(SUFFIX).unlink(missing_ok=True)
            if wanted or path.with_suffix(SUFFIX).exists():
                results[name] = remembered(path, partial(measured, name, bench))
    report(results)
    if "OMP_NUM_THREADS" in os.environ:
        print("\nOMP_NUM_THREADS is set, which holds the peers back: unset it for fair ratios.")


if __name__ == "__main__":
    main()
