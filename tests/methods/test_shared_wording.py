import numpy as np
import pytest

from anchormark.essays.text import Text
from anchormark.methods.referee.shared_wording import SharedWording
from anchormark.representations.ngrams import ngram_presence
from anchormark.representations.tokenised import Tokenised


def ngrams(texts):
    return ngram_presence(Tokenised.of([*map(Text.of, texts)]))


def random_essays(count, seed):
    """Of 150 words each, with Zipf's frequencies."""
    ranks = np.random.default_rng(seed).zipf(1.2, (count, 150))
    return [" ".join(f"w{rank}" for rank in essay) for essay in ranks]


def test_the_class_s_points_count_and_an_essay_s_own_do_not():
    own = "my uncle drives a red van on sundays"
    wording = SharedWording.among(ngrams(["plants need light to make sugar"] * 11 + [own]))
    whole, half, unshared, nothing = wording(
        ngrams(["plants need light to make sugar", "plants need light", own, "zebra"])
    )
    assert whole > half > unshared == nothing


@pytest.mark.parametrize("size", [12, 30, 300])
def test_essays_from_outside_the_class_score_like_those_in_it(size):
    gaps = []
    for seed in range(10):
        inside, outside = ngrams(random_essays(size, seed)), ngrams(random_essays(300, seed + 10))
        wording = SharedWording.among(inside)
        gaps.append(wording(inside).mean() - wording(outside).mean())
    assert abs(np.mean(gaps)) < 0.05
