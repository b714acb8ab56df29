"""The pass across a class: points a person to essays that need one, and never changes a mark."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from anchormark.essays.collection import Collection
from anchormark.marks.length_check import LengthCheck
from anchormark.marks.near_copies import NearCopies
from anchormark.marks.result import Flag, Result
from anchormark.marks.scorer import Scorer
from anchormark.marks.slips import Slips
from anchormark.marks.welfare import welfare_statement

Results = Mapping[str, Sequence[Result]]
REVIEW_OF = {"welfare": 2.0, "near-copy": 0.99, "slip": 0.98}
"""The least `review` of an essay with each flag. A held essay has 1, and other marks less."""


def review_class(
    collection: Collection, results: Results, scorer: Scorer
) -> dict[str, list[Result]]:
    """What `scorer.mark(collection)` gave, with the flags `welfare`, `near-copy` and `slip`."""
    return ClassReview(scorer).add(collection, results)


class ClassReview:
    """`review_class` for essays that come in batches. Of two near-copies in different batches,
    only the later is flagged, and its flag names the earlier."""

    def __init__(self, scorer: Scorer) -> None:
        self._copies = NearCopies()
        self._prompt_of = scorer.prompt_of
        self._checks = {
            (standard.prompt, standard.trait): (
                Slips(standard, standard.scale),
                LengthCheck(standard),
            )
            for standard in scorer.standards
            if standard.scale
        }

    def add(self, collection: Collection, results: Results) -> dict[str, list[Result]]:
        essays = collection.essays
        on_text = self._flags_on_text(collection)
        reviewed = {trait: list(own) for trait, own in results.items()}
        for trait, own in reviewed.items():
            for row, (essay, result) in enumerate(zip(essays, own, strict=True)):
                found = [*on_text.get(row, ())]
                if checks := self._checks.get((self._prompt_of(essay), trait)):
                    slips, length = checks
                    found += filter(None, [slips.flag(essay.id, result)])
                    result = length.reviewed(essay.cleaned, result)
                own[row] = _flagged(result, found) if found else result
        return reviewed

    def _flags_on_text(self, collection: Collection) -> dict[int, list[Flag]]:
        # The whole text is read, as the screen may have left out the very part that matters.
        texts = [essay.cleaned for essay in collection.essays]
        flags = defaultdict(list)
        for row, text in enumerate(texts):
            if statement := welfare_statement(text):
                message = f'Read this today: the writer may be at risk ("{statement}")'
                flags[row].append(Flag("welfare", message))
        for row, other in self._copies.add([e.id for e in collection.essays], texts).items():
            flags[row].append(Flag("near-copy", f"Much of its wording is the same as in {other}"))
        return flags


def _flagged(result: Result, found: list[Flag]) -> Result:
    others = [flag for flag in result.flags if flag.code not in REVIEW_OF]
    review = max(result.review, *(REVIEW_OF[flag.code] for flag in found))
    return replace(result, flags=(*found, *others), review=review)
