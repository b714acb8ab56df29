import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchormark.essays.cleaning import clean
from anchormark.essays.text import Text
from anchormark.representations.lexicon import lexicon
from anchormark.representations.ngrams import ngram_presence
from anchormark.representations.surface import surface_features
from anchormark.representations.tokenised import Tokenised


def test_measurements_match_a_count():
    text = "The cat sat, becuase it was tired. the cat slept."
    found = {
        name: c[0]
        for name, c in surface_features(Tokenised.of([*map(Text.of, [text])]), "en").items()
    }
    assert found["words"] == pytest.approx(math.log(10 + 5))
    assert found["different_words"] == pytest.approx(math.log(7 + 5))
    assert found["sentences"] == pytest.approx(math.log(2 + 1))
    assert found["sentence_length"] == pytest.approx(math.log(7 * 3) / 2)
    assert found["misspelling_rate"] ** 2 == found["comma_rate"] ** 2 == pytest.approx(0.1)
    assert found["lower_case_openings"] ** 2 == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [("en", "definitely", "definately"), ("de", "Straße", "Strahße"), ("it", "l'acqua", "acuqa")],
)
def test_each_language_has_its_own_spelling(language, right, wrong):
    assert [lexicon(language).look_up(word)[1] for word in (right, wrong)] == [False, True]


def test_ngrams_are_counted_once_each():
    # a, b, "a b" and "b a"
    assert ngram_presence(Tokenised.of([*map(Text.of, ["a b A b", "b"])])).sum(axis=1).tolist() == [
        4,
        1,
    ]


@given(st.lists(st.text("ab I.,'!我é ", max_size=40).map(clean), min_size=2, max_size=4))
def test_no_essay_changes_another_s_features(texts):
    together, alone = (
        Tokenised.of([*map(Text.of, texts)]),
        Tokenised.of([*map(Text.of, texts[-1:])]),
    )
    own = surface_features(alone, "en")
    for name, column in surface_features(together, "en").items():
        assert np.isfinite(column).all()
        assert column[-1] == own[name][0], name
    assert (ngram_presence(together)[[-1]] != ngram_presence(alone)).nnz == 0
