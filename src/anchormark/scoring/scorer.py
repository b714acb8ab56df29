"""A finished scorer: marks, compares, saves and loads, whatever its method."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.essays.in_memory import collection_of
from anchormark.essays.scheme import PointFound
from anchormark.essays.text import Text
from anchormark.marks.agreement import Agreement
from anchormark.marks.explanation import Explanation, SortedAnchors, explanation_of
from anchormark.marks.measures import measure
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard
from anchormark.methods.protocol import Markers, Model
from anchormark.progress import track
from anchormark.representations.cores import ahead
from anchormark.review.class_review import ClassReview, flag_welfare
from anchormark.review.contradictions import contradiction_flags
from anchormark.review.welfare import WelfareCheck
from anchormark.scoring.batches import batches_of
from anchormark.scoring.own_marks import UNLEARNT, is_decided, with_own_mark
from anchormark.screening import Screen, Screened
from anchormark.storage.model_file import FORMAT_VERSION, Manifest, write_model

_Placed = tuple[float | None, Sequence[Flag]]


@dataclass(frozen=True)
class Scorer:
    method: str
    model: Model = field(repr=False)
    standards: tuple[Standard, ...] = field(repr=False)
    """One for each prompt and trait, in the order of the model's tasks."""
    screens: dict[str, Screen] = field(repr=False)
    shifts: tuple[float, ...] = field(default=(), repr=False)
    """For each standard, steps to add to the model's estimates, if a later class has moved it."""
    markers: tuple[Markers | None, ...] = field(default=(), repr=False)
    """For each standard, how its markers differ. A model file does not keep this."""

    @property
    def traits(self) -> list[str]:
        return list(dict.fromkeys(standard.trait for standard in self.standards))

    @property
    def agreement(self) -> Agreement | None:
        """With the marker, on essays left out. With several prompts or traits, see `standard`."""
        return self.standard().agreement

    @cached_property
    def welfare_check(self) -> WelfareCheck:
        """Which check for children at risk its results have had. The encoder's is for English."""
        in_english = any(screen.language == "en" for screen in self.screens.values())
        return WelfareCheck.best(self.model.uses_encoder and in_english)

    def standard(self, prompt: str | None = None, trait: str | None = None) -> Standard:
        """The scale, anchors and agreement on one prompt and trait."""
        return self.standards[self.task_of(prompt, trait)]

    def task_of(self, prompt: str | None = None, trait: str | None = None) -> int:
        wanted = _one_of(prompt, list(self.screens), "prompt"), _one_of(trait, self.traits, "trait")
        for task, standard in enumerate(self.standards):
            if (standard.prompt, standard.trait) == wanted:
                return task
        raise AnchormarkError(f"No essay on prompt '{prompt}' was marked for '{trait}'.")

    def score(
        self,
        texts: Iterable[str],
        *,
        prompts: Iterable[object] | None = None,
        trait: str | None = None,
    ) -> list[Result]:
        """Mark essays. Each one's result is the same alone as in any batch."""
        trait = _one_of(trait, self.traits, "trait")
        return self.mark(collection_of(texts, prompts=prompts))[trait]

    def compare(
        self, first: str, second: str, *, prompt: str | None = None, trait: str | None = None
    ) -> float:
        """The probability that the marker would place `first` above `second`."""
        task = self.task_of(prompt, trait)
        standard = self.standards[task]
        essays = collection_of([first, second]).essays
        screened = self.screen(essays, standard.prompt)
        (estimate_of,) = self._estimates(screened, [task])
        one, other = (_placed(found, estimate_of, standard)[0] for found in screened)
        if one is None or other is None:
            raise AnchormarkError("An empty essay cannot be compared. Give two essays with text.")
        return standard.chance_better(one, other)

    def mark(self, collection: Collection) -> dict[str, list[Result]]:
        """Each trait's results for a collection. A mark that a person gave is kept as it is."""
        essays = collection.essays
        results = {trait: [UNLEARNT] * len(essays) for trait in self.traits}
        for prompt, rows, screened in self._screened_batches(essays, "Marking"):
            tasks = [task for task, own in enumerate(self.standards) if own.prompt == prompt]
            points = self.model.points_found([found.text for found in screened], tasks[0])
            for task, estimate_of in zip(tasks, self._estimates(screened, tasks), strict=True):
                standard = self.standards[task]
                column = self._column_of(standard.trait, collection)
                for row, found, made in zip(rows, screened, points, strict=True):
                    if is_decided(essays[row], column):
                        found, made = found.once_marked, ()
                    position, flags = _placed(found, estimate_of, standard)
                    flags = [*flags, *contradiction_flags(made)]
                    result = standard.result(position, flags, length=len(found.text))
                    results[standard.trait][row] = (
                        replace(result, unlike=True) if found.unlike else result
                    )
        scales = {(own.prompt, own.trait): own.scale for own in self.standards}
        for trait, own in results.items():
            column = self._column_of(trait, collection)
            for row, essay in enumerate(essays):
                scale = scales.get((self.prompt_of(essay), trait))
                own[row] = with_own_mark(own[row], essay, column, scale)
        languages = [self.screens[self.prompt_of(essay)].language for essay in essays]
        flag_welfare(essays, languages, self.welfare_check, results)
        return results

    def review(self, collection: Collection) -> dict[str, list[Result]]:
        """`mark`, then the checks across the class: near-copies and the marker's slips."""
        return ClassReview(self.standards, self.prompt_of).add(collection, self.mark(collection))

    def explain(
        self, text: str, *, prompt: str | None = None, trait: str | None = None
    ) -> Explanation:
        """An essay's result, the marked essays just above and below it, and the reasons."""
        standard = self.standard(prompt, trait)
        return self.explain_all(collection_of([text], prompts=[standard.prompt]))[standard.trait][0]

    def explain_all(
        self, collection: Collection, results: Mapping[str, Sequence[Result]] | None = None
    ) -> dict[str, list[Explanation]]:
        """Each trait's explanations. Pass what `mark` returned, so as not to mark again."""
        results = results or self.mark(collection)
        essays = collection.essays
        explained = {trait: list(map(Explanation, own)) for trait, own in results.items()}
        for prompt, rows, screened in self._screened_batches(essays, "Explaining"):
            read = {
                row: found.text for row, found in zip(rows, screened, strict=True) if found.text
            }
            tasks = [task for task, own in enumerate(self.standards) if own.prompt == prompt]
            measured = measure([*read.values()])
            moved = self.model.influences([*read.values()], tasks) if read else {}
            for column, standard in enumerate(self.standards[task] for task in tasks):
                anchors = SortedAnchors(standard)
                for at, row in enumerate(read) if standard.trait in results else ():
                    steps = {kind: float(each[at, column]) for kind, each in moved.items()}
                    result, id = results[standard.trait][row], essays[row].id
                    explained[standard.trait][row] = explanation_of(
                        result, measured[at], steps, anchors, id
                    )
        return explained

    def points_found(
        self, essays: Iterable[Essay | str], *, prompt: str | None = None
    ) -> list[tuple[PointFound, ...]]:
        """What each essay on one prompt did with each point of the mark scheme, if there is one."""
        prompt = _one_of(prompt, list(self.screens), "prompt")
        read = [e if isinstance(e, Essay) else collection_of([e]).essays[0] for e in essays]
        task = [own.prompt for own in self.standards].index(prompt)
        return self.model.points_found([found.text for found in self.screen(read, prompt)], task)

    def screen(self, essays: Sequence[Essay], prompt: str) -> list[Screened]:
        """What counts of each essay, and any reason to hold it."""
        language = self.screens[prompt].language
        screened = self.screens[prompt].examine([e.read_as(language) for e in essays])
        return [
            Screened(Text.of(""), (Flag("unreadable", essay.problem, holds=True),))
            if essay.problem
            else found
            if essay.passages_count is None
            else found.decided(count=essay.passages_count)
            for essay, found in zip(essays, screened, strict=True)
        ]

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, readable only by its owner, with no essay's text in it."""
        state = self.model.state()
        parts = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "record": state.record,
            "standards": self.standards,
            "screens": self.screens,
            "shifts": self.shifts,
        }
        manifest = msgspec.convert(msgspec.to_builtins(parts), Manifest)
        write_model(Path(path), manifest, state.arrays)

    def shifted(self, shifts: Sequence[float]) -> "Scorer":
        """With each standard's estimates moved by so many steps."""
        standards = (
            replace(own, anchors=tuple(replace(a, estimate=a.estimate + by) for a in own.anchors))
            for own, by in zip(self.standards, shifts, strict=True)
        )
        total = np.add(self.shifts or 0.0, shifts).tolist()
        return replace(self, standards=tuple(standards), shifts=tuple(total))

    def _screened_batches(
        self, essays: Sequence[Essay], doing: str
    ) -> Iterator[tuple[str, list[int], list[Screened]]]:
        """While the model reads one, another thread screens the next and checks it for welfare."""
        batches, check = batches_of(essays, self.prompt_of), self.welfare_check

        def prepared(batch: tuple[str, list[int]]) -> tuple[str, list[int], list[Screened]]:
            prompt, rows = batch
            own = [essays[row] for row in rows]
            check.flags([essay.read_as(self.screens[prompt].language) for essay in own])
            return prompt, rows, self.screen(own, prompt)

        # An encoder keeps every core busy by itself.
        with closing(ahead(prepared, batches, in_turn=self.model.uses_encoder)) as ready:
            yield from track(ready, doing, len(batches), unit="batch")

    def _estimates(self, screened: list[Screened], tasks: list[int]) -> list[dict[str, float]]:
        texts = [text for found in screened for text in (found.text, found.without_doubts) if text]
        if not texts:
            return [{} for _ in tasks]
        shifts = [self.shifts[task] if self.shifts else 0.0 for task in tasks]
        # Rounded, as sums of floats differ in their last bits with the size of the batch.
        columns = (self.model.estimates(texts, tasks) + shifts).round(6).T.tolist()
        return [dict(zip(texts, column, strict=True)) for column in columns]

    def prompt_of(self, essay: Essay) -> str:
        if essay.prompt in self.screens:
            return essay.prompt
        if len(self.screens) == 1 and (not essay.prompt or "" in self.screens):
            return next(iter(self.screens))
        raise AnchormarkError(
            f"{essay.where}: the model does not know the prompt '{essay.prompt}'. It knows "
            f"{', '.join(self.screens)}. Name the prompts' column, or fit a model on this "
            "prompt's marks.",
            "prompt",
        )

    def _column_of(self, trait: str, collection: Collection) -> str:
        only = len(self.traits) == len(collection.mark_columns) == 1
        return collection.mark_columns[0] if only else trait


def _placed(found: Screened, estimate_of: dict[str, float], standard: Standard) -> _Placed:
    """The estimate is of the whole text. A person decides on a doubtful passage that lifts it."""
    position, scale, lower = estimate_of.get(found.text), standard.scale, False
    if found.without_doubts and scale and position is not None:
        lower = scale.nearest(estimate_of[found.without_doubts]) < scale.nearest(position)
    return position, found.flags_if(lower_without_doubts=lower)


def _one_of(name: object, names: list[str], kind: str) -> str:
    if name is None and len(names) == 1:
        return names[0]
    if str(name) not in names:
        raise AnchormarkError(f"Say which {kind} is meant: the model knows {names}.")
    return str(name)
