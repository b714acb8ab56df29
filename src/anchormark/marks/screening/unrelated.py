"""Finds a passage that has to do with neither the other essays nor the rest of its own."""

import numpy as np

from anchormark.marks.screening.passages import Passages
from anchormark.marks.screening.pool import Comparison
from anchormark.marks.screening.wording import Mask, Wording
from anchormark.methods.protocol import Floats

# Chosen on development data.
_LEAST_ODDNESS_BY_POOL_SIZE = (30, 200), (4.0, 3.7)
_ABOVE_THE_MEDIAN = 3.5
_WIDER_WHEN_SURE, _LEAST_CHANCE = 0.5, 0.02
_ASIDE, _TYPICAL_WORDS, _RAREST = 0.2, 200, 3e-6


def oddness_limit(pool: Comparison, unity: float) -> float:
    """Higher where honest essays look odd too, as in a small class, whose words are often new."""
    usual = float(np.median(unrelated(pool, unity)[0]))
    least = float(np.interp(pool.essays, *_LEAST_ODDNESS_BY_POOL_SIZE))
    return max(least, usual + _ABOVE_THE_MEDIAN)


def unrelated(comparison: Comparison, unity: float) -> tuple[Floats, Mask]:
    """Each essay's oddness, and the words that may well be padding if it has any.

    Oddness is the log odds of padding, plus a constant, averaged over where the padding could be.
    """
    wording, runs = comparison.wording, Passages(comparison.wording)
    odds = np.exp(_oddness(comparison, runs, unity).clip(-50, 500))
    count, total = (np.bincount(runs.essay, each, len(wording.texts)) for each in (None, odds))
    oddness = np.log(total / np.maximum(count, 1) + 1e-9)
    # The surer the padding, the wider the reading of it, so that none is left to count.
    least = np.maximum(np.exp(-_WIDER_WHEN_SURE * oddness), _LEAST_CHANCE)
    return oddness, runs.covered(odds / total[runs.essay]) > least[wording.essay]


def _oddness(comparison: Comparison, runs: Passages, unity: float) -> Floats:
    """A linear rule: cut off from the rest, foreign to the class, and in another's style."""
    wording = comparison.wording
    style = _shift(wording, runs, wording.opens) + 0.5 * _shift(wording, runs, wording.commas)
    shape = 1.7 * runs.at_an_end - 1.3 * runs.sentences_split - 4.6 * runs.share
    shape -= 37 * np.maximum(_ASIDE - runs.share, 0)
    # A short essay has had little cause to repeat itself.
    trust = 2.2 + 0.75 * np.log(wording.lengths.clip(40, 800) / _TYPICAL_WORDS)
    evidence = trust[runs.essay] * _cut_off(wording, runs) + _foreign(comparison, runs) + style
    oddness: Floats = 5.6 + evidence + shape - 3.7 * (1 - unity) ** 0.5
    return oddness


def _cut_off(wording: Wording, runs: Passages) -> Floats:
    """How far a passage falls short of its share of the words that the essay keeps using."""
    uses = wording.term_uses
    burst = (uses - 1) / wording.lengths[wording.term_essay] / (wording.term_frequency + _RAREST)
    # The chance that a term falls on both sides of a quarter of the essay, scaled to other shares.
    straddles, scaled = 1 - 0.75**uses - 0.25**uses, np.sqrt(runs.share * (1 - runs.share) * 16 / 3)
    tie = np.log1p(0.43 * burst)
    expected = wording.term_total(tie * straddles)[runs.essay] * scaled
    # Where the essay dwells on unusual words, any part of it lacks many of them.
    dwelling = wording.term_total(np.log1p(0.1 * burst) * straddles)[runs.essay] * scaled
    shortfall: Floats = (expected - runs.shared(tie)) / np.sqrt(expected + 1)
    shortfall -= 0.95 * dwelling / np.sqrt(runs.words)
    return shortfall


def _foreign(comparison: Comparison, runs: Passages) -> Floats:
    """How much a passage has its own subject and lacks the class's, while the rest keeps to it."""
    wording, root = comparison.wording, np.sqrt(runs.words)
    # Uses count by their square root, as a word once used is likely to be used again.
    weight = np.sqrt(wording.term_uses)
    surprise = -np.log(-np.expm1(-_TYPICAL_WORDS * comparison.rate))
    own_subject = runs.own((weight - 1) * surprise - 1.2 * weight * comparison.topical)
    lift = np.log(comparison.rate / (wording.term_frequency + _RAREST))
    strays, keeps = (
        (per_term * ~wording.term_neutral / weight)[wording.term]
        for per_term in (
            1.4 * comparison.share - 0.5 * lift,
            0.45 * comparison.topical + 1.3 * np.minimum(lift, 0) - 2.1 * comparison.share,
        )
    )
    key_words = np.sqrt(runs.total((comparison.keyness / weight)[wording.term]))
    rest = (wording.total(keeps)[runs.essay] - runs.total(keeps)) / runs.rest
    foreign: Floats = (own_subject + runs.total(strays)) / root - 1.2 * key_words + rest * root
    return foreign


def _shift(wording: Wording, runs: Passages, habit: Mask) -> Floats:
    """In standard errors, how far a habit's rate in a passage is from the whole essay's."""
    count = wording.total(habit)[runs.essay]
    variance = (count + 1) * runs.share * (1 - runs.share)
    shift: Floats = np.abs(runs.total(habit) - count * runs.share) / np.sqrt(variance)
    return shift
