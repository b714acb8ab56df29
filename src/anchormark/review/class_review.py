"""Points a person to essays that need one, and never changes a mark."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.marks.result import Result
from anchormark.marks.standard import Standard
from anchormark.review.near_copies import NearCopies
from anchormark.review.slips import Slips
from anchormark.review.welfare import WelfareCheck
from anchormark.screening import unlike_class

Results = Mapping[str, Sequence[Result]]
REVIEW_OF = {"welfare": 2.0, "near-copy": 0.99, "slip": 0.98, "other-class": 0.97}
"""The least `review` of an essay with each flag. A held essay has 1, and other marks less."""
OTHER_CLASS = Flag(
    "other-class",
    "Much of this class seems to be on another subject than the model learnt, so its mark may "
    "not hold: mark some of these essays, and learn from those",
)


def flag_welfare(
    essays: Sequence[Essay],
    languages: Sequence[str],
    check: WelfareCheck,
    results: dict[str, list[Result]],
) -> None:
    """Flag cries for help, in place. Of a student's several files, every one is read."""
    handed_in = [
        (row, each.read_as(language), each is essay)
        for row, (essay, language) in enumerate(zip(essays, languages, strict=True))
        for each in (essay, *essay.versions)
    ]
    flags = check.flags([text for _, text, _ in handed_in])
    for (row, _, is_shown), flag in zip(handed_in, flags, strict=True):
        if flag:
            for own in results.values():
                own[row] = _flagged(own[row], [flag if is_shown else replace(flag, spans=())])


class ClassReview:
    """The pass across a class, which may come in batches. Of two near-copies in different
    batches, only the later is flagged, and its flag names the earlier."""

    def __init__(self, standards: Sequence[Standard], prompt_of: Callable[[Essay], str]) -> None:
        self._copies = NearCopies()
        self._prompt_of = prompt_of
        self._slips = {
            (standard.prompt, standard.trait): Slips(standard, standard.scale)
            for standard in standards
            if standard.scale
        }

    def add(self, collection: Collection, results: Results) -> dict[str, list[Result]]:
        """What `Scorer.mark` gave, with the flags `near-copy`, `slip` and `other-class`."""
        essays = collection.essays
        copies = self._copies.add([e.id for e in essays], [e.cleaned for e in essays])
        on_text = {
            row: [Flag("near-copy", f"Much of its wording is the same as in {other}", other=other)]
            for row, other in copies.items()
        }
        reviewed = {trait: list(own) for trait, own in results.items()}
        strange = unlike_prompts(essays, results, self._prompt_of)
        for trait, own in reviewed.items():
            for row, (essay, result) in enumerate(zip(essays, own, strict=True)):
                found = [*on_text.get(row, ())]
                if result.source == "model" and self._prompt_of(essay) in strange:
                    found.append(OTHER_CLASS)
                if slips := self._slips.get((self._prompt_of(essay), trait)):
                    found += filter(None, [slips.flag(essay.id, result)])
                own[row] = _flagged(result, found) if found else result
        return reviewed


def unlike_prompts(
    essays: Sequence[Essay], results: Results, prompt_of: Callable[[Essay], str]
) -> set[str]:
    """Those on which the class seems to be on another subject than the model learnt."""
    unlike = defaultdict(list)
    for trait, own in results.items():
        for essay, result in zip(essays, own, strict=True):
            if result.estimate is not None:
                unlike[prompt_of(essay), trait].append(result.unlike)
    return {prompt for (prompt, _), own in unlike.items() if unlike_class(own)}


def _flagged(result: Result, found: list[Flag]) -> Result:
    flags = sorted([*found, *result.flags], key=lambda flag: -REVIEW_OF.get(flag.code, 0))
    review = max(result.review, *(REVIEW_OF[flag.code] for flag in found))
    return replace(result, flags=tuple(flags), review=review)
