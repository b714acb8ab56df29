"""Checks the judgement fit, and measures what judgements are worth.

python -m benchmarks.judgements DATA

First, van Daal et al.'s real decisions: the fit beside `choix`, and its reliability beside the
published one. Then ASAP classes of 50, judged and marked by rater 1 and scored against rater 2.
"""

from collections import defaultdict

import choix
import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from anchormark.essays.text import Text
from anchormark.methods import length, referee
from anchormark.methods.protocol import Settings, Task
from anchormark.methods.referee.class_levels import ClassLevels
from anchormark.methods.referee.observations import Observations
from anchormark.methods.referee.posterior import Prior, posterior
from anchormark.review.pairing import next_pair
from anchormark.review.sampling import design_of, spread_sample
from benchmarks.accuracy.protocols import rounded_qwk
from benchmarks.corpora import asap, grouped, read_rows
from benchmarks.parts import Parts
from benchmarks.results import figure, table_head, table_row

PUBLISHED = {"Daal2017_sample1": 0.819, "Daal2017_sample2": 0.782}
PRIOR_VARIANCES = (4.0, 16.0)
CLASS_SIZE = 50
COUNTS = (0, 1, 25, 50, 100, 250, 500)
ANCHORS = (5, 10)


def abilities(count, pairs, variance):
    """The product's fit with no essays to go by: Bradley-Terry under a plain Gaussian prior."""
    seen = Observations.of(Task([], np.full(count, np.nan), 0, judgements=pairs))
    mixed = ClassLevels(np.empty(0), np.empty(0))
    prior = Prior(np.zeros(count), variance * np.eye(count), 0, 1, np.zeros((1, 1)), 1, mixed)
    return variance * posterior(prior, seen).weights


def reliability(fitted, pairs):
    """Scale separation reliability: the share of the observed variance that is not error."""
    chance = expit(np.subtract(*fitted[np.transpose(pairs)]))
    information = np.bincount(np.ravel(pairs), np.repeat(chance * (1 - chance), 2))
    return float(1 - np.mean(1 / information) / fitted.var(ddof=1))


def real_decisions(arguments):
    decisions = read_rows(arguments.data / "judgements/decisions.tsv")
    columns = ["study", "essays", "decisions", "prior variance", "largest gap to choix"]
    print(table_head([*columns, "reliability", "published"]))
    for study, rows in grouped(decisions, "study").items():
        names, pairs = np.unique([(r["winner"], r["loser"]) for r in rows], return_inverse=True)
        pairs = pairs.reshape(-1, 2).tolist()
        for variance in PRIOR_VARIANCES:
            ours = abilities(len(names), pairs, variance)
            theirs = choix.opt_pairwise(len(names), pairs, alpha=0.5 / variance, tol=1e-10)
            sizes = [study, len(names), len(pairs), variance, f"{np.abs(ours - theirs).max():.0e}"]
            print(table_row([*sizes, figure(reliability(ours, pairs)), figure(PUBLISHED[study])]))


def one_class(texts, settings, first, second, levels, random):
    """Rater 1 prefers the essay with their higher mark, and tosses a coin between equals."""
    everyone, found = np.arange(len(texts)), {}

    def estimates(marked, judgements, method=referee):
        positions = np.where(np.isin(everyone, marked), first, np.nan)
        task = Task(texts, positions, levels, judgements=judgements)
        return method.fit([task], [], settings).model.estimate(texts, 0)

    def agreement(marked, estimated):
        rest = np.setdiff1d(everyone, marked)
        return rounded_qwk(second[rest], estimated[rest], levels)

    judgements, order = [], estimates([], [])
    ranked = np.argsort(order).tolist()
    sample = spread_sample(ranked, max(ANCHORS), (), (), design_of(texts, order)[ranked])
    anchors = {size: sample[:size] for size in ANCHORS if np.ptp(first[sample[:size]])}
    for count in COUNTS:
        ranked_ids = np.argsort(order).tolist()
        while len(judgements) < count:
            pair = random.permutation(next_pair(ranked_ids, judgements)).tolist()
            judgements.append(tuple(sorted(pair, key=lambda row: -first[row])))
        order = estimates([], judgements)
        found[f"{count} judgements", "order"] = spearmanr(order, second).statistic
        for size, marked in anchors.items():
            found[f"{count} judgements", size] = agreement(marked, estimates(marked, judgements))
    plain = choix.ilsr_pairwise(len(texts), judgements, alpha=0.01)
    found[f"{COUNTS[-1]} judgements, choix", "order"] = spearmanr(plain, second).statistic
    found["length only", "order"] = spearmanr(list(map(len, texts)), second).statistic
    found["rater 1 marks all", "order"] = spearmanr(first, second).statistic
    for size, marked in anchors.items():
        found["length only", size] = agreement(marked, estimates(marked, [], length))
        found["rater 1 marks all", size] = agreement(marked, first)
    return found


def simulated(arguments):
    found = defaultdict(list)
    for number, unit in enumerate(asap(arguments.data)):
        raters = np.array([unit.values("rater1"), unit.values("rater2")])
        raters -= raters.min()
        for fold in range(min(arguments.draws, len(unit.folds))):
            random = np.random.default_rng([number, fold])
            scored = random.permutation(unit.split(fold, arguments.on)[1])
            for rows in scored[: 2 * CLASS_SIZE].reshape(2, -1):
                texts = [Text.of(unit.rows[row]["text"]) for row in rows]
                essays = texts, Settings(arguments.preset), *raters[:, rows]
                for key, value in one_class(*essays, int(raters.max()) + 1, random).items():
                    found[key].append(value)
    print(table_head(["evidence", "order (Spearman)", *(f"QWK, {n} marks" for n in ANCHORS)]))
    for row in dict.fromkeys(row for row, _ in found):
        values = (found.get((row, column)) for column in ("order", *ANCHORS))
        print(table_row([row, *(figure(own and float(np.mean(own))) for own in values)]))


if __name__ == "__main__":
    Parts(__doc__, "runs/judgements", real_decisions, simulated).run()
