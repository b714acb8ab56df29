"""Columns are recognised from headers and contents, and never guessed between."""

import csv

import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.reading import Columns, UnclearColumnError, read_essays, stream_essays

PROSE = "Bees are good for gardens, and gardens are good for the people who sit in them."
QUESTION = "In about three hundred words, say whether our school should keep bees on its roof."


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / "class.csv"

    return write


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        (["text_id", "full_text", "score", "rater1"], ["s1", PROSE, "4", "3"]),
        (["", "StudentID", "Response", "Mark (out of 6)"], ["0", "s1", PROSE, "4"]),
        (["Name", "Aufsatz", "Note"], ["s1", PROSE, "4"]),
        (["Timestamp", "Email Address", QUESTION, "Score"], ["1/2/26", "s1", PROSE, "4"]),
        (["id", "work", "feedback", "mark", "note"], ["s1", PROSE, PROSE, "4", "late"]),
        (["id", "prompt", "essay", "content", "mark"], ["s1", PROSE, PROSE, "2", "4"]),
        (["kod", "praca", "wynik"], ["s1", PROSE, "4"]),
        (["id", "text", "age", "mine"], ["s1", PROSE, "14", "4"]),
    ],
)
def test_recognised(table, headers, cells):
    collection = read_essays(table(headers, cells))
    (essay,) = collection.essays
    assert (essay.id, essay.text, *essay.marks.values()) == ("s1", PROSE, "4")
    assert len(essay.cells) == len(headers) - 3
    assert f"marks from '{headers[cells.index('4')]}'" in collection.notes[0]


def test_kaggle_layout(table):
    headers = "essay_id essay_set essay rater1_domain1 rater2_domain1 domain1_score domain2_score"
    (essay,) = read_essays(table(headers.split(), [1, 2, PROSE, 4, 3, 7, 5])).essays
    assert (essay.id, essay.prompt, essay.marks) == ("1", "2", {"domain1_score": "7"})
    assert essay.cells["essay_set"] == "2"


@pytest.mark.parametrize(
    ("headers", "cells", "role", "candidates"),
    [
        (["id", "text", "score", "grade"], [1, PROSE, 4, 9], "mark", ("score", "grade")),
        (["id", "text", "mark", "mark"], [1, PROSE, 4, 9], "mark", ("mark", "mark (2)")),
        (["id", "text", "grade", "Overall"], [1, PROSE, 9, 4], "mark", ("grade", "Overall")),
        (["id", "text", "rater1", "rater2"], [1, PROSE, 4, 3], "mark", ("rater1", "rater2")),
        (["id", "draft", "final", "mark"], [1, PROSE, PROSE, 4], "text", ("draft", "final")),
        (["id", "text", "essay", "mark"], [1, PROSE, PROSE, 4], "text", ("text", "essay")),
        (["name", "pupil", "text", "mark"], ["a", "b", PROSE, 4], "id", ("name", "pupil")),
        (["id", "text"], [1, PROSE], "mark", ()),
        (["id", "mark"], [1, 4], "text", ()),
        (["1", PROSE, "3"], [2, PROSE, 4], "text", (PROSE,)),
    ],
)
def test_unclear_columns_are_named_with_the_option(table, headers, cells, role, candidates):
    with pytest.raises(UnclearColumnError, match=r"class\.csv") as caught:
        read_essays(table(headers, cells))
    assert (caught.value.setting, caught.value.candidates) == (role, candidates)
    assert len(caught.value.headers) == len(headers)


def test_the_school_year_is_never_taken_for_the_mark(table):
    def rows(other):
        return [["id", "text", "grade", other], *([at, PROSE, 8 + at % 3, at] for at in range(6))]

    for other, candidates in [("Cohesion", ("grade", "Cohesion")), ("gender", ("grade",))]:
        with pytest.raises(UnclearColumnError) as caught:
            read_essays(table(*rows(other)))
        assert caught.value.candidates == candidates
        assert read_essays(table(*rows(other)), need_marks=False).mark_columns == ()
    assert read_essays(table(*rows("age"))).mark_columns == ("grade",)


def test_a_quizs_total_is_not_an_essays_mark(table):
    canvas = ["name", "id", "7: Say why", "6.0", "8: Pick", "1.0", "n correct", "score"]
    (essay,) = read_essays(table(canvas, ["Pat", 1, PROSE, 4, "b", 1, 1, 5])).essays
    assert essay.marks == {"6.0": "4"}
    for headers, cells in [
        (
            ["Name", "Time taken", "Grade/7.00", "Response 1", "Response 2"],
            ["P", "1", 5, PROSE, "b"],
        ),
        (["Timestamp", "Name", "Score", QUESTION, "Which?"], ["1/2/26", "P", "5 / 7", PROSE, "b"]),
    ]:
        with pytest.raises(UnclearColumnError, match="total of several questions"):
            read_essays(table(headers, cells))


def test_a_quizs_zeros_are_asked_about(table):
    rows = [["1/2/26", name, score, PROSE] for name, score in (("P", "4 / 6"), ("S", "0 / 6"))]
    path = table(["Timestamp", "Name", "Score", QUESTION], *rows)
    with pytest.raises(AnchormarkError) as caught:
        read_essays(path)
    assert caught.value.setting == "zeros"
    for zeros, mark in (("marks", "0 / 6"), ("unmarked", "")):
        assert read_essays(path, Columns(zeros=zeros)).essays[1].marks == {"Score": mark}
    plain = table(["id", "text", "score"], *([at, PROSE, at % 3] for at in range(12)))
    assert read_essays(plain).essays[0].marks == {"score": "0"}


def test_an_output_has_no_essays(table):
    with pytest.raises(UnclearColumnError, match="no column of essays"):
        read_essays(table(["id", "mark", "source", "flags"], [1, 4, "marker", PROSE]))


def test_namesakes_are_numbered_and_never_paired_by_guess(table, tmp_path):
    path = table(["name", "text"], ["Ann Lee", PROSE], ["Sam", PROSE], ["Ann Lee", "Ants."])
    ids = [essay.id for essay in read_essays(path, need_marks=False).essays]
    assert ids == ["Ann Lee", "Sam", "Ann Lee (2)"]
    (tmp_path / "marks.csv").write_text("name,mark\nAnn Lee,4\nSam,3\n")
    with pytest.raises(AnchormarkError, match=r"fits 'Ann Lee' and 'Ann Lee \(2\)'"):
        read_essays(path, marks_file=tmp_path / "marks.csv")


def test_a_table_with_no_header_or_no_marks(table):
    path = table(["a", PROSE, 3], ["b", PROSE, 4])
    essays = read_essays(path, Columns(no_header=True)).essays
    assert [(e.id, *e.marks.values()) for e in essays] == [("a", "3"), ("b", "4")]
    assert read_essays(path, Columns(no_header=True, no_marks=True)).mark_columns == ()


def test_named_columns(table):
    path = table(["No", "Task", "Final", "Draft", "Ideas", "Style"], [1, "x", "B.", "A.", 4, ""])
    (essay,) = read_essays(path, Columns("no", "final", ("Ideas", "style"), "task")).essays
    assert (essay.id, essay.text, essay.prompt) == ("1", "B.", "x")
    assert (essay.marks, essay.cells) == ({"Ideas": "4", "Style": ""}, {"Task": "x", "Draft": "A."})
    with pytest.raises(UnclearColumnError, match=r"no column 'Voice'\. Its columns are 'No', "):
        read_essays(path, Columns(text="Final", marks=("Voice",)))


def test_without_need_of_marks_only_a_plain_mark_column_is_taken(table):
    for other, taken in (("Grade", ("Grade",)), ("level", ()), ("mine", ())):
        path = table(["id", "text", other], [1, PROSE, 4])
        assert read_essays(path, need_marks=False).mark_columns == taken


def test_ids_stay_as_given_and_empty_essays_keep_their_rows(table):
    rows = [["007", "None", "0"], ["7", "", "-1"], ["", "Bees.", "4/6"], ["=1", " ", "B+"]]
    essays = read_essays(table(["id", "text", "mark"], *rows)).essays
    rows[2][0] = "row 4"
    assert [[essay.id, essay.text, essay.marks["mark"]] for essay in essays] == rows


def test_rows_are_numbered_without_an_id_column(table):
    collection = read_essays(table(["text", "mark"], [PROSE, 3], [], ["", ""], ["Ants.", 1]))
    found = [(essay.id, essay.text) for essay in collection.essays]
    assert (found, collection.numbered) == ([("1", PROSE), ("3", "Ants.")], True)


def test_html_in_a_cell_is_read_as_text(table):
    path = table(["id", "text", "mark"], [1, "<p>A &amp; b.</p><p>C.</p>", 3], [2, "<script>", 1])
    assert [essay.text for essay in read_essays(path).essays] == ["A & b.\n\nC.", "<script>"]


def test_streaming_gives_the_same_essays_and_checks(table):
    rows = [["id", "text", "mark"], *([at, PROSE, ""] for at in range(2500))]
    batches = list(stream_essays(table(*rows)))
    assert [len(batch.essays) for batch in batches] == [1000, 1000, 500]
    assert sum((batch.essays for batch in batches), ()) == read_essays(table(*rows)).essays
    with pytest.raises(AnchormarkError, match=r"row 2502: the id '5' is also in row 7\."):
        list(stream_essays(table(*rows, [5, PROSE, ""])))
