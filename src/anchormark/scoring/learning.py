"""From marked essays to a finished scorer, the same way for every method."""

from collections import Counter
from dataclasses import replace

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.marks.fitting import fit_standard
from anchormark.marks.reasons import learn_trends
from anchormark.methods.protocol import Fit, Task
from anchormark.methods.registry import method_named
from anchormark.scoring.choices import Choices
from anchormark.scoring.evidence import Evidence, OnObstacle, gather
from anchormark.scoring.obstacles import falls_with_length
from anchormark.scoring.scorer import Scorer


def checked_evidence(
    collection: Collection, choices: Choices, on_obstacle: OnObstacle = None
) -> tuple[list[Evidence], list[Task]]:
    """What a method learns from: the collection's own tasks, and the related ones."""
    if choices.settings.encoder and choices.method != "referee":
        raise AnchormarkError(
            f"Only the method referee takes another encoder, not {choices.method}.",
            "method",
            "referee",
        )
    evidence = gather(collection, choices, on_obstacle)
    marked = all(len(each.task.marked) for each in evidence)
    if choices.method != "referee" and (choices.judgements or not marked):
        raise AnchormarkError(
            f"{collection.name}: the method {choices.method} learns only from marks on the "
            "prompt. Mark at least 5 essays and give no judgements, or choose another method.",
            "method",
            "referee",
        )
    related = [task for other in choices.related for task in _related_tasks(other, choices)]
    return evidence, related


def learn(collection: Collection, choices: Choices, on_obstacle: OnObstacle = None) -> Scorer:
    method = method_named(choices.method)
    if choices.points and choices.method != "referee":
        raise AnchormarkError(
            f"Only the method referee takes a mark scheme, not {choices.method}.",
            "method",
            "referee",
        )
    evidence, related = checked_evidence(collection, choices, on_obstacle)
    fit = method.fit([each.task for each in evidence], related, choices.settings)
    fit = _on_each_markers_standard(fit, [each.task for each in evidence])
    prompts = {each.task.prompt: each.task for each in evidence}
    standards = []
    for prompt, task in prompts.items():
        own = [index for index, each in enumerate(evidence) if each.task.prompt == prompt]
        for index, estimates in zip(own, fit.model.estimates(task.texts, own).T, strict=True):
            each = evidence[index]
            standard = fit_standard(
                each.task, each.trait, each.scale, each.ids, fit, index, estimates, choices.swayed
            )
            trends = learn_trends(evidence[index].task, estimates)
            standards.append(replace(standard, trends=trends))
    screens = {each.task.prompt: each.screen for each in evidence}
    return Scorer(choices.method, fit.model, tuple(standards), screens, markers=tuple(fit.markers))


def _on_each_markers_standard(fit: Fit, tasks: list[Task]) -> Fit:
    """A harsh marker's every mark is no slip, and no sign that the model disagrees with them."""
    held_out = [own.copy() for own in fit.held_out]
    for own, task, markers in zip(held_out, tasks, fit.markers, strict=False):
        if markers:
            severity = dict(zip(markers.names, markers.severity, strict=True))
            counts = Counter(rating.row for rating in task.ratings)
            for row, marker, _ in task.ratings:
                own[row] -= severity.get(marker, 0) / counts[row]
    return replace(fit, held_out=held_out)


def _related_tasks(collection: Collection, choices: Choices) -> list[Task]:
    """Only their order matters, so their scale may be their own, either way up, or this class's."""
    own = Choices(between_steps=True, shorter_is_better=True)
    try:
        evidence = gather(collection, own)
    except AnchormarkError as error:
        if error.setting != "scale" or "" not in choices.scales:
            raise
        evidence = gather(collection, replace(own, scales={"": choices.scales[""]}))
    tasks = []
    for task in (each.task for each in evidence):
        if not len(task.marked):
            raise AnchormarkError(
                f"{collection.name} has a prompt without marks, so there is nothing to learn from "
                "it. Give marked essays as the related ones."
            )
        if falls_with_length(task) and not choices.shorter_is_better:
            task = replace(task, positions=task.levels - 1 - task.positions)
        tasks.append(replace(task, prompt=f"{collection.name}/{task.prompt}"))
    return tasks
