"""Finds words that an essay repeats from itself, or copies from the prompt."""

import numpy as np

from anchormark.screening.wording import Indices, Keys, Mask, Wording

_PHRASE, _LONGEST_EDIT, _SHORTEST_RUN = 5, 3, 8
_PASTED_RUN, _PASTED_SHARE, _RESTATED_SHARE = 50, 0.35, 0.2
_MOST_OF_THE_PROMPT, _LONGEST_CRY, _WHOLE_SENTENCE = 0.8, 11, 0.8
_PLACE_BITS = np.uint64(24)


def repeated(wording: Wording) -> tuple[Mask, Mask]:
    """What is certainly a pasted copy; and, apart, much that is said again in the same words."""
    pasted, echoed = echoes(wording)
    opens, sentence = np.flatnonzero(wording.opens), wording.opens.cumsum() - 1
    place = (np.arange(len(sentence)) - opens[sentence] + 1).astype(np.uint64)
    keys = np.add.reduceat(wording.key * place, opens)
    twice = (np.diff(keys, prepend=keys[:1] + 1) == 0) & ~np.isin(opens, wording.starts)
    share = wording.mean(echoed | twice[sentence])[wording.essay]
    # "Tick. Tick." is the writer's own doing, unless the essay is full of it.
    pasted |= twice[sentence] & (
        (np.bincount(sentence)[sentence] > _LONGEST_CRY) | (share >= _PASTED_SHARE)
    )
    pasted |= echoed & (share >= _PASTED_SHARE)
    rest = echoed & ~pasted
    # Learners build each new sentence on their thesis, so only whole sentences are said again.
    rest &= (np.bincount(sentence, rest) >= _WHOLE_SENTENCE * np.bincount(sentence))[sentence]
    return pasted, rest & (wording.mean(rest) >= _RESTATED_SHARE)[wording.essay]


def echoes(wording: Wording) -> tuple[Mask, Mask]:
    """The words in long runs that the essay has used before, and in any."""
    starts, phrases = wording.phrases(wording.key, _PHRASE)
    return _runs(wording, starts[_seen_before(phrases, wording.essay[starts])])


def prompt_phrases(prompt: Wording) -> bytes:
    return np.unique(prompt.phrases(prompt.key, _PHRASE)[1]).astype("<u8").tobytes()


def from_prompt(wording: Wording, prompt: bytes) -> Mask:
    """Long runs of the prompt's words, and short ones that add up to most of it or of the essay."""
    known = np.frombuffer(prompt, "<u8")
    starts, phrases = wording.phrases(wording.key, _PHRASE)
    prompt_words = len(known) + _PHRASE - 1
    shortest = min(_SHORTEST_RUN, prompt_words)
    pasted, copied = _runs(wording, starts[np.isin(phrases, known)], shortest)
    most = wording.total(copied) >= _MOST_OF_THE_PROMPT * np.minimum(prompt_words, wording.lengths)
    found: Mask = pasted | (copied & most[wording.essay])
    return found


def from_classmates(wording: Wording, read: int) -> Mask:
    """The essays that share a passage with an earlier one, unless it is among the first few."""
    starts, phrases = wording.phrases(wording.key, _SHORTEST_RUN)
    essay = wording.essay[starts]
    echoed = _seen_before(phrases, np.zeros_like(essay)) & ~_seen_before(phrases, essay)
    echoed[echoed] = ~np.isin(phrases[echoed], phrases[essay < read])
    return np.bincount(essay[echoed], minlength=len(wording.texts)) > _SHORTEST_RUN


def _seen_before(keys: Keys, group: Indices) -> Mask:
    """Whether each key has come earlier in its own group."""
    # One sort of keys that carry their places is several times faster than a stable argsort.
    ordered = np.sort((keys >> _PLACE_BITS << _PLACE_BITS) | np.arange(len(keys), dtype=np.uint64))
    places = (ordered - (ordered >> _PLACE_BITS << _PLACE_BITS)).astype(np.intp)
    seen = np.zeros(len(keys), bool)
    seen[places[1:]] = (np.diff(ordered >> _PLACE_BITS) == 0) & (np.diff(group[places]) == 0)
    return seen


def _runs(wording: Wording, phrases: Indices, shortest: int = _SHORTEST_RUN) -> tuple[Mask, Mask]:
    """The words in long runs of copied phrases, and in any. A run spans the odd changed word."""
    breaks = np.ones(len(phrases) + 1, bool)
    apart = np.diff(phrases) > _PHRASE + _LONGEST_EDIT
    breaks[1:-1] = apart | (np.diff(wording.essay[phrases]) > 0)
    starts, ends = phrases[breaks[:-1]], phrases[breaks[1:]] + _PHRASE
    long, any_ = ends - starts >= _PASTED_RUN, ends - starts >= shortest
    return wording.within(starts[long], ends[long]), wording.within(starts[any_], ends[any_])
