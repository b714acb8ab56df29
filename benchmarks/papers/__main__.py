"""Reproduce the two papers on ASAP. A finished run is kept, so a stopped command resumes."""

import argparse
from pathlib import Path

from benchmarks.papers import dong_zhang, plots, refnet, tables
from benchmarks.papers.runs import Prompt, Runs, asap_prompts

REFERENCES = ("referee", "length")
METHODS = {
    "refnet-full": (*refnet.BACKBONES, *refnet.AS_WRITTEN, *REFERENCES),
    "refnet-mini": (*refnet.BACKBONES, *REFERENCES),
    "refnet-ablations": ("lstm", *REFERENCES),
    "in-domain": ("blrr", "blrr-unit", "svr", "cnn", "cnn-plain", "cnn-exact", *REFERENCES),
    "adaptation": ("ml-rho", "ml-rho-unit", "cnn", *REFERENCES),
    "features": ("all",),
}


def run(options: argparse.Namespace, runs: Runs, prompts: dict[str, Prompt], method: str) -> None:
    folds = range(options.folds)
    if options.experiment == "features":
        dong_zhang.projections(runs, prompts)
    elif options.experiment == "adaptation":
        dong_zhang.adaptation(runs, prompts, method, folds, options.repeats)
    elif options.experiment == "in-domain" or (
        method in REFERENCES and options.experiment != "refnet-mini"
    ):
        dong_zhang.in_domain(runs, prompts, method, folds)
    else:
        for percent in options.percent if options.experiment == "refnet-mini" else (100,):
            if method in REFERENCES:
                refnet.reference(runs, prompts, method, percent, folds)
            else:
                ablations = options.experiment == "refnet-ablations"
                refnet.networks(runs, prompts, method, percent, folds, ablations)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds asap/")
    parser.add_argument("experiment", choices=[*METHODS, "report"])
    parser.add_argument("--methods", nargs="+", help="only these rows")
    parser.add_argument("--folds", type=int, default=5, choices=range(1, 6))
    parser.add_argument("--repeats", type=int, default=5, help="target samples in each fold")
    parser.add_argument("--percent", type=int, nargs="+", default=(25, 10), choices=(25, 10))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=Path, default=Path("runs/papers"))
    parser.add_argument("--plots", type=Path, default=Path("runs/papers/plots"))
    options = parser.parse_args()
    runs, prompts = Runs(options.runs, options.device), asap_prompts(options.data)
    if options.experiment == "report":
        plots.draw_all(runs, prompts, options.plots)
    else:
        for method in options.methods or METHODS[options.experiment]:
            run(options, runs, prompts, method)
    for experiment, table in tables.TABLES.items():
        if options.experiment in (experiment, "report"):
            print(f"\n## {experiment}\n\n{table(runs, prompts)}")


if __name__ == "__main__":
    main()
