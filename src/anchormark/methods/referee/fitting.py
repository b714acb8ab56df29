"""Fits all the traits of one prompt from one representation of its essays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchormark.arrays import Floats
from anchormark.methods.protocol import Markers, Task
from anchormark.methods.referee import calibration, styles
from anchormark.methods.referee.inference import Latent, infer
from anchormark.methods.referee.observations import Observations, Rows
from anchormark.methods.referee.predictor import Predictor
from anchormark.methods.referee.prior_scores import (
    ACCURACY,
    COVERAGE,
    OVERALL,
    PriorScores,
    RelatedScore,
)
from anchormark.methods.referee.process import Process
from anchormark.methods.referee.shared_wording import users_of
from anchormark.methods.referee.space import Space, ngram_scales
from anchormark.methods.referee.strays import strays_among
from anchormark.representations.features import Features

_MOST_IN_POOL = 2000


@dataclass(frozen=True)
class FittedTrait:
    """One task's part of a `Fit`, which says what each field is."""

    held_out: Floats
    unaided: Floats
    held_out_gaps: Floats
    strays: Rows
    markers: Markers | None


@dataclass(frozen=True)
class FittedPrompt:
    predictor: Predictor
    estimates: Floats
    """A row an essay and a column a trait."""
    traits: list[FittedTrait]


@dataclass(frozen=True)
class _Trait:
    """A trait in standard units, where 0 is `level` and 1 is `spread` steps."""

    latent: Latent
    targets: Floats
    """Each essay's mean mark on the markers' mean standard, or NaN."""
    level: float
    spread: float
    strays: Rows
    markers: Markers | None


def fit_prompt(
    tasks: Sequence[Task],
    features: Features,
    related: Sequence[RelatedScore] = (),
    share_traits: bool = True,
) -> FittedPrompt:
    pool = features[:_MOST_IN_POOL]
    space = Space.around(pool)
    prior_scores = PriorScores.on(space.place(pool), related, bool(pool.coverage.size))
    marks = max(len(task.marked) for task in tasks)
    process = Process(features, space, prior_scores, ngram_scales(pool, marks))
    blocks = (features[at : at + _MOST_IN_POOL] for at in range(0, len(features), _MOST_IN_POOL))
    scores = np.concatenate([prior_scores(space.place(block)) for block in blocks])
    traits = [_trait(task, process, scores) for task in tasks]

    predictor = _predictor(process, [trait.latent for trait in traits])
    estimates = predictor(features)
    targets = np.column_stack([trait.targets for trait in traits])
    held_out = np.column_stack([trait.latent.held_out for trait in traits])
    unseen = np.where(np.isnan(targets), estimates, held_out)
    matrix = np.eye(len(traits))
    if share_traits and len(traits) > 1 and not np.isnan(targets).all():
        matrix, unseen = calibration.shared_between_traits(unseen, targets)

    levels, spreads = np.transpose([(trait.level, trait.spread) for trait in traits])
    stretches = np.array(list(map(calibration.stretch, unseen.T, targets.T)))
    slopes = spreads * stretches
    shifts = levels + spreads * unseen.mean(axis=0) * (1 - stretches)
    fitted = [
        FittedTrait(
            np.where(np.isnan(task.positions), np.nan, own),
            -scores[:, OVERALL] if task.shorter_is_better else scores[:, OVERALL],
            trait.latent.held_out_gaps * slope,
            trait.strays,
            trait.markers,
        )
        for task, trait, own, slope in zip(
            tasks, traits, (unseen * slopes + shifts).T, slopes, strict=True
        )
    ]
    finished = replace(predictor, mixing=matrix * slopes, shifts=shifts)
    return FittedPrompt(finished, estimates @ finished.mixing + shifts, fitted)


def _trait(task: Task, process: Process, scores: Floats) -> _Trait:
    given = Observations.of(task)
    ways, foretelling = list(styles.STYLES), [OVERALL, ACCURACY]
    if (coverage := process.features.coverage).size:
        likeness = float(np.mean(scores[:, COVERAGE] * scores[:, OVERALL]))
        ways, foretelling = styles.with_scheme(coverage.std(), likeness), [*foretelling, COVERAGE]
    stray = strays_among(given.marks, scores[given.rows][:, foretelling])
    seen = given.keeping(~stray)
    level, spread = calibration.level_and_spread(seen.marks, scores[seen.rows, OVERALL])
    seen = replace(seen, marks=(seen.marks - level) / spread)
    sign = -1 if task.shorter_is_better else 1
    latent = infer(process, seen, [replace(s, overall=sign * s.overall) for s in ways])
    markers = Markers(
        seen.names,
        -latent.offsets * spread,
        latent.offset_covariance * spread**2,
        np.sqrt(latent.noises) * spread,
    )
    return _Trait(
        latent,
        seen.by_essay(seen.marks - latent.offsets[seen.markers], len(scores)),
        level,
        spread,
        np.unique(given.rows[stray]),
        markers if len(seen.names) > 1 else None,
    )


def _predictor(process: Process, latents: Sequence[Latent]) -> Predictor:
    columns = [each.weights for each in latents] + [each.rough for each in latents if each.rough]
    essay_weights = np.stack([each.essays for each in columns], axis=-1)
    rows = np.flatnonzero(essay_weights.any(axis=(0, 2)))
    anchors = process.points(rows)
    buckets = np.flatnonzero(users_of(anchors.ngrams))
    ngram_weights = anchors.ngrams[:, buckets].T @ essay_weights[0, rows]
    return Predictor(
        process.space,
        process.prior_scores.overall,
        np.array([each.level for each in columns]),
        np.column_stack([each.dense for each in columns]),
        buckets,
        ngram_weights * process.ngram_scales[buckets, None],
        anchors.dense,
        essay_weights[1:, rows],
        np.flatnonzero([each.rough is not None for each in latents]),
        np.nan_to_num([each.held_out[rows] for each in latents if each.rough]),
        np.eye(len(latents)),
        np.zeros(len(latents)),
    )
