"""Signs that an essay, or a passage of it, is on another subject: the terms of two linear rules."""

import numpy as np

from anchormark.arrays import Floats
from anchormark.screening.passages import Passages
from anchormark.screening.pool import Comparison
from anchormark.screening.wording import GLUE, Mask

Terms = dict[str, Floats | Mask | float]
_RAREST, _TYPICAL_WORDS = 3e-6, 200
_KEY_WORD, _FROM_NO_SUBJECT_TO_ONE = 1.75, (0.45, 0.8)
_WORDS_FOR_HALF_A_SAY, _A_FEW, _WEAK_SPELLING = 15, 2, 0.06


def unity(comparison: Comparison) -> float:
    """1 if the essays share a subject, falling to 0 as no key word is in most of them."""
    widest = comparison.share.max(where=comparison.topical > _KEY_WORD, initial=0)
    return float(np.interp(widest, _FROM_NO_SUBJECT_TO_ONE, (0, 1)))


def coverage(comparison: Comparison) -> Floats:
    """How many of the class's key words each essay has."""
    return comparison.wording.total(comparison.keyness / comparison.wording.uses)


def essay_terms(comparison: Comparison, usual_coverage: float, unity: float) -> Terms:
    wording = comparison.wording
    # Uses count by their square root, as a word once used is likely to be used again.
    weight = wording.uses**-0.5
    content = weight * (wording.tier != GLUE)
    say = unity * (1 - _WORDS_FOR_HALF_A_SAY / (wording.total(content) + _WORDS_FOR_HALF_A_SAY))
    size = np.maximum(wording.total(weight), 1)
    misspelt = wording.total(weight * wording.misspelt * (wording.frequency < _RAREST)) / size
    unshared = content * (comparison.users == 0) * ~wording.misspelt
    # A class of stories has a key word or two, and an honest story may do without them.
    lack = 1 - np.sqrt((coverage(comparison) + _A_FEW) / (usual_coverage + _A_FEW))
    return {
        "constant": 1.0,
        "key words lacking": say * lack,
        "words on topic": say * wording.total(weight * comparison.topical) / size,
        "words unshared": say * wording.total(unshared) / size,
        "words misspelt": say * np.minimum(misspelt, _WEAK_SPELLING),
    }


def passage_terms(comparison: Comparison, passages: Passages) -> Terms:
    wording, essay = comparison.wording, passages.essay
    uses, whole = wording.uses, wording.lengths[essay]
    share, root, weight = passages.words / whole, np.sqrt(passages.words), uses**-0.5
    first, opens = wording.starts[essay] + passages.before, np.append(wording.opens, True)
    terms: Terms = {
        "constant": 1.0,
        "share": share,
        "an aside": np.maximum(0.2 - share, 0),
        "at an end": (passages.before == 0) | (passages.before == passages.rest),
        "sentences split": 2.0 - opens[first] - opens[first + passages.words],
    }

    # How far it falls short of its share of the words that the essay keeps using.
    burst = (uses - 1) / wording.lengths[wording.essay] / (wording.frequency + _RAREST)
    tie = np.log1p(burst / 2)
    # The chance that a stem falls on both sides of a quarter of the essay, scaled to other shares.
    expected = wording.total(tie * (1 - 0.75**uses - 0.25**uses) / uses)[essay]
    expected *= np.sqrt(share * (1 - share) * 16 / 3)
    shortfall = (expected - passages.terms(tie)[1]) / np.sqrt(expected + 1)
    terms["ties expected"], terms["shortfall"] = expected / root, shortfall
    terms["shortfall by length"] = shortfall * np.log(whole.clip(40, 800) / _TYPICAL_WORDS)

    at_large = -np.expm1(-_TYPICAL_WORDS * (wording.frequency + _RAREST))
    surprise = -np.log((comparison.users + at_large) / (comparison.pool.essays + 1)).clip(-7, 0)
    terms["own words repeated"] = passages.terms((uses**0.5 - 1) * surprise)[0] / root
    terms["own words on topic"] = passages.terms(uses**0.5 * comparison.topical)[0] / root
    terms["key words"] = np.sqrt(passages.total(weight * comparison.keyness).clip(0))
    shared = comparison.share * (wording.tier != GLUE)
    for name, per_word in {"on topic": comparison.topical, "shared": shared}.items():
        rest = wording.total(weight * per_word)[essay] - passages.total(weight * per_word)
        terms[f"rest {name}"] = rest / passages.rest * root * np.sqrt(1 - share)
    habits = {"stops": wording.opens, "commas": wording.after_comma, "spelling": wording.misspelt}
    for name, habit in habits.items():
        count = wording.total(habit)[essay]
        error = np.sqrt((count + 1) * share * (1 - share))
        terms[f"shift in {name}"] = np.abs(passages.total(habit) - count * share) / error
    return terms
