"""Oversized and deceitful archives are refused. `benchmarks/reading.py` times the refusals."""

import zipfile

import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.reading import read_essays
from anchormark.files import limits
from benchmarks.reading import entity_bomb, sparse_sheet, zip_bomb


def test_zip_bomb(tmp_path):
    for name, part in (("a.zip", "a.txt"), ("a.xlsx", "xl/sharedStrings.xml")):
        with pytest.raises(AnchormarkError, match="unpacked, is 101 MB, over the limit of 100 MB"):
            read_essays(zip_bomb(tmp_path / name, part, 101), need_marks=False)


def test_bomb_inside_a_document_holds_only_that_essay(tmp_path):
    zip_bomb(tmp_path / "a.docx", "word/document.xml", 21)
    entity_bomb(tmp_path / "b.docx", "word/document.xml")
    entity_bomb(tmp_path / "c.odt", "content.xml")
    (tmp_path / "d.txt").write_text("Bees.")
    a, b, c, d = read_essays(tmp_path, need_marks=False).essays
    assert "over the limit of 20 MB" in a.problem
    assert "XML entities" in b.problem
    assert "XML entities" in c.problem
    assert d.text == "Bees."


@pytest.mark.parametrize(
    ("name", "part"), [("a.xlsx", "xl/workbook.xml"), ("a.ods", "content.xml")]
)
def test_entity_bomb_in_a_workbook(tmp_path, name, part):
    with pytest.raises(AnchormarkError, match="XML entities"):
        read_essays(entity_bomb(tmp_path / name, part))


@pytest.mark.parametrize("block", [1024**2, 500])
@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_values_far_apart_in_a_sheet(tmp_path, monkeypatch, name, block):
    assert read_essays(sparse_sheet(tmp_path / name, 3000, 30)).essays
    monkeypatch.setattr(limits, "MEGABYTE", block)
    with pytest.raises(AnchormarkError, match=r"over 8,0\d\d,\d+ cells.*stray cell"):
        read_essays(sparse_sheet(tmp_path / name, 8000, 1000))


def test_entry_that_understates_its_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "word " * 1000)
        archive.filelist[0].file_size = 5
        archive.filelist[0].CRC = zipfile.crc32(b"word ")
    (essay,) = read_essays(tmp_path / "a.zip", need_marks=False).essays
    assert (essay.text, "damaged" in essay.problem) == ("", True)


@pytest.mark.parametrize("name", ["../a.txt", "/a.txt", "b/../../a.txt", "..\\a.txt", "C:\\a.txt"])
def test_path_that_escapes(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, "Bees.")
    with pytest.raises(AnchormarkError, match="leads outside"):
        read_essays(tmp_path / "a.zip", need_marks=False)


def test_entry_count(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 2)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("a.txt", "b.txt", "c.txt"):
            archive.writestr(name, "Bees.")
            (tmp_path / name).write_text("Bees.")
    for source in (tmp_path, tmp_path / "a.zip"):
        with pytest.raises(AnchormarkError, match="more than 2 files"):
            read_essays(source, need_marks=False)


def test_overlong_essay_in_a_table_is_held_not_cut(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text,mark\n1,{'word ' * 100_001},\n2,Bees.,3\n")
    long, short = read_essays(tmp_path / "a.csv").essays
    assert (long.text, short.text) == ("", "Bees.")
    assert "more than 500,000 characters" in long.problem
