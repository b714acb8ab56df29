"""Writes rsmtool_answers.json: small invented inputs, with RSMTool's answers for them.

Run it in an environment of its own, after `pip install rsmtool==12.0.0`.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from rsmtool.analyzer import Analyzer
from rsmtool.fairness_utils import get_fairness_analyses
from rsmtool.preprocessor import FeaturePreprocessor
from rsmtool.utils.prmse import prmse_true

FIGURES = ["wtkappa", "exact_agr", "adj_agr", "corr", "SMD"]


def invented(seed, count, levels, second_share, score_step):
    random = np.random.default_rng(seed)
    levels = np.array(levels)
    quality = random.uniform(levels[0], levels[-1], count)
    noise = np.ptp(levels) / 7

    def rater():
        seen = quality + random.normal(0, noise, count)
        return levels[np.abs(seen[:, None] - levels).argmin(axis=1)].astype(float)

    group = random.choice(list("abc"), count, p=[0.5, 0.3, 0.2])
    score = quality + random.normal(0.1, 1.5 * noise, count) + noise * (group == "b")
    second = np.where(random.random(count) < second_share, rater(), np.nan)
    score = (np.round(score / score_step) * score_step).round(3)
    return pd.DataFrame({"sc1": rater(), "sc2": second, "raw": score, "group": group})


def answers(frame, low, high):
    frame = frame.assign(raw_trim=FeaturePreprocessor().trim(frame["raw"], low, high))
    frame["raw_trim_round"] = np.rint(frame["raw_trim"])
    scores, analyzer = frame.drop(columns="group"), Analyzer()
    system, _, raters = analyzer.compute_metrics(scores, include_second_score=True)
    degradation, _ = analyzer.compute_degradation_and_disattenuated_correlations(scores)
    by_group, _ = analyzer.compute_metrics_by_group(frame.drop(columns="sc2"), "group")
    _, tables = get_fairness_analyses(frame.copy(), "group", "raw_trim")
    fairness = tables["fairness_metrics_by_group"]
    return {
        "rounded": system.loc["raw_trim_round", FIGURES].to_dict(),
        "unrounded": system.loc["raw_trim", FIGURES].to_dict(),
        "raters": raters.iloc[0][FIGURES].to_dict(),
        "qwk_degradation": degradation.loc["raw_trim_round", "wtkappa"],
        "correlation_degradation": degradation.loc["raw_trim", "corr"],
        "prmse": prmse_true(frame["raw_trim"].to_numpy(), frame[["sc1", "sc2"]].to_numpy()),
        "differences": by_group["DSM.raw_trim"].drop("All data").to_dict(),
        "analyses": {
            name.lower().replace(" ", "_"): {
                "r2": fairness.loc["R2", name],
                "p": fairness.loc["sig", name],
                "effects": tables[f"estimates_{short}_by_group"]["estimate"].iloc[1:].to_dict(),
            }
            for short, name in zip(("osa", "osd", "csd"), fairness.columns, strict=False)
        },
    }


CASES = {
    "every essay marked twice": (30, range(1, 7), 1, 0.001),
    "zeros, and gaps in the second marks": (40, range(4), 0.4, 0.001),
    "scores half way between marks": (30, range(1, 6), 0.7, 0.5),
    "absent levels": (24, [1, 2, 6], 1, 1),
    "a long scale": (60, range(31), 0.5, 0.01),
}

if __name__ == "__main__":
    lines = []
    for seed, (name, (count, levels, share, step)) in enumerate(CASES.items()):
        frame = invented(seed, count, levels, share, step)
        case = {
            "scale": f"{levels[0]}:{levels[-1]}",
            "input": json.loads(frame.to_json(orient="values")),
            "answers": answers(frame, levels[0], levels[-1]),
        }
        lines.append(f"{json.dumps(name)}: {json.dumps(case, allow_nan=False)}")
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    Path(__file__).with_name("rsmtool_answers.json").write_text(text)
