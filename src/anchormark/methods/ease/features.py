"""Chooses the useful n-grams and scales the features, as Phandi, Chai and Ng (2015) do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from anchormark.arrays import Floats
from anchormark.representations.ease_features import PromptWords, Reading, dense_features
from anchormark.representations.word_hashes import Hashes, commonest, places_in


def counts_of(vocabulary: Hashes, bags: Sequence[Hashes]) -> NDArray[np.intp]:
    size = len(vocabulary)
    rows = [np.bincount(places_in(vocabulary, bag), minlength=size + 1)[:size] for bag in bags]
    return np.array(rows).reshape(len(bags), size)


def fisher_p_values(present: NDArray[np.bool_], good: NDArray[np.bool_]) -> Floats:
    """Fisher's exact test, two-sided, of each column's presence against good or bad."""
    # scipy's `fisher_exact` agrees, but would take most of a fit's time.
    goods, bads = int(good.sum()), int((~good).sum())
    log_factorial = gammaln(np.arange(len(good) + 1) + 1)

    def log_ways(among: int, chosen: NDArray[np.intp]) -> Floats:
        return np.asarray(
            log_factorial[among] - log_factorial[chosen] - log_factorial[among - chosen]
        )

    values = []
    for users, good_users in zip(present.sum(axis=0), present[good].sum(axis=0), strict=True):
        possible = np.arange(max(0, users - bads), min(users, goods) + 1)
        ways = log_ways(goods, possible) + log_ways(bads, users - possible)
        as_rare = ways[ways <= ways[good_users - possible[0]] + 1e-9]
        values.append(np.exp(as_rare - log_ways(len(good), users)).sum())
    return np.array(values)


def good_among(marks: Floats) -> NDArray[np.bool_]:
    """At or above the mean mark, which rounding may have put a hair too high."""
    return np.asarray(marks >= marks.mean() - 1e-9)


def useful_ngrams(bags: Sequence[Hashes], good: NDArray[np.bool_], among: int, keep: int) -> Hashes:
    """The frequent n-grams that best tell good essays from bad ones."""
    frequent = commonest(bags, among)
    p_values = fisher_p_values(counts_of(frequent, bags) > 0, good)
    return np.sort(frequent[np.argsort(p_values, kind="stable")[:keep]])


@dataclass(frozen=True)
class Features:
    """Turns essays into rows: scaled dense features, log counts of n-grams, and a constant."""

    prompt: PromptWords
    written: Hashes
    stemmed: Hashes
    low: Floats
    span: Floats
    dense_range: Floats

    def rows(self, essays: Sequence[Reading]) -> Floats:
        dense = np.array([dense_features(essay, self.prompt) for essay in essays])
        counts = [
            np.log1p(counts_of(ngrams, [essay.bags[kind] for essay in essays]))
            for kind, ngrams in enumerate((self.written, self.stemmed))
        ]
        # A feature that barely varied among a few marked essays must not decide a new one's mark.
        scaled = ((dense - self.low) / self.span).clip(-1, 2) * self.dense_range
        return np.hstack([scaled, *counts, np.ones((len(essays), 1))])


def bounds(essays: Sequence[Reading], prompt: PromptWords) -> tuple[Floats, Floats]:
    """The minimum and the range of each dense feature. One that never varies scales to zero."""
    dense = np.array([dense_features(essay, prompt) for essay in essays])
    span = np.ptp(dense, axis=0)
    return dense.min(axis=0), np.where(span > 0, span, np.inf)
