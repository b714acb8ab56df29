"""How common a word is in a language, and whether it looks like a slip for a commoner one."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np

RARE = 3.0
_COMMON = 3.7
_SLIP_GAP = 1.7
_WORDS_REMEMBERED = 10_000
_BUCKETS_KEPT = 650


class Lexicon:
    def __init__(self, language: str) -> None:
        from wordfreq import available_languages, read_cBpack
        from wordfreq.preprocess import preprocess_text

        self.language = language
        self.look_up = lru_cache(_WORDS_REMEMBERED)(self._look_up)
        # A shorter list lacks too many real words for a word's absence to prove anything.
        self._thorough = language in available_languages("large")
        self._fold: Callable[[str, Any], str] = preprocess_text
        path = available_languages().get(language)
        buckets = read_cBpack(path) if path else []
        self.bucket_sizes = np.array([*map(len, buckets)], int)
        """Bucket n holds the words whose frequency is 10 ** (-n / 100)."""
        self.commoner_buckets = ["\n".join(bucket) for bucket in buckets[:_BUCKETS_KEPT]]
        # Sorted hashes take a tenth of the memory of the words themselves.
        hashes = np.fromiter(map(hash, chain.from_iterable(buckets)), np.int64)
        order = hashes.argsort()
        numbers = np.arange(len(buckets), dtype=np.int16).repeat(self.bucket_sizes)
        self._hashes, self._buckets = hashes[order].data, numbers[order].data
        self._nearby: dict[str, float] = {}
        for n, bucket in enumerate(buckets):
            if (zipf := 9 - n / 100) < _COMMON:
                break
            for shortened in chain.from_iterable(map(less_one_letter, bucket)):
                self._nearby.setdefault(shortened, zipf)

    def surely_misspelt(self, word: str) -> bool:
        """No name, rarely written, and one edit from a word a thousand times commoner."""
        zipf, misspelt = self.look_up(word)
        if not (misspelt and self._thorough and word.isalpha() and word.islower()):
            return False
        word = self._fold(word, self.language)
        stems = (word[:-cut] for cut in (1, 2, 3))
        # Such as "wart" and "pleats": short, or a known word with an ending.
        may_be_real = zipf > 0 and (len(word) < 7 or any(map(self._is_known, stems)))
        if zipf >= RARE or may_be_real or not 3 < len(word) < 40:
            return False
        return self._commonest_nearby(word) - zipf >= 3

    def may_be_a_term(self, word: str) -> bool:
        """Such as tRNA; or, if it is near no common word, a name or a word that others write."""
        if word[1:2].isupper() and not word.isupper():
            return True
        folded = self._fold(word, self.language)
        written = bool(self._zipf(folded) or self._zipf(folded.removesuffix("s")))
        return (written or word.istitle()) and not self._commonest_nearby(folded)

    def _is_known(self, word: str) -> bool:
        return self._zipf(word) >= 2

    def _zipf(self, word: str) -> float:
        at = bisect_left(self._hashes, key := hash(word))
        listed = at < len(self._hashes) and self._hashes[at] == key
        return 9 - self._buckets[at] / 100 if listed else 0.0

    def _commonest_nearby(self, word: str) -> float:
        return max(map(self._nearby.get, less_one_letter(word), repeat(0.0)))

    def _look_up(self, word: str) -> tuple[float, bool]:
        """The Zipf frequency (log10 per billion words, 0 if unknown), and if it seems misspelt."""
        if not self._hashes or not word.replace("'", "").isalpha():
            return math.nan, False
        plain = word.isascii() and self.language != "tr"
        word = word.lower() if plain else self._fold(word, self.language)
        # An elision or a possessive, such as l'eau or Dana's, may be listed only in parts.
        zipf = self._zipf(word) or min(map(self._zipf, word.split("'")))
        if zipf >= RARE + 0.5 or not 2 < len(word) < 40:
            return zipf, zipf == 0
        return zipf, zipf < 1.5 or self._commonest_nearby(word) - zipf > _SLIP_GAP + (len(word) < 6)


def less_one_letter(word: str) -> list[str]:
    """Two words that share one of these forms are about one edit apart (Garbe's SymSpell)."""
    return [word] + [word[:cut] + word[cut + 1 :] for cut in range(len(word))]


lexicon = cache(Lexicon)
