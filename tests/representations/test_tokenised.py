import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from anchormark.essays.text import Text
from anchormark.representations import vocabulary
from anchormark.representations.small_reader import skim, small_reader_for
from anchormark.representations.tokenised import Tokenised


def test_tokens_keep_their_facts_across_threads_copies_and_new_vocabularies(monkeypatch):
    monkeypatch.setattr(vocabulary, "_MOST_TOKENS", 40)
    random = np.random.default_rng(0)
    texts = [Text.of(" ".join(map(str, random.integers(0, 500, 9)))) for _ in range(30)]

    def read(row):
        chosen = [texts[row % 30], pickle.loads(pickle.dumps(texts[row % 7]))]
        expected = [int(token) for text in chosen for token in text.split()]
        return Tokenised.of(chosen).each(int, int).tolist() == expected

    Tokenised.of(texts)
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(read, range(200)))


def test_a_token_is_described_once_for_all_batches():
    asked = []

    def is_long(token):
        asked.append(token)
        return len(token) > 3

    found = [Tokenised.of([Text.of(text)]).each(is_long) for text in ("a long a", "long one")]
    assert [own.tolist() for own in found] == [[False, True, False], [True, False]]
    assert sorted(asked) == ["a", "long", "one"]


def test_where_tokens_start():
    texts = [Text.of("Né, 😀 it's 我们 o.k."), Text.of(""), Text.of("a  (b)")]
    for row, text in enumerate(texts):
        starts = Tokenised.of(texts).starts_in(row).tolist()
        assert starts == [span.start for span in text.token_spans]


def test_the_small_reader_reads_an_essay_the_same_whatever_stands_beside_it():
    said = ["He go to", "", "school every days. " * 900, "a", "The end are near"]
    texts, reader = [*map(Text.of, said)], small_reader_for("en")
    for text, together in zip(texts, skim(texts, reader), strict=True):
        (alone,) = skim([text], reader)
        assert together.errors.shape == (len(text.tokens), 8)
        assert (together.errors == alone.errors).all() and (together.vector == alone.vector).all()
