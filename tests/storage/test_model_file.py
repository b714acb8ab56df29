import base64
import re
import stat
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import anchormark
from anchormark import AnchormarkError
from anchormark.representations.word_hashes import hashes_of


@pytest.fixture(scope="module")
def saved(fast_scorer, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "essay.anchormark"
    fast_scorer.save(path)
    return path


def test_it_is_private(saved):
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600


def quoted_in(path, texts):
    """The essays with four words running in the file: as text, or as their hashes in order."""
    with zipfile.ZipFile(path) as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    for packed in re.findall(rb'"((?:[A-Za-z0-9+/]{4}){8,}?(?:.{2}==|.{3}=)?)"', contents):
        contents += base64.b64decode(packed)

    def forms(words):
        yield from (" ".join(words).encode(code) for code in ("utf-8", "utf-16-le", "utf-32-le"))
        yield from (hashes_of(map(str.lower, words)).astype(t).tobytes() for t in ("<u4", "<u8"))

    runs = ((text, re.findall(r"(?<= )[a-z]+ [a-z]+ [a-z]+ [a-z]+(?= )", text)) for text in texts)
    return [t for t, own in runs if any(f in contents for r in own[:3] for f in forms(r.split()))]


@pytest.mark.parametrize("method", ["referee", "blrr", "length"])
def test_it_holds_no_essay_s_text(example, tmp_path, method):
    anchormark.fit(example.texts, example.marks, method=method).save(tmp_path / "model")
    assert quoted_in(tmp_path / "model", example.texts) == []


@pytest.mark.parametrize("keep", [np.array, lambda text: hashes_of(text.lower().split())])
def test_the_search_for_text_finds_an_essay_that_is_planted(saved, example, tmp_path, keep):
    copy = tmp_path / "model"
    copy.write_bytes(saved.read_bytes())
    with zipfile.ZipFile(copy, "a") as archive, archive.open("extra.npy", "w") as entry:
        np.save(entry, keep(example.texts[1]))
    assert example.texts[1] in quoted_in(copy, example.texts)


def test_the_schema_keeps_every_field_of_a_standard(saved, fast_scorer):
    assert anchormark.load(saved).standards == fast_scorer.standards


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr("anchormark.json", '{"format_version": 99}')
    with pytest.raises(AnchormarkError, match=r"newer Anchormark.*Upgrade"):
        anchormark.load(tmp_path / "model")


@settings(max_examples=60)
@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_damage_anywhere_is_refused_or_harmless(saved, example, fast_scorer, place, cut):
    data = bytearray(saved.read_bytes())
    at = int(place * len(data))
    data[at] ^= 0xFF
    damaged = saved.with_name("damaged")
    damaged.write_bytes(data[:at] if cut else data)
    try:
        scorer = anchormark.load(damaged)
    except AnchormarkError as error:
        assert "damaged" in str(error)
    else:
        assert scorer.score(example.texts[:2]) == fast_scorer.score(example.texts[:2])


def test_a_pickled_array_is_never_loaded(saved, tmp_path):
    copy = tmp_path / "model"
    copy.write_bytes(saved.read_bytes())
    with zipfile.ZipFile(copy, "a") as archive, archive.open("extra.npy", "w") as entry:
        np.save(entry, np.array([{}]), allow_pickle=True)
    with pytest.raises(AnchormarkError, match="not an Anchormark model"):
        anchormark.load(copy)


def test_a_failed_save_leaves_the_earlier_file(saved, fast_scorer, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(AnchormarkError, match="No space left"):
        fast_scorer.save(saved)
    assert saved.read_bytes() == before
    assert not list(saved.parent.glob(".anchormark-*"))
