"""How common words and stems are in a language at large, whatever the topic."""

from collections import defaultdict
from functools import cache

from anchormark.essays.segmenting import words

STEM_LETTERS = 5
RARE, MIDDLING, GLUE = range(3)
_GLUE_COVERS, _MIDDLING_COVERS = 0.55, 0.88
_RAREST_BUCKET = 650


class Commonness:
    """Tiers are shares of running text, so that they mean the same in every language."""

    def __init__(self, language: str) -> None:
        from wordfreq import available_languages, get_frequency_list

        buckets = get_frequency_list(language) if language in available_languages() else []
        frequencies = [10 ** (-number / 100) for number in range(len(buckets))]
        whole = sum(len(bucket) * each for bucket, each in zip(buckets, frequencies, strict=True))
        covered = 0.0
        self.tier: dict[str, int] = {}
        self.stem_frequency: defaultdict[str, float] = defaultdict(float)
        for bucket, frequency in zip(buckets[:_RAREST_BUCKET], frequencies, strict=False):
            for word in words("\n".join(bucket)):
                self.stem_frequency[word[:STEM_LETTERS]] += frequency
                if covered < _MIDDLING_COVERS:
                    self.tier.setdefault(word, GLUE if covered < _GLUE_COVERS else MIDDLING)
            covered += len(bucket) * frequency / whole


commonness = cache(Commonness)
