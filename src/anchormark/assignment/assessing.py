"""`assess`: the one way from a record to its results, for every interface."""

from dataclasses import replace

from anchormark.assignment import earlier
from anchormark.assignment.assessment import Assessment
from anchormark.assignment.observations import EarlierClass, EarlierModel
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.methods.protocol import Settings
from anchormark.scoring.choices import Choices
from anchormark.scoring.learning import learn
from anchormark.scoring.scorer import Scorer


def assess(
    record: Record,
    *,
    model: Scorer | None = None,
    so_far: bool = False,
    stand_in: bool = False,
    device: str = "cpu",
) -> Assessment:
    """Learn from all that the record holds, or mark with `model` and learn nothing.

    Args:
        so_far: Marking is under way, so marks that cannot yet be learnt from are set aside, and
            `obstacles` says why. Otherwise the first obstacle is raised.
        stand_in: Do without the encoder, to have something to show while it is fetched.
    """
    if model:
        return Assessment(record, earlier.named_for(record, model))
    if stand_in:
        setup = record.setup
        stand_in = setup.method == "referee" and setup.preset != "fast"
    collection, choices = lessons(record, stand_in, device)
    files = [each for each in record.earlier.values() if isinstance(each, EarlierModel)]
    obstacles: list[AnchormarkError] = []
    scorer = learn(collection, choices, obstacles.append if so_far or files else None)
    if files and not stand_in:
        own, scorer = scorer, earlier.better_of(scorer, files[-1], record, collection, device)
        obstacles = obstacles if scorer is own else []
    anchors = {essay.id: essay for essay in collection.essays if essay.id not in record.essays}
    return Assessment(record, scorer, tuple(obstacles), stand_in, anchors)


def reassess(assessment: Assessment, record: Record) -> Assessment | None:
    """For a later record with nothing new to learn from, without learning. Otherwise None."""
    before = assessment.record
    if before.earlier != record.earlier or lessons(before) != lessons(record):
        return None
    return assessment.of(record)


def lessons(
    record: Record, stand_in: bool = False, device: str = "cpu"
) -> tuple[Collection, Choices]:
    """All that there is to learn from. Overrides, absences and accepted marks are no part of it."""
    setup = record.setup
    classes = [each for each in record.earlier.values() if isinstance(each, EarlierClass)]
    taught = {
        id: [marking for marking in own.lessons if marking.marker not in record.outsiders]
        for id, own in record.essays.items()
    }
    essays = [
        replace(own.essay_with(taught[id]), overrides={}, absent=False, passages_count=None)
        for id, own in record.essays.items()
    ]
    essays += [e for each in classes if each.same_prompt for e in earlier.anchors(each, record)]
    judgements: dict[str, list[tuple[str, str]]] = {}
    for preference in record.preferences:
        if not preference.tie:
            judgements.setdefault(preference.trait, []).append(
                (preference.better, preference.worse)
            )
    settings = Settings(setup.preset, device, setup.seed, setup.options, setup.encoder)
    choices = Choices(
        setup.method,
        replace(settings, preset="fast", encoder=None) if stand_in else settings,
        setup.scales,
        setup.prompt_texts,
        [earlier.related(each) for each in classes if not each.same_prompt],
        judgements,
        setup.between_steps,
        frozenset(id for id, own in taught.items() if any(m.sight == "seen" for m in own)),
        setup.shorter_is_better,
        setup.points,
    )
    return replace(record.collection, essays=tuple(essays)), choices
