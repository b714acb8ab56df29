"""Which language an essay is written in."""

from collections import Counter
from collections.abc import Sequence

import pycld2

# The detector's codes, where wordfreq and sentencex use others. Close neighbours that it often
# confuses count as one language.
_CODES = {"zh-Hant": "zh", "iw": "he", "no": "nb", "nn": "nb", "tl": "fil", "sco": "en"}
_CODES |= dict.fromkeys(("hr", "bs", "sr", "sr-ME"), "sh")
_NAMES: dict[str, str] = {code: name.title() for name, code in pycld2.LANGUAGES}
_NAMES |= {"he": "Hebrew", "nb": "Norwegian", "fil": "Filipino", "sh": "Serbo-Croatian"}
_ESSAYS_TO_POLL = 200


def language_of(text: str, best_guess: bool = False) -> str | None:
    """A language code, or None where the text is too short or too mixed to tell."""
    if not text.isprintable():  # The detector refuses control and unassigned characters.
        text = "".join(filter(str.isprintable, " ".join(text.split())))
    reliable, _, ranked = pycld2.detect(text, isPlainText=True, bestEffort=best_guess)
    code: str = ranked[0][1]
    return _CODES.get(code, code) if code != "un" and (reliable or best_guess) else None


def main_language(texts: Sequence[str]) -> str:
    """The language of most of the texts, or `und` if none can be told."""
    polled = texts[:_ESSAYS_TO_POLL]
    votes = Counter(code for text in polled if (code := language_of(text)))
    if votes.total() > len(polled) / 2:
        return votes.most_common(1)[0][0]
    return language_of(" ".join(polled), best_guess=True) or "und"


def language_name(code: str) -> str:
    return _NAMES.get(code, "an unknown language")
