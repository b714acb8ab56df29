"""Finds words that an essay repeats from itself, or copies from the prompt."""

from functools import lru_cache

import numpy as np

from anchormark.representations.word_hashes import MIXER
from anchormark.screening.wording import Indices, Keys, Mask, Wording

_PHRASE = 5
_LONGEST_EDIT = 3
_SHORTEST_RUN = 8
_LONG_RUN = 30
_RESTATED_SHARE, _RESTATED_WORDS = 0.15, 80
_SHARED_PHRASES = 12
_MUCH_OF_THE_ESSAY = 0.4
_MANY_SHORT_SENTENCES = 16
_FEWEST_FROM_PROMPT = 20
_MOST_OF_THE_PROMPT = 0.8
_PLACE_BITS = np.uint64(24)


def repeated(wording: Wording) -> Mask:
    """Later copies of sentences and of long passages. A refrain or a restated thesis stays."""
    opens = np.flatnonzero(wording.opens)
    sentence = wording.opens.cumsum() - 1
    place = (np.arange(len(sentence)) - opens[sentence]).astype(np.uint64)
    mixed = (wording.key + place) * MIXER
    keys = np.add.reduceat((mixed ^ (mixed >> np.uint64(29))) * MIXER, opens)
    sentences = _seen_before(keys, wording.essay[opens])[sentence]
    many = wording.total(sentences) >= np.minimum(_MANY_SHORT_SENTENCES, wording.lengths / 4)
    sentences &= many[wording.essay] | (np.bincount(sentence)[sentence] >= _PHRASE)

    starts, ends = echoed_runs(wording)
    echoes = wording.total(wording.within(starts, ends))
    padded = (echoes >= _MUCH_OF_THE_ESSAY * wording.lengths)[wording.essay[starts]]
    restated = echoes < np.minimum(_RESTATED_SHARE * wording.lengths, _RESTATED_WORDS)
    cut = padded | ((ends - starts >= _LONG_RUN) & ~restated[wording.essay[starts]])
    found: Mask = sentences | wording.within(starts[cut], ends[cut])
    return found


@lru_cache(1)  # Two checks ask for the same batch's.
def echoed_runs(wording: Wording) -> tuple[Indices, Indices]:
    """Where runs of words that the essay has used before start and end."""
    starts, phrases = wording.phrases(wording.key, _PHRASE)
    return _runs(wording, starts[_seen_before(phrases, wording.essay[starts])])


def prompt_phrases(prompt: Wording) -> bytes:
    return np.unique(prompt.phrases(prompt.key, _PHRASE)[1]).astype("<u8").tobytes()


def from_prompt(wording: Wording, prompt: bytes) -> Mask:
    """Runs of the prompt's words, once they add up to more than a borrowed phrase."""
    known = np.frombuffer(prompt, "<u8")
    if not len(known):
        return np.zeros(len(wording.essay), bool)
    starts, phrases = wording.phrases(wording.key, _PHRASE)
    prompt_words = len(known) + _PHRASE - 1
    runs = _runs(wording, starts[np.isin(phrases, known)], min(_SHORTEST_RUN, prompt_words))
    copied = wording.within(*runs)
    enough = wording.total(copied) >= min(_FEWEST_FROM_PROMPT, _MOST_OF_THE_PROMPT * prompt_words)
    return copied & enough[wording.essay]


def from_classmates(wording: Wording, read: int) -> Mask:
    """The essays that share a passage with an earlier one, unless it is among the first few."""
    starts, phrases = wording.phrases(wording.key, _SHORTEST_RUN)
    essay = wording.essay[starts]
    echoed = _seen_before(phrases, np.zeros_like(essay)) & ~_seen_before(phrases, essay)
    echoed[echoed] = ~np.isin(phrases[echoed], phrases[essay < read])
    return np.bincount(essay[echoed], minlength=len(wording.texts)) >= _SHARED_PHRASES


def _seen_before(keys: Keys, essay: Indices) -> Mask:
    # One sort of keys that carry their places is several times faster than a stable argsort.
    ordered = np.sort((keys >> _PLACE_BITS << _PLACE_BITS) | np.arange(len(keys), dtype=np.uint64))
    places = (ordered - (ordered >> _PLACE_BITS << _PLACE_BITS)).astype(np.intp)
    seen = np.zeros(len(keys), bool)
    seen[places[1:]] = (np.diff(ordered >> _PLACE_BITS) == 0) & (np.diff(essay[places]) == 0)
    return seen


def _runs(
    wording: Wording, phrases: Indices, shortest: int = _SHORTEST_RUN
) -> tuple[Indices, Indices]:
    """Joins copied phrases into runs, across the odd word changed to hide the copying."""
    breaks = np.ones(len(phrases) + 1, bool)
    apart = np.diff(phrases) > _PHRASE + _LONGEST_EDIT
    breaks[1:-1] = apart | (np.diff(wording.essay[phrases]) > 0)
    starts, ends = phrases[breaks[:-1]], phrases[breaks[1:]] + _PHRASE
    return starts[ends - starts >= shortest], ends[ends - starts >= shortest]
