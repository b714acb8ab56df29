"""Finds a passage that has to do with neither the other essays nor the rest of its own."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.copying import echoed_runs
from anchormark.screening.passages import Passages
from anchormark.screening.pool import Comparison
from anchormark.screening.topic import Topic
from anchormark.screening.wording import Mask, Wording

RULE_FILE = Path(__file__).with_name("padding_rule.json")
Weights = Mapping[str, float]
# Chosen on development data.
_ODDNESS_AT_EVEN_ODDS, _DOUBT_WITHOUT_A_TOPIC = 4.7, 4.5
_USUAL_LIMIT, _ABOVE_THE_MEDIAN = 3.8, 3.5
_FOLLOWS_THE_MEDIAN, _LOWEST_MEDIAN, _CLASS_WORDS = 0.3, -4, (100, 600)
_DOUBT_BY_SHARE_CUT, _DOUBT_BY_KEY_WORDS = ((0.45, 0.7), (0, 5)), ((0.1, 0.4), (0, 1))
_WIDER_WHEN_SURE, _LEAST_CHANCE = 0.5, 0.02
_ASIDE, _TYPICAL_WORDS, _RAREST = 0.2, 200, 3e-6


@cache
def _weights() -> Weights:
    """`benchmarks.rebuild_padding_rule` fits them."""
    weights: Weights = json.loads(RULE_FILE.read_bytes())["weights"]
    return weights


def oddness_limit(pool: Comparison, topic: Topic) -> float:
    """Higher where honest essays look odd too: in a small class, or where they run long."""
    usual = float(np.median(unrelated(pool, topic)[0]))
    length = float(np.log(np.clip(pool.wording.lengths.mean(), *_CLASS_WORDS) / _TYPICAL_WORDS))
    limit = _USUAL_LIMIT + _FOLLOWS_THE_MEDIAN * max(usual, _LOWEST_MEDIAN) + length
    return max(limit, usual + _ABOVE_THE_MEDIAN)


def unrelated(comparison: Comparison, topic: Topic) -> tuple[Floats, Mask]:
    """Each essay's oddness, and the words that may well be padding if it has any.

    Oddness is the log odds of padding, plus a constant, averaged over where the padding could be.
    """
    wording, runs = comparison.wording, Passages(comparison.wording)
    logs = log_odds(comparison, runs, _weights()) + _ODDNESS_AT_EVEN_ODDS
    logs -= _DOUBT_WITHOUT_A_TOPIC * (1 - topic.unity) ** 0.5
    odds = np.exp(logs.clip(-50, 500))
    count, total = (np.bincount(runs.essay, each, len(wording.texts)) for each in (None, odds))
    oddness = np.log(total / np.maximum(count, 1) + 1e-9)
    # The surer the padding, the wider the reading of it, so that none is left to count.
    least = np.maximum(np.exp(-_WIDER_WHEN_SURE * oddness), _LEAST_CHANCE)
    padding = runs.covered(odds / total[runs.essay]) > least[wording.essay]
    # What fills most of an essay and has the class's key words is more often its story.
    doubt = np.interp(wording.mean(padding), *_DOUBT_BY_SHARE_CUT)
    doubt *= np.interp(topic.kept_to(comparison, padding), *_DOUBT_BY_KEY_WORDS)
    return oddness - doubt, padding


def log_odds(comparison: Comparison, runs: Passages, weights: Weights) -> Floats:
    """Linear in `weights`: cut off from the rest, foreign to the class, and in another's style."""
    wording = comparison.wording
    terms = {
        "constant": 1.0,
        "at an end": runs.at_an_end,
        "sentences split": runs.sentences_split,
        "share": runs.share,
        "an aside": np.maximum(_ASIDE - runs.share, 0),
        "shift in sentence length": _shift(wording, runs, wording.opens),
        "shift in commas": _shift(wording, runs, wording.commas),
    }
    total = _cut_off(wording, runs, weights) + _foreign(comparison, runs, weights)
    for name, term in terms.items():
        total += weights[name] * term
    return total


def _cut_off(wording: Wording, runs: Passages, weights: Weights) -> Floats:
    """How far a passage falls short of its share of the words that the essay keeps using."""
    uses = wording.term_uses
    # A thesis restated word for word would otherwise make all that lies between look cut off.
    echoes = np.bincount(wording.term, wording.within(*echoed_runs(wording)), len(uses))
    burst = (
        np.maximum(uses - 1 - echoes, 0)
        / wording.lengths[wording.term_essay]
        / (wording.term_frequency + _RAREST)
    )
    # The chance that a term falls on both sides of a quarter of the essay, scaled to other shares.
    straddles, scaled = 1 - 0.75**uses - 0.25**uses, np.sqrt(runs.share * (1 - runs.share) * 16 / 3)
    tie = np.log1p(0.43 * burst)
    expected = wording.term_total(tie * straddles)[runs.essay] * scaled
    # Where the essay dwells on unusual words, any part of it lacks many of them.
    dwelling = wording.term_total(np.log1p(0.1 * burst) * straddles)[runs.essay] * scaled
    shortfall = (expected - runs.shared(tie)) / np.sqrt(expected + 1)
    shortfall -= dwelling / np.sqrt(runs.words)
    # A short essay has had little cause to repeat itself.
    length = np.log(wording.lengths.clip(40, 800) / _TYPICAL_WORDS)[runs.essay]
    cut_off: Floats = shortfall * (weights["shortfall"] + weights["shortfall by length"] * length)
    return cut_off


def _foreign(comparison: Comparison, runs: Passages, weights: Weights) -> Floats:
    """How much a passage has its own subject and lacks the class's, while the rest keeps to it."""
    wording, root = comparison.wording, np.sqrt(runs.words)
    # Uses count by their square root, as a word once used is likely to be used again.
    uses = np.sqrt(wording.term_uses)
    surprise = -np.log(-np.expm1(-_TYPICAL_WORDS * comparison.rate))
    own_subject = runs.own(
        weights["own words repeated"] * (uses - 1) * surprise
        + weights["own words on topic"] * uses * comparison.topical
    )
    lift = np.log(comparison.rate / (wording.term_frequency + _RAREST))
    strays, keeps = (
        (per_term * ~wording.term_neutral / uses)[wording.term]
        for per_term in (
            weights["words shared"] * comparison.share + weights["words favoured"] * lift,
            weights["rest on topic"] * comparison.topical
            + weights["rest shunned"] * np.minimum(lift, 0)
            + weights["rest shared"] * comparison.share,
        )
    )
    key_words = np.sqrt(runs.total((comparison.keyness / uses)[wording.term]))
    rest = (wording.total(keeps)[runs.essay] - runs.total(keeps)) / runs.rest
    foreign: Floats = (own_subject + runs.total(strays)) / root + rest * root
    return foreign + weights["key words"] * key_words


def _shift(wording: Wording, runs: Passages, habit: Mask) -> Floats:
    """In standard errors, how far a habit's rate in a passage is from the whole essay's."""
    count = wording.total(habit)[runs.essay]
    variance = (count + 1) * runs.share * (1 - runs.share)
    shift: Floats = np.abs(runs.total(habit) - count * runs.share) / np.sqrt(variance)
    return shift
