import stat
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import anchormark
from anchormark import AnchormarkError


@pytest.fixture(scope="module")
def saved(fast_scorer, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "essay.anchormark"
    fast_scorer.save(path)
    return path


def test_it_is_private_and_holds_no_text(saved):
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    with zipfile.ZipFile(saved) as archive:
        contents = b"".join(map(archive.read, archive.namelist())).lower()
    assert not [word for word in (b"school", b"sleep", b"teacher") if word in contents]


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
