import pytest

from anchormark.representations import encoder_files
from tests.representations.tiny_encoder import write_encoder


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Makes a folder with a small encoder of a given family, on a machine that has no other."""
    monkeypatch.setattr(encoder_files, "user_cache_path", lambda name: tmp_path / "prepared")
    monkeypatch.setenv("ANCHORMARK_CACHE", str(tmp_path / "cache"))

    def make(family="roberta"):
        write_encoder(tmp_path / family, family)
        return encoder_files.spec_of(str(tmp_path / family))

    return make
