import sqlite3
import stat
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

import anchormark
from anchormark.essays.text import Text
from anchormark.representations import cache
from anchormark.representations import token_states as reading
from anchormark.representations.encoder import encode, piece_vectors
from anchormark.representations.encoder_files import checked_folder
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.token_states import token_states
from anchormark.representations.torch_encoder import TorchEncoder
from tests.representations.tiny_encoder import WORDS

TEXTS = ["the school day should start later .", "start the day .", "later " * 70 + "school"]


def essay_vectors(texts, spec):
    return np.array([essay.vector for essay in encode(list(map(Text.of, texts)), spec)])


def means(essays, spec):
    return [np.array([piece.mean for piece in read]) for read in token_states(essays, spec)]


def tokens_by_transformers(spec, ids):
    model = transformers.AutoModel.from_pretrained(spec.repository)
    with torch.inference_mode():
        read = model(torch.tensor([[0, *ids, 2]]), output_hidden_states=True)
    return read.hidden_states[spec.layers[0]][0, 1:-1].numpy()


def by_transformers(spec, texts):
    folder = checked_folder(spec)
    model = transformers.AutoModel.from_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with torch.inference_mode():
        read = [
            model(torch.tensor([tokenizer.encode(t).ids]), output_hidden_states=True) for t in texts
        ]
    return np.array([np.hstack([r.hidden_states[n][0].mean(0) for n in spec.layers]) for r in read])


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("family", "int8"),
    [("bert", True), ("roberta", True), ("xlm-roberta", True), ("electra", False)],
)
def test_each_family_matches_transformers(tiny, family, int8):
    spec = replace(tiny(family), layers=(1, 3))
    assert spec.int8 == int8
    expected = by_transformers(spec, TEXTS[:2])
    assert relative_error(essay_vectors(TEXTS[:2], spec), expected) < (0.03 if int8 else 0.001)
    assert relative_error(expected[::-1], expected) > 0.2


def test_the_standard_encoder_matches_transformers_on_essays(example):
    texts = [Text.of(text[:400]) for text in example.intended][:6]
    found, expected = essay_vectors(texts, ENGLISH).astype(float), by_transformers(ENGLISH, texts)
    assert relative_error(found, expected) < 0.06
    # What tells essays apart is far smaller than what they share, and must survive too.
    differences = [(vectors - vectors.mean(0)).ravel() for vectors in (found, expected)]
    assert np.corrcoef(differences)[0, 1] > 0.97


def test_sentences_read_in_one_call_do_not_see_each_other(tiny):
    spec = tiny()
    assert (
        relative_error(piece_vectors([TEXTS[:2]], spec)[0], by_transformers(spec, TEXTS[:2])) < 0.03
    )


@pytest.mark.parametrize("quick", [False, True])
def test_batches_as_on_a_graphics_card_match_the_cpu(tiny, quick, monkeypatch):
    spec = replace(tiny(), first_uses=quick, pools_early=quick)
    essays = [TEXTS[:2], TEXTS[2:], TEXTS[1:2]]
    batched = TorchEncoder(spec, "cpu")
    batched.essays_per_batch = 2
    on_the_cpu = piece_vectors(essays, spec)
    monkeypatch.setattr(reading, "runtime_of", lambda spec, device: batched)
    for found, expected in zip(means(essays, spec), on_the_cpu, strict=True):
        assert relative_error(found, expected) < 0.03


def test_a_graphics_card_shifts_vectors_as_the_built_in_runtime_does(example, monkeypatch):
    essays = [[text[:300]] for text in example.intended]
    built_in, shifts = np.vstack(means(essays, ENGLISH)), []
    for spec in (ENGLISH, replace(ENGLISH, int8=False)):
        runtime = TorchEncoder(spec, "cpu")
        runtime.essays_per_batch = len(essays)
        monkeypatch.setattr(reading, "runtime_of", lambda *_, runtime=runtime: runtime)
        shifts.append(np.linalg.norm(np.mean(np.vstack(means(essays, spec)) - built_in, axis=0)))
    assert shifts[0] < shifts[1] / 2


@pytest.mark.parametrize("int8", [True, False])
def test_repeated_tokens_are_context_for_the_first_layer_alone(tiny, int8):
    spec = replace(tiny(), layers=(3,), first_uses=True, int8=int8)
    text = "the school day . the day should start . the school later"
    model = transformers.AutoModel.from_pretrained(spec.repository)
    tokens = [0, *map(WORDS.index, text.split()), 2]
    with torch.inference_mode():
        states = model(torch.tensor([tokens]), output_hidden_states=True).hidden_states[1]
        states = states[:, sorted(map(tokens.index, set(tokens)))]
        expected = model.encoder.layer[2](model.encoder.layer[1](states)).mean(1).numpy()
    assert relative_error(means([[text]], spec)[0], expected) < 0.03
    assert relative_error(by_transformers(spec, [text]), expected) > 0.1


def test_pooling_early_gives_the_mean_of_what_the_last_normalisation_receives(tiny):
    spec, received = replace(tiny(), layers=(3,)), []
    model = transformers.AutoModel.from_pretrained(spec.repository)
    last = model.encoder.layer[2].output.LayerNorm
    last.register_forward_pre_hook(lambda _, given: received.append(given[0].mean(1).numpy()))
    with torch.inference_mode():
        model(torch.tensor([[0, *map(WORDS.index, TEXTS[0].split()), 2]]))
    assert relative_error(essay_vectors(TEXTS[:1], spec), received[0]) > 0.1
    early = essay_vectors(TEXTS[:1], replace(spec, pools_early=True))
    assert relative_error(early, received[0]) < 0.03


def test_the_end_of_a_long_essay_is_read(tiny):
    first, second = essay_vectors(["day " * 700 + end for end in ("later", "school")], tiny())
    assert (first != second).any()


def test_a_vector_is_the_same_alone_and_in_company(tiny):
    spec = tiny()
    assert np.array_equal(means([[text] for text in TEXTS], spec)[1], means([[TEXTS[1]]], spec)[0])


def test_token_states_come_with_their_offsets(tiny):
    spec, text = tiny(), " start  the day."
    [[read]] = token_states([[text]], spec)
    assert [text[start:end] for start, end in read.offsets] == ["start", "the", "day", "."]
    assert relative_error(read.states, tokens_by_transformers(spec, [8, 4, 6, 10])) < 0.03
    spans = [(0, 1), (3, 9), (12, 15)]
    assert np.allclose(read.pooled(spans), [np.zeros(32), read.states[:2].mean(0), read.states[2]])


def test_an_essay_s_windows_end_with_its_sentences(tiny):
    spec = tiny()  # A window has room for 30 tokens, so for two of these sentences.
    said = ["The" + f" {WORDS[word]}" * 10 + "." for word in (5, 6, 9)]
    first, last = means([[" ".join(said[:2]), said[2]]], spec)[0]
    expected = (26 * first + 14 * last) / 40
    assert relative_error(essay_vectors([" ".join(said)], spec)[0], expected) < 0.005


def test_an_empty_text_has_a_vector(tiny):
    [essay] = encode([Text.of("")], tiny())
    assert np.isfinite(essay.vector).all() and essay.vector.shape == (32,)


def test_the_cache_is_private_textless_and_spares_the_encoder(tiny, tmp_path, monkeypatch):
    spec = tiny()
    first = essay_vectors(TEXTS, spec)
    monkeypatch.setattr(reading, "runtime_of", None)
    assert np.array_equal(essay_vectors(TEXTS, spec), first)
    [file] = (tmp_path / "cache").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]
    assert b"school" not in file.read_bytes()


@pytest.mark.parametrize("whole_file", [False, True])
def test_a_damaged_cache_is_recomputed(tiny, tmp_path, whole_file):
    spec, file = tiny(), tmp_path / "cache/vectors.sqlite"
    first = essay_vectors(TEXTS, spec)
    if whole_file:
        file.write_bytes(b"not a database" * 100)
    else:
        with sqlite3.connect(file) as database:
            database.execute("UPDATE vectors SET value = zeroblob(length(value))")
    assert np.array_equal(essay_vectors(TEXTS, spec), first)


def test_the_cache_drops_its_oldest_entries_at_its_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    keys = [cache.key_of("", str(number)) for number in range(400)]
    with cache.cached_in(tmp_path):
        for key in keys:
            cache.store({key: bytes(2000)})
        assert list(cache.fetch([keys[0], keys[-1]])) == [keys[-1]]
    assert (tmp_path / "vectors.sqlite").stat().st_size < 220_000


@pytest.mark.parametrize("family", ["bert", "electra"])
def test_a_user_s_own_encoder_is_recorded_in_the_model(tiny, example, tmp_path, family):
    spec = tiny(family)
    scorer = anchormark.fit(example.texts, example.marks, encoder=spec.repository)
    scorer.save(tmp_path / "model")
    loaded = anchormark.load(tmp_path / "model")
    assert loaded.model.recipes[0].encoder == spec
    assert loaded.score(example.texts) == scorer.score(example.texts)
