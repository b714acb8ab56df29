"""The scorers under test. Each learns from columns of marks and says what it makes of essays."""

from dataclasses import dataclass, field

import numpy as np

import anchormark
from anchormark.essays.in_memory import collection_of
from anchormark.essays.scale import Scale
from anchormark.methods import length
from anchormark.methods.protocol import Settings, Task


@dataclass(frozen=True)
class Problem:
    texts: list[str]
    columns: dict[str, np.ndarray]
    """Marks as values on the scale, NaN where unmarked."""
    scales: dict[str, Scale]
    to_score: list[str]
    related: list = field(default_factory=list)
    are_traits: bool = False
    """If not, the columns are independent draws that only share one reading of the essays."""


def referee(preset):
    def run(problem):
        scorer = anchormark.fit(
            problem.texts,
            problem.columns,
            scale=problem.scales,
            preset=preset,
            related=problem.related,
            between_steps=True,
            options={"share_traits": problem.are_traits},
        )
        return {
            name: {
                "estimate": [result.estimate for result in results],
                "range": [(result.low, result.high) for result in results],
                "held": [result.source == "held" for result in results],
                "distrusted": scorer.standard(trait=name).doubt is not None,
            }
            for name, results in scorer.mark(collection_of(problem.to_score)).items()
        }

    return run


def length_only(problem):
    """The method `length` on the essays as they are, with no screen."""
    answers = {}
    for name, marks in problem.columns.items():
        model = length.fit([Task(problem.texts, marks, 0)], [], Settings()).model
        answers[name] = {"estimate": model.estimate(problem.to_score, 0).tolist()}
    return answers


def tuned_tfidf_ridge(problem):
    """Word and character n-grams. Leave-one-out picks the penalty and restores the spread."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    vectoriser = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|\S"),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, min_df=2),
    )
    known, new = vectoriser.fit_transform(problem.texts), vectoriser.transform(problem.to_score)
    answers = {}
    for name, marks in problem.columns.items():
        rows = np.flatnonzero(~np.isnan(marks))
        answers[name] = {"estimate": stretched_ridge(known[rows], marks[rows])(new).tolist()}
    return answers


def stretched_ridge(features, marks):
    """A function from features to estimates."""
    from sklearn.linear_model import RidgeCV

    model = RidgeCV(np.logspace(-2, 2, 9), store_cv_results=True).fit(features, marks)
    error = model.cv_results_.mean(axis=0).min()
    stretch = 1 / np.sqrt(max(1 - error / marks.var(), 0.16))
    return lambda new: marks.mean() + stretch * (model.predict(new) - marks.mean())


SYSTEMS = {
    "referee": referee("standard"),
    "fast": referee("fast"),
    "length": length_only,
    "tfidf": tuned_tfidf_ridge,
}
