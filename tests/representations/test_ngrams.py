import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import anchormark
from anchormark.essays.text import Text
from anchormark.representations.ngrams import letter_trigrams
from anchormark.representations.tokenised import Tokenised


def test_letter_trigrams_give_scikit_learn_s_likenesses():
    texts = ["Škola začíná brzy", "ve škole a ve školách", "začínáme pozdě a a a", "", "no"]
    found = letter_trigrams(Tokenised.of([*map(Text.of, texts)]))
    oracle = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True, use_idf=False
    )
    expected = oracle.fit_transform(texts)
    assert (found @ found.T).toarray() == pytest.approx((expected @ expected.T).toarray(), abs=1e-6)


def test_a_model_with_trigrams_gives_one_result_saved_alone_or_in_a_batch(tmp_path):
    random = np.random.default_rng(0)
    words = [
        "die",
        "Schule",
        "sollte",
        "am",
        "Morgen",
        "später",
        "beginnen",
        "weil",
        "viele",
        "Kinder",
        "noch",
        "müde",
        "sind",
    ]
    marks = random.integers(1, 5, 230)
    texts = [" ".join(random.choice(words, 12 * mark)) + "." for mark in marks]
    scorer = anchormark.fit(texts[:220], marks[:220], preset="fast")
    assert scorer.model.recipes[0].trigrams
    scorer.save(tmp_path / "model")
    loaded = anchormark.load(tmp_path / "model")
    assert [loaded.score([text])[0] for text in texts[215:]] == scorer.score(texts[215:])
