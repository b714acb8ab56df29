"""Decides, for any method, which part of an essay counts and whether it can be marked at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from anchormark.essays.flag import Flag
from anchormark.essays.language import language_name, language_of
from anchormark.essays.segmenting import words
from anchormark.essays.text import Span, Text
from anchormark.screening import copying, prose
from anchormark.screening.findings import DOUBTFUL, Cut, Screened, Trimming, hold
from anchormark.screening.pool import Comparison, Pool
from anchormark.screening.topic import Topic
from anchormark.screening.unrelated import oddness_limit, unrelated
from anchormark.screening.wording import Mask, Wording

__all__ = ["DOUBTFUL", "Screen", "Screened"]

_LETTERS_TO_TELL_LANGUAGE = 80
_WORDS_TO_TRUST_THE_DETECTOR = 20
_RARE_IN_A_FOREIGN_TEXT = 0.25
_KNOWN_IN_GIBBERISH = 0.4
_WORDS_IN_A_SHORT_ANSWER, _MISSPELT_TERMS = 70, 4
_MOST_POOL_LETTERS = 1_200_000
_MOST_LETTERS_PER_ESSAY = 20_000
_SUSPECT = 1.3
_MARKS_TO_SET_THE_NORM, _FEWEST_READ = 20, 10
_LETTERS_PER_BLOCK = 400_000
_TIMES_LONGER, _TIMES_SHORTER, _WORDS_OF_GRACE = 2.5, 20, 100


@dataclass(frozen=True)
class Screen:
    """What one prompt's essays are like. It is saved in the model file, so it holds no text."""

    language: str
    pool: Pool = field(repr=False)
    prompt_phrases: bytes = field(repr=False)
    topic: Topic
    oddness_limit: float
    usual_known_share: float
    order_limit: float
    showy_rate: float
    marked_lengths: tuple[int, int] | None
    """The words in the shortest and the longest marked essay."""

    @classmethod
    def learn(
        cls, texts: Sequence[Text], prompt_text: Text, marked: Sequence[Text] = ()
    ) -> "Screen":
        """`texts` are all the prompt's essays, marked or not: cleaned, and in a shuffled order."""
        language = texts[0].language
        distinct = [
            text.without(
                [Span(_MOST_LETTERS_PER_ESSAY, len(text.original))]
                * (len(text) > _MOST_LETTERS_PER_ESSAY)
            )
            for text in dict.fromkeys([*marked, *texts])
        ]
        sample = Wording(tuple(next(_blocks(distinct, _MOST_POOL_LETTERS))), language)
        # Tampered essays would vouch for each other, so those that a person has read set the norm.
        read = len(set(marked))
        core = sample.texts[:read] if read >= _MARKS_TO_SET_THE_NORM else sample.texts
        norm = next(_blocks(core, _LETTERS_PER_BLOCK))
        pool = Pool.of(sample, np.arange(len(sample.texts)) < len(core))
        usual = everyone = Comparison(sample, pool)
        if len(norm) < len(sample.texts):
            usual = Comparison(Wording(norm, language), pool)
        kept = ~Topic.of(usual).missed_by(everyone, _SUSPECT)
        kept &= ~copying.from_classmates(sample, max(read, _FEWEST_READ))
        if kept.any() and not (kept.all() and len(core) == len(kept)):
            pool = Pool.of(sample, kept)
            usual = Comparison(usual.wording, pool)
        topic = Topic.of(usual)
        ends = [len(words(end(marked, key=len))) for end in (min, max)] if marked else None
        return cls(
            language,
            pool,
            copying.prompt_phrases(Wording([prompt_text], language)),
            topic,
            oddness_limit(usual, topic),
            float(np.median(prose.known_share(usual))),
            prose.order_limit(usual),
            prose.showy_rate(usual),
            (ends[0], ends[1]) if ends else None,
        )

    def examine(self, texts: Sequence[Text]) -> list[Screened]:
        """Screen cleaned essays, each independently of the others."""
        trimmings = [Trimming(text) for text in texts]
        unsettled = trimmings
        # What is left after a cut is screened afresh, as if it had been handed in like that.
        while unsettled:
            essays = iter(unsettled)
            for block in _blocks([each.text for each in unsettled], _LETTERS_PER_BLOCK):
                wording = Wording(tuple(block), self.language)
                findings = self._first_findings(wording)
                for row in range(len(block)):
                    next(essays).apply(findings.get(row), wording, row)
            unsettled = [each for each in unsettled if not each.settled]
        return [each.screened() for each in trimmings]

    def _first_findings(self, wording: Wording) -> dict[int, Flag | Cut]:
        found: dict[int, Flag | Cut] = {}
        comparison = Comparison(wording, self.pool)
        for row, finding in self._findings(comparison):
            found.setdefault(int(row), finding)
        return found

    def _findings(self, comparison: Comparison) -> Iterator[tuple[int, Flag | Cut]]:
        """Every check, from the surest to the least sure."""
        wording = comparison.wording
        # A short answer may rightly be nothing but technical terms, some of them misspelt.
        short_answers = self.pool.words < _WORDS_IN_A_SHORT_ANSWER * self.pool.essays

        def held(essays: Mask, code: str) -> Iterator[tuple[int, Flag]]:
            return ((row, hold(code)) for row in np.flatnonzero(essays).tolist())

        def cut(words: Mask, code: str) -> Iterator[tuple[int, Cut]]:
            return ((row, Cut(code, words)) for row in np.unique(wording.essay[words]).tolist())

        yield from held(wording.lengths == 0, "empty")
        yield from cut(copying.repeated(wording), "repeated")
        yield from cut(copying.from_prompt(wording, self.prompt_phrases), "copied-prompt")
        yield from self._in_other_languages(comparison)
        unknown = prose.known_share(comparison) < _KNOWN_IN_GIBBERISH * self.usual_known_share
        if short_answers:
            unknown &= wording.lengths > _MISSPELT_TERMS
        yield from held(unknown, "gibberish")
        yield from cut(prose.word_list(comparison), "word-list")
        yield from held(prose.jumbled(comparison, self.order_limit), "word-order")
        yield from cut(prose.jumbled_passage(comparison, self.order_limit), "jumbled")
        yield from held(self.topic.missed_by(comparison), "off-topic")
        oddness, passage = unrelated(comparison, self.topic)
        odd = (oddness >= self.oddness_limit) & (wording.total(passage) > 0)
        yield from cut(passage & odd[wording.essay], "unrelated")
        if not short_answers:
            yield from held(prose.too_showy(comparison, self.showy_rate), "rare-words")
        if self.marked_lengths:
            shortest, longest = self.marked_lengths
            yield from held(wording.lengths * _TIMES_SHORTER < shortest, "too-short")
            yield from held(wording.lengths > _TIMES_LONGER * longest + _WORDS_OF_GRACE, "too-long")

    def _in_other_languages(self, comparison: Comparison) -> Iterator[tuple[int, Flag]]:
        # The detector alone takes some short, badly spelt answers for another language. Rare words
        # alone miss English, which every language's word list is full of.
        strange = prose.rare_share(comparison) > _RARE_IN_A_FOREIGN_TEXT
        long_enough = comparison.wording.lengths >= _WORDS_TO_TRUST_THE_DETECTOR
        for row in np.flatnonzero(strange | long_enough).tolist():
            text = comparison.wording.texts[row]
            language = len(text.encode()) >= _LETTERS_TO_TELL_LANGUAGE and language_of(text)
            if language and language != self.language:
                message = (
                    f"It seems to be in {language_name(language)}, and the other essays are in "
                    f"{language_name(self.language)}"
                )
                yield row, Flag("language", message, holds=True)


def _blocks(texts: Sequence[Text], letters: int) -> Iterator[Sequence[Text]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 100
        if size >= letters or end == len(texts):
            yield texts[start:end]
            start, size = end, 0
