"""Fits all the traits of one prompt from one representation of its essays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.protocol import Task
from anchormark.methods.referee import calibration
from anchormark.methods.referee.hints import Hints, Lesson
from anchormark.methods.referee.inference import Latent, Process
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.shared_wording import users_of
from anchormark.methods.referee.space import Space, ngram_emphasis
from anchormark.representations.features import Features

_MOST_IN_POOL = 2000


@dataclass(frozen=True)
class FittedPrompt:
    predictor: Predictor
    estimates: Floats
    held_out: Floats
    """Like `estimates`, a row an essay and a column a trait; NaN where there is no mark."""
    unaided: Floats
    """The prior's score of each essay."""


def fit_prompt(
    traits: Sequence[Task],
    features: Features,
    related: Sequence[Task] = (),
    lessons: Sequence[Lesson] = (),
    share_traits: bool = True,
) -> FittedPrompt:
    pool = features[:_MOST_IN_POOL]
    space = Space.around(pool)
    hints = Hints.on(space.place(pool), lessons)
    emphasis = ngram_emphasis(pool, max(len(task.marked) for task in traits))
    process = Process(features, space, hints, emphasis)
    blocks = (features[at : at + _MOST_IN_POOL] for at in range(0, len(features), _MOST_IN_POOL))
    prior = np.concatenate([space.place(block).dense @ hints.overall for block in blocks])
    levels, spreads = np.transpose(
        [calibration.level_and_spread(t, prior, related) for t in traits]
    )
    targets = (np.column_stack([task.positions for task in traits]) - levels) / spreads

    latents = [process.infer(task, own) for task, own in zip(traits, targets.T, strict=True)]
    predictor = _predictor(process, latents)
    estimates = predictor(features)
    unmarked = np.isnan(targets)
    unseen = np.where(unmarked, estimates, np.column_stack([each.held_out for each in latents]))
    matrix = np.eye(len(traits))
    if share_traits and len(traits) > 1 and not unmarked.all():
        matrix, unseen = calibration.shared_between_traits(unseen, targets)

    stretches = np.array(list(map(calibration.stretch, unseen.T, targets.T)))
    slopes = spreads * stretches
    shifts = levels + spreads * unseen.mean(axis=0) * (1 - stretches)
    return FittedPrompt(
        replace(predictor, mixing=matrix * slopes, shifts=shifts),
        estimates @ (matrix * slopes) + shifts,
        np.where(unmarked, np.nan, unseen * slopes + shifts),
        prior,
    )


def _predictor(process: Process, latents: Sequence[Latent]) -> Predictor:
    roughs = [each.rough for each in latents if each.rough]
    columns = [*latents, *roughs]
    essay_weights = np.stack([each.essay_weights for each in columns], axis=-1)
    rows = np.flatnonzero(essay_weights.any(axis=(0, 2)))
    anchors = process.points(rows)
    buckets = np.flatnonzero(users_of(anchors.ngrams))
    return Predictor(
        process.space,
        process.hints.overall,
        np.array([each.offset for each in columns]),
        np.column_stack([each.dense_weights for each in columns]),
        buckets,
        anchors.ngrams[:, buckets].T @ essay_weights[0, rows] * process.emphasis[buckets, None],
        anchors.dense,
        essay_weights[1:, rows],
        np.flatnonzero([each.rough is not None for each in latents]),
        np.nan_to_num([each.held_out[rows] for each in roughs]),
        np.eye(len(latents)),
        np.zeros(len(latents)),
    )
