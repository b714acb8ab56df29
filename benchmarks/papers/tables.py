"""Finished runs as Markdown tables, each with the paper's figure beside ours."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.stats import ttest_rel

from anchormark.arrays import Floats
from anchormark.marks.agreement import qwk
from benchmarks.papers.dong_zhang import PAIRS, SIZES
from benchmarks.papers.runs import Prompt, Runs
from benchmarks.results import figure, table_head, table_row

PROMPTS = tuple("12345678")
NAMES = {
    "average": "Average",
    "rnn": "RNN",
    "lstm": "LSTM",
    "exact": "Exact average",
    "plain_rnn": "Plain RNN",
    "plain_lstm": "Plain LSTM",
    "blrr": "BLRR",
    "blrr-unit": "BLRR, `dense_range=1`",
    "svr": "SVR",
    "cnn": "CNN",
    "cnn-plain": "CNN, `stretch=false patience=7`",
    "cnn-exact": "The same, `average=exact`",
    "ml-rho": "ML-ρ",
    "ml-rho-unit": "ML-ρ, `dense_range=1`",
    "referee": "`referee`",
    "length": "`length`",
}
# The published figures, in thousandths.
REFNET_TABLE_3 = {
    "average-regression": (771, 622, 643, 662, 752, 702, 763, 555, 684),
    "average-refnet": (822, 694, 664, 789, 800, 802, 802, 727, 762),
    "rnn-regression": (622, 530, 618, 747, 711, 696, 700, 288, 614),
    "rnn-refnet": (791, 672, 665, 782, 782, 783, 790, 627, 737),
    "lstm-regression": (802, 674, 660, 770, 780, 784, 772, 592, 729),
    "lstm-refnet": (822, 695, 676, 799, 800, 811, 807, 711, 765),
}
REFNET_TABLE_3 |= {
    f"{ours}-{head}": REFNET_TABLE_3[f"{theirs}-{head}"]
    for ours, theirs in {"exact": "average", "plain_rnn": "rnn", "plain_lstm": "lstm"}.items()
    for head in ("regression", "refnet")
}
REFNET_TABLE_4 = {
    "average-regression": (650, 606),
    "average-refnet": (737, 703),
    "rnn-regression": (525, 493),
    "rnn-refnet": (703, 639),
    "lstm-regression": (623, 542),
    "lstm-refnet": (738, 716),
}
REFNET_TABLE_5 = {"refnet": 765, "no-transfer": 746, "no-dropping": 758, "no-fine-tuning": 754}
DONG_ZHANG_TABLE_4 = {"blrr": 725, "blrr-unit": 725, "svr": 682}
DONG_ZHANG_TABLE_4 |= dict.fromkeys(("cnn", "cnn-plain", "cnn-exact"), 734)
DONG_ZHANG_TABLE_5 = {
    "ml-rho": (
        (365, 437, 521, 559),
        (435, 540, 590, 619),
        (415, 600, 678, 718),
        (328, 438, 496, 551),
    ),
    "cnn": ((546, 569, 563, 559), (628, 656, 659, 662), (647, 700, 714, 750), (570, 590, 568, 587)),
}
_VARIANTS = {
    "refnet": "RefNet",
    "no-transfer": "no transfer learning",
    "no-dropping": "no pairs dropped",
    "no-fine-tuning": "no fine-tuning",
}
_HUMAN = "Rater against rater"


def kappa(result: dict) -> float:
    return qwk(result["human"], result["model"])


def by_fold_and_prompt(runs: Runs, name: str, percent: int = 100) -> Floats:
    """QWK in each finished fold, whether one model served all prompts or each had its own."""
    if pooled := runs.results(f"refnet/{percent}/{name}/*"):
        return np.array([[kappa(fold["prompts"][p]) for p in PROMPTS] for fold in pooled])
    folds = [runs.results(f"in-domain/{name}/?-{fold}") for fold in range(5) if percent == 100]
    whole = [[kappa(result) for result in fold] for fold in folds if len(fold) == len(PROMPTS)]
    return np.array(whole).reshape(-1, len(PROMPTS))


def human_kappas(prompts: dict[str, Prompt]) -> list[float]:
    return [qwk(p.unit.values("rater1"), p.unit.values("rater2")) for p in prompts.values()]


def cell(values: Iterable[float], paper: float | None = None) -> str:
    """The mean of ours, then the paper's in brackets."""
    found = np.asarray(values)
    ours = figure(found.mean()) if found.size else "not run"
    return ours if paper is None else f"{ours} (.{round(paper)})"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join([table_head(header), *map(table_row, rows)])


def _label(name: str) -> str:
    backbone, _, head = name.partition("-")
    return NAMES.get(name) or f"{NAMES[backbone]}, {_VARIANTS.get(head, head)}"


def _human_row(prompts: dict[str, Prompt]) -> list[str]:
    kappas = human_kappas(prompts)
    return [_HUMAN, *(cell([value]) for value in kappas), cell(kappas, 754)]


def refnet_full(runs: Runs, prompts: dict[str, Prompt]) -> str:
    rows = []
    for name in (*REFNET_TABLE_3, "referee", "length"):
        found, paper = by_fold_and_prompt(runs, name), REFNET_TABLE_3.get(name, [None] * 9)
        rows.append([_label(name), *map(cell, (*found.T, found), paper), len(found)])
    return markdown(["Model", *PROMPTS, "Mean", "Folds"], [*rows, [*_human_row(prompts), ""]])


def refnet_mini(runs: Runs, prompts: dict[str, Prompt]) -> str:
    rows = []
    for name in (*REFNET_TABLE_4, "referee", "length"):
        full, row = by_fold_and_prompt(runs, name), [_label(name)]
        for percent, paper in zip((25, 10), REFNET_TABLE_4.get(name, (None, None)), strict=True):
            found = by_fold_and_prompt(runs, name, percent)
            both = min(len(full), len(found))
            loss = f"{1 - found[:both].mean() / full[:both].mean():.1%}" if both else ""
            row += [cell(found, paper), loss, len(found)]
        rows.append(row)
    human = [cell(human_kappas(prompts)), "", ""]
    header = ["Model", "25%", "Loss", "Folds", "10%", "Loss", "Folds"]
    return markdown(header, [*rows, [_HUMAN, *human, *human]])


def refnet_ablations(runs: Runs, prompts: dict[str, Prompt]) -> str:
    names = {f"lstm-{variant}": paper for variant, paper in REFNET_TABLE_5.items()}
    folds = min(len(by_fold_and_prompt(runs, name)) for name in names)
    whole = by_fold_and_prompt(runs, "lstm-refnet")[:folds]
    rows = []
    for name, paper in (names | {"referee": None, "length": None}).items():
        found = by_fold_and_prompt(runs, name)[:folds]
        change = f"{found.mean() / whole.mean() - 1:+.1%}" if folds and paper else ""
        rows.append([_label(name), cell(found, paper), change, len(found)])
    human = [_HUMAN, cell(human_kappas(prompts)), "", ""]
    return markdown(["Model", "QWK", "Change", "Folds"], [*rows, human])


def in_domain(runs: Runs, prompts: dict[str, Prompt]) -> str:
    """With a paired t-test of each method against the CNN, over prompts and folds."""
    cnn, rows = by_fold_and_prompt(runs, "cnn"), []
    for name in (*DONG_ZHANG_TABLE_4, "referee", "length"):
        found = by_fold_and_prompt(runs, name)
        spread = cell([found.mean(axis=1).std(ddof=1)]) if len(found) > 1 else ""
        tests = ["", ""]
        if name != "cnn" and len(found) == len(cnn) > 0:
            # Folds share training essays, so the test over eight prompts is the safer one.
            pairs = ((found.ravel(), cnn.ravel()), (found.mean(axis=0), cnn.mean(axis=0)))
            tests = [f"{ttest_rel(*pair).pvalue:.1g}" for pair in pairs]
        mean = cell(found, DONG_ZHANG_TABLE_4.get(name))
        rows.append([_label(name), *map(cell, found.T), mean, spread, *tests, len(found)])
    header = ["Method", *PROMPTS, "Mean", "SD", "p, runs", "p, prompts", "Folds"]
    return markdown(header, [*rows, _human_row(prompts) + [""] * 4])


def adaptation(runs: Runs, prompts: dict[str, Prompt]) -> str:
    humans = dict(zip(prompts, human_kappas(prompts), strict=True))
    groups = {f"{source}→{target}": [index] for index, (source, target) in enumerate(PAIRS)}
    rows = []
    for label, members in (groups | {"Mean": list(groups.values())}).items():
        pairs = np.ravel(members)
        targets = "".join(PAIRS[index][1] for index in pairs)
        for name in ("ml-rho", "ml-rho-unit", "cnn", "referee", "length"):
            found = [runs.results(f"adaptation/{name}/[{targets}]-{size}-*") for size in SIZES]
            published = DONG_ZHANG_TABLE_5.get(name.removesuffix("-unit"))
            paper = np.array(published)[pairs].mean(axis=0) + 1e-6 if published else [None] * 4
            cells = map(cell, ([kappa(result) for result in size] for size in found), paper)
            rhos = [result["rho"] for result in found[-1] if "rho" in result]
            rows.append([label, _label(name), *cells, cell(rhos) if rhos else "", len(found[-1])])
        rows.append([label, _HUMAN, *[cell([humans[target] for target in targets])] * 4, "", ""])
    return markdown(["Pair", "Method", *map(str, SIZES), "ρ at 100", "Runs"], rows)


TABLES = {
    "refnet-full": refnet_full,
    "refnet-mini": refnet_mini,
    "refnet-ablations": refnet_ablations,
    "in-domain": in_domain,
    "adaptation": adaptation,
}
