"""An essay has one text, however it comes in."""

import pytest

from anchormark.essays.in_memory import collection_of
from anchormark.essays.reading import read_essays
from tests.conftest import write_csv


def every_way_in(tmp_path, text):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_bytes(text.encode())
    table = write_csv(tmp_path / "class.csv", [{"id": "a", "text": text}])
    read = [read_essays(source, need_marks=False) for source in (table, tmp_path / "in")]
    return [collection.essays[0] for collection in (*read, collection_of([text]))]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Bees &amp; ants.</p>\r\n<p>They <b>work</b>.</p>",
        '<div dir="ltr">Bees &amp; ants.</div><div>They work.</div>',
        "<!DOCTYPE html><title>Mine</title><style>p {}</style><p>Bees &amp; ants.<p>They work.",
        "Bees &amp; ants.<br><br>They work.",
        "<p>Bees &amp; ants.</p><script>hidden()</script><p>They work.</p>",
    ],
)
def test_markup_is_read_as_a_browser_shows_it(tmp_path, markup):
    assert {essay.original for essay in every_way_in(tmp_path, markup)} == {
        "Bees & ants.\n\nThey work."
    }


@pytest.mark.parametrize(
    "text",
    [
        "<p> starts a paragraph and <title> names the page. Bees work. </p>",
        "<p>A page runs what is in <script> and stops at </script>, as I learnt.</p>",
        "<div>Pages have a <title>and much else, which I list here.</div>",
        "<html> is the first tag, and the last is </html>",
        "My first page was:\n\n<p>Hello</p>\n\nI was proud.\nThen I made more.",
        "I break lines with the <br> tag.",
        "<script>alert(1)</script>",
        "If a <b and b> c, then little follows.",
    ],
)
def test_an_essay_about_markup_is_read_whole(tmp_path, text):
    assert {essay.text for essay in every_way_in(tmp_path, text)} == {text}


def test_the_name_block_stays_in_the_original(tmp_path):
    text = "Teacher: please help me\nName: Pat Placeholder\n\nBees work."
    for essay in every_way_in(tmp_path, text):
        assert (essay.original, essay.text, essay.cleaned) == (text, "Bees work.", "Bees work.")
