"""Decides, for any method, which part of an essay counts and whether it can be marked at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from anchormark.essays.language import language_name, language_of
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text
from anchormark.representations.tokenised import batches
from anchormark.screening import apparatus, copying, subject
from anchormark.screening.findings import DOUBTFUL, Screened
from anchormark.screening.pool import Comparison, Pool
from anchormark.screening.signs import Norms, off_topic, rule, signs_of
from anchormark.screening.trimming import trimmed
from anchormark.screening.wording import RARE, Wording

__all__ = ["DOUBTFUL", "Screen", "Screened", "unlike_class"]

_LETTERS_TO_TELL_LANGUAGE, _WORDS_TO_TRUST_THE_DETECTOR, _RARE_IF_FOREIGN = 80, 20, 0.25
_MOST_NORM_LETTERS, _MOST_POOL_LETTERS, _MOST_LETTERS_PER_ESSAY = 400_000, 1_200_000, 20_000
_MARKS_TO_SET_THE_NORM, _FEWEST_IN_A_CLASS = 20, 10
_TIMES_LONGER, _TIMES_SHORTER, _WORDS_OF_GRACE = 2.5, 20, 100
_KEY_WORDS_PER_RATE_AND_ROOT_LENGTH, _CAUTIOUS_ODDNESS = 6, -2.5


@dataclass(frozen=True)
class Screen:
    """What one prompt's essays are like. These fields are its schema in a model file."""

    language: str
    pool: Pool = field(repr=False)
    prompt_phrases: bytes = field(repr=False)
    """The 64-bit hashes of the prompt's runs of five words."""
    norms: Norms
    marked_lengths: tuple[int, int] | None
    """The words in the shortest and the longest marked essay."""

    @classmethod
    def learn(
        cls, texts: Sequence[Text], prompt_text: Text, marked: Sequence[Text] = ()
    ) -> "Screen":
        """`texts` are all the prompt's essays, marked or not, in a shuffled order."""
        language, read = texts[0].language, len(set(marked))
        phrases = copying.prompt_phrases(Wording([prompt_text], language))
        distinct = [_opening(text) for text in dict.fromkeys([*marked, *texts])]
        sample = next(batches(distinct, _MOST_POOL_LETTERS))
        kept = [each for block in batches(sample) for each in trimmed(block, language, phrases)]
        pool, typical = _pooled([each.text for each in kept], language, read)
        ends = [len(words(end(marked, key=len))) for end in (min, max)] if marked else None
        norms = Norms.of(
            Comparison(Wording(next(batches(typical, _MOST_NORM_LETTERS)), language), pool)
        )
        return cls(language, pool, phrases, norms, (ends[0], ends[1]) if ends else None)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Screen":
        if "topic" in record:  # Format 1 kept the rate of key words, and not their number.
            topic, pool = record["topic"], record["pool"]
            length = pool["words"] / pool["essays"]
            coverage = _KEY_WORDS_PER_RATE_AND_ROOT_LENGTH * topic["usual"] * length**0.5
            kept = record["usual_known_share"], record["order_limit"], record["showy_rate"]
            norms = Norms(*kept, coverage, topic["unity"], _CAUTIOUS_ODDNESS)
            record = {**record, "norms": vars(norms)}
        return msgspec.convert(record, cls)

    def examine(self, texts: Sequence[Text], *, again_soon: bool = False) -> list[Screened]:
        """Screen essays, each independently of the others.

        With `again_soon`, each keeps what was found until it is next examined.
        """
        kept = (text.readings.pop(Screen, (None, None)) for text in texts)
        found = {row: own for row, (screen, own) in enumerate(kept) if screen is self}
        # A block's tables are as wide as its longest essay needs, so like lengths go together.
        rows = sorted(set(range(len(texts))) - found.keys(), key=lambda row: len(texts[row]))
        fresh = (
            each
            for block in batches([texts[row] for row in rows])
            for each in self._examined(trimmed(block, self.language, self.prompt_phrases))
        )
        found.update(zip(rows, fresh, strict=True))
        for row, text in enumerate(texts if again_soon else ()):
            text.readings[Screen] = self, found[row]
        return [found[row] for row in range(len(texts))]

    def _examined(self, found: list[Screened]) -> list[Screened]:
        wording, limits = Wording([each.text for each in found], self.language), rule()["limits"]
        shown = signs_of(Comparison(wording, self.pool), self.norms)
        rare = wording.mean(wording.tier == RARE)
        unlike = shown["off-topic"][0] > limits["unlike"]
        for row, each in enumerate(found):
            each = replace(each, unlike=bool(unlike[row]))
            found[row] = self._checked_whole(each, wording.lengths[row], rare[row])
        for code, (scores, passage) in shown.items():
            over = scores > limits[code]
            if passage is None:
                for row in np.flatnonzero(over).tolist():
                    found[row] = found[row].holding(code)
            else:
                for row, spans in wording.spans(passage & over[wording.essay]).items():
                    found[row] = found[row].finding(code, spans)
        return found

    def _checked_whole(self, found: Screened, length: int, rare_share: float) -> Screened:
        shortest, longest = self.marked_lengths or (0, np.inf)
        if not length:
            return found.holding("empty")
        # The detector alone takes some short, badly spelt answers for another language.
        telling = length >= _WORDS_TO_TRUST_THE_DETECTOR or rare_share > _RARE_IF_FOREIGN
        telling &= len(found.text.encode()) >= _LETTERS_TO_TELL_LANGUAGE
        language = telling and language_of(found.text, self.language)
        if language and language != self.language:
            own, usual = language_name(language), language_name(self.language)
            message = f"It seems to be in {own}, and the model learnt from essays in {usual}"
            return found.holding("language", message)
        if apparatus.is_excuse(found.text):
            return found.holding("excuse")
        if length * _TIMES_SHORTER < shortest:
            return found.holding("too-short")
        too_long = length > _TIMES_LONGER * longest + _WORDS_OF_GRACE
        return found.holding("too-long") if too_long else found


def unlike_class(unlike: Sequence[bool]) -> bool:
    """Whether a class is on another subject, given each essay's `Screened.unlike`."""
    return len(unlike) >= _FEWEST_IN_A_CLASS // 2 and 2 * sum(unlike) >= len(unlike)


def _pooled(sample: Sequence[Text], language: str, read: int) -> tuple[Pool, list[Text]]:
    """With the essays that set the norm. A person has read the first so many."""
    wording = Wording(sample, language)
    # Tampered essays would vouch for each other, so those that a person has read set the norm.
    usual = np.arange(len(sample)) < (read if read >= _MARKS_TO_SET_THE_NORM else len(sample))
    counted = ~copying.from_classmates(wording, max(read, _FEWEST_IN_A_CLASS))
    first = Comparison(wording, Pool.of(wording, usual))
    coverage = float(np.median(subject.coverage(first)[usual]))
    counted &= off_topic(first, coverage, subject.unity(first)) <= rule()["limits"]["unlike"]
    del first  # It is as large as all that follows.
    if not (usual & counted).any():
        counted = usual
    return Pool.of(wording, counted), [*compress(sample, usual & counted)]


def _opening(text: Text) -> Text:
    end = len(text.original)
    return text.without([Span(_MOST_LETTERS_PER_ESSAY, end)] * (end > _MOST_LETTERS_PER_ESSAY))
