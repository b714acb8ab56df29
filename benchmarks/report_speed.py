"""Times `anchormark evaluate` on 2,000 ASAP essays that are already encoded, start-up included.

python -m benchmarks.report_speed DATA [--preset fast]
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import asap

ESSAYS = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset", choices=("standard", "fast"), default="standard")
    arguments = parser.parse_args()
    units = asap(arguments.data)
    sets = {
        "two prompts": [row for unit in units for row in unit.rows][:ESSAYS],
        "eight prompts": [row for unit in units for row in unit.rows[: ESSAYS // len(units)]],
    }
    for name, rows in sets.items():
        with TemporaryDirectory() as folder:
            with Path(folder, "essays.csv").open("w", encoding="utf-8", newline="") as file:
                columns = ["essay_id", "prompt", "text", "rater1", "rater2"]
                writer = csv.DictWriter(file, columns, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(rows)
            command = [sys.executable, "-m", "anchormark", "evaluate", "essays.csv"]
            command += ["--mark", "rater1", "--second", "rater2", "--prompt", "prompt"]
            command += ["--preset", arguments.preset, "-o", "report.html"]
            for _ in ("fills the cache", "is timed"):
                started, before = time.perf_counter(), sum(os.times()[2:4])
                subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            wall, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - before
        print(f"{name}: {wall:.1f} s, and {cpu:.1f} s of CPU time")


if __name__ == "__main__":
    main()
