"""What an assignment takes from earlier ones: anchors, related prompts, or a model file."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import EarlierClass, EarlierModel, Submission
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.scale import Scale, read_number
from anchormark.marks.advice import FEWEST_MARKS
from anchormark.methods.protocol import Settings
from anchormark.scoring.choices import chosen_for
from anchormark.scoring.loading import scorer_in
from anchormark.scoring.scorer import Scorer
from anchormark.storage.model_file import refusing_damage

_MARKS_TO_STAND_ALONE = 25
_MARKS_TO_HALF_CORRECT = 2
"""With so many marks, their mean gap from an earlier model is taken as half luck, half real."""


def earlier_class(key: str, record: Record, same_prompt: bool) -> EarlierClass:
    """Another assignment's marked essays, without their headings or other columns."""
    marked = [own for own in record.essays.values() if own.lessons and not own.submitted.problem]
    if not marked:
        raise AnchormarkError(
            f"{record.setup.title or record.collection.name} has no marks, so there is nothing to "
            "learn from it. Give marked essays."
        )
    essays = (
        Submission(essay.id, essay.text, essay.where, essay.prompt)
        for essay in (own.submitted for own in marked)
    )
    return EarlierClass(
        key,
        record.setup.title or record.collection.name,
        same_prompt,
        tuple(essays),
        tuple(map(_on_one_standard, marked)),
        record.setup.scales,
    )


def _on_one_standard(own: EssayRecord) -> dict[str, str]:
    marks = own.essay_with(own.lessons).marks
    return {trait: str(own.moderated.get(trait, mark)) for trait, mark in marks.items()}


def is_model_file(path: Path) -> bool:
    return path.suffix.lower() == ".anchormark"


def earlier_model(key: str, path: Path) -> EarlierModel:
    with refusing_damage(path.name):
        return EarlierModel(key, path.name, path.read_bytes())


def anchors(earlier: EarlierClass, record: Record) -> Iterator[Essay]:
    """Its essays as members of this class, with their marks under this class's traits."""
    theirs = {trait for marks in earlier.marks for trait in marks}
    ours, prompts = record.setup.traits, record.collection.by_prompt()
    names = dict(zip(theirs, ours, strict=True)) if len(theirs) == len(ours) == 1 else {}
    names = names or {trait: trait for trait in ours if trait in theirs}
    if not names:
        raise AnchormarkError(
            f"{earlier.title} was marked for {', '.join(sorted(theirs))}, and this class for "
            f"{', '.join(ours)}. Anchors need a trait with the same name."
        )
    for old, new in names.items():
        before, now = chosen_for("", old, earlier.scales), record.scale(new)
        if before and now and before != now:
            raise _other_scale(earlier.title, before, now)
    answered = {submission.prompt for submission in earlier.essays}
    alone = len(prompts) == len(answered) == 1
    if not alone and answered.isdisjoint(prompts):
        raise AnchormarkError(
            f"{earlier.title} and this class name different prompts. Give anchors for the same one."
        )
    for submission, marks in zip(earlier.essays, earlier.marks, strict=True):
        if alone or submission.prompt in prompts:
            yield replace(
                submission.essay,
                id=f"{submission.id} ({earlier.title})",
                prompt=next(iter(prompts)) if alone else submission.prompt,
                marks={names[trait]: mark for trait, mark in marks.items() if trait in names},
            )


def related(earlier: EarlierClass) -> Collection:
    """Marks on a known scale become steps, so that any scale will do."""

    def steps(trait: str, mark: str, prompt: str) -> str:
        scale = chosen_for(prompt, trait, earlier.scales)
        return str(scale.position(mark, between_steps=True)) if scale else mark

    essays = tuple(
        replace(own.essay, marks={t: steps(t, mark, own.prompt) for t, mark in marks.items()})
        for own, marks in zip(earlier.essays, earlier.marks, strict=True)
    )
    traits = Counter(trait for marks in earlier.marks for trait in marks)
    taught = tuple(trait for trait, count in sorted(traits.items()) if count >= FEWEST_MARKS)
    return Collection(earlier.title, essays, taught or tuple(traits))


def opened(earlier: EarlierModel, record: Record, device: str = "cpu") -> Scorer:
    """The file's model, if it marks this class's traits on their scales."""
    scorer = named_for(
        record, scorer_in(io.BytesIO(earlier.file), earlier.title, Settings(device=device))
    )
    if set(scorer.traits) != set(record.setup.traits):
        raise AnchormarkError(
            f"{earlier.title} marks {', '.join(scorer.traits)}, and this class is marked for "
            f"{', '.join(record.setup.traits)}. Give the class the same traits."
        )
    for standard in scorer.standards:
        before, now = standard.scale, record.scale(standard.trait, standard.prompt)
        if before and now and not _lies_on(before, now):
            raise _other_scale(earlier.title, before, now)
    return scorer


def named_for(record: Record, scorer: Scorer) -> Scorer:
    """A model of one trait marks a class of one trait, whatever each calls it."""
    if len(record.setup.traits) > 1 or len(scorer.traits) > 1:
        return scorer
    renamed = (replace(standard, trait=record.setup.traits[0]) for standard in scorer.standards)
    return replace(scorer, standards=tuple(renamed))


def better_of(
    own: Scorer, earlier: EarlierModel, record: Record, taught: Collection, device: str
) -> Scorer:
    """The earlier model, moved towards this class's marks, until those can stand alone.

    A model file has no text to learn from again, so its anchors cannot simply join the class.
    """
    scorer = opened(earlier, record, device)
    unmarked = [replace(essay, marks={}) for essay in taught.essays]
    results = scorer.mark(replace(taught, essays=tuple(unmarked)))
    sources = [result.source for trait in results.values() for result in trait]
    enough = min(_MARKS_TO_STAND_ALONE, *(len(standard.anchors) for standard in scorer.standards))
    if 2 * sources.count("held") > len(sources):
        enough = 0
    if own.traits == scorer.traits and not any(
        standard.doubt or len(standard.anchors) < enough for standard in own.standards
    ):
        return own
    shifts = []
    for standard in scorer.standards:
        estimates = (result.estimate for result in results[standard.trait])
        gaps = [
            gap
            for essay, estimate in zip(taught.essays, estimates, strict=True)
            if scorer.prompt_of(essay) == standard.prompt
            and (gap := _gap(essay.marks, standard.trait, estimate, standard.scale)) is not None
        ]
        shifts.append(sum(gaps) / (len(gaps) + _MARKS_TO_HALF_CORRECT))
    return scorer.shifted(shifts)


def _gap(
    marks: Mapping[str, str], trait: str, estimate: float | None, scale: Scale | None
) -> float | None:
    if scale is None or estimate is None:
        return None
    mark = marks.get(trait, "")
    number = None if scale.labels else read_number(mark)
    position = scale.position_of_value(number[0]) if number else scale.position(mark)
    return None if position is None else position - scale.position_of_value(estimate)


def _lies_on(part: Scale, whole: Scale) -> bool:
    if not part.inferred:
        return part == whole
    worst, best = (whole.position(part.mark(level)) for level in (0, part.levels - 1))
    return worst is not None and best is not None and worst < best


def _other_scale(title: str, before: Scale, now: Scale) -> AnchormarkError:
    return AnchormarkError(
        f"{title} was marked on the scale {before}, and this class is marked on {now}. An earlier "
        "class sets the standard only on the same scale.",
        "scale",
        str(before),
    )
