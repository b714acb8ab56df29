"""Absences, overrides, markers and earlier outputs, beside the essays or in a table of marks."""

import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.earlier_output import read_earlier_output
from anchormark.essays.in_memory import collection_of
from anchormark.essays.reading import Columns, read_essays


@pytest.fixture(params=["one table", "joined"])
def read(request, tmp_path):
    def read(header, *rows, **columns):
        marks, essays = tmp_path / "marks.csv", tmp_path / "essays.csv"
        ids = [row.split(",")[0] for row in rows]
        if request.param == "one table":
            lines = [f"{row},Essay {id_}." for row, id_ in zip(rows, ids, strict=True)]
            essays.write_text("\n".join([f"{header},text", *lines]))
            return read_essays(essays, Columns(**columns))
        marks.write_text("\n".join([header, *rows]))
        essays.write_text("\n".join(["id,text", *(f"{i},Essay {i}." for i in dict.fromkeys(ids))]))
        return read_essays(essays, Columns(**columns), marks)

    return read


def marks_of(collection, trait="mark"):
    return [essay.marks[trait] for essay in collection.essays]


def test_absent_students_are_listed_and_ungraded_ones_are_unmarked(read):
    typed = ["4", "abs", "Absent.", "EX", "Not yet graded", "Needs Grading", "n/a", "-", "0"]
    found = read("id,mine", *(f"s{at},{cell}" for at, cell in enumerate(typed)))
    assert "Absent or excused, so given no mark: 's1', 's2' and 's3'." in found.notes
    for collection in found, collection_of(["Bees."] * 9, {"mine": typed}):
        assert marks_of(collection, "mine") == ["4", *[""] * 7, "0"]
        assert [at for at, essay in enumerate(collection.essays) if essay.absent] == [1, 2, 3]


def test_a_stated_label_is_a_mark(read):
    found = read("id,mark", "a,EX", "b,abs", labels=("G", "VG", "Ex"))
    assert [(e.marks["mark"], e.absent) for e in found.essays] == [("EX", False), ("", True)]


def test_overrides(read):
    found = read("id,mark,final mark", "a,4,0", "b,,3", "c,5,", overrides=("final mark",))
    given = collection_of("a b c".split(), [4, None, 5], overrides=[0, 3, None])  # noqa: SIM905
    for collection in found, given:
        assert marks_of(collection) == ["4", "", "5"]
        assert [e.overrides for e in collection.essays] == [{"mark": "0"}, {"mark": "3"}, {}]
    with pytest.raises(AnchormarkError, match="one column of overrides for each"):
        read("id,a,b,late", "x,1,2,0", marks=("a", "b"), overrides=("late",))


def test_several_markers_of_one_essay(read):
    rows = "id,teacher,mark", "a,Kim,", "b,Kim,2", "a,Lee,4", "c,Lee,", "b,Lee,3"
    a, b, c = read(*rows, marker="teacher").essays
    assert (a.marker, a.marks, a.ratings) == ("Lee", {"mark": "4"}, (("Lee", "mark", "4"),))
    assert (b.marker, b.ratings) == ("Kim", (("Kim", "mark", "2"), ("Lee", "mark", "3")))
    assert (c.marker, c.ratings) == ("Lee", ())
    with pytest.raises(AnchormarkError, match="'Lee' gave 'b' both '3' and '5'"):
        read(*rows, "b,Lee,5", marker="teacher")
    notes = read("id,teacher,mark", "a,Kim,1", "b,Lee,2").notes
    assert any("'teacher' seems to say who gave each mark" in note for note in notes)


def test_an_output_teaches_only_what_a_person_gave(read):
    found = read(
        "id,mark,estimate,source,given",
        *("own,5,3.1,marker,5", "kept,3.0,4.4,model,3", "edited,2,3.2,model,3"),
        *("held,1,,held,", "late,0,4.2,override,0", "ill,,,absent,"),
    )
    assert marks_of(found) == ["5", "", "2", "1", "", ""]
    assert [essay.id for essay in found.essays if essay.corrections] == ["edited", "held"]
    assert [essay.overrides for essay in found.essays if essay.overrides] == [{"mark": "0"}]
    assert [essay.id for essay in found.essays if essay.absent] == ["ill"]


@pytest.mark.parametrize(
    ("rows", "taken"),
    [
        (["3,3.4,2,4", "3,2.5,2,4", "6,6.7,4,6", "4,3.2,2,4"], ["", "", "", "4"]),
        (["3,3.4,2,4", "4,4.4,3,5", "2,2.3,2,3", "3.5,3.2,2,4"], ["", "", "", "3.5"]),
        (["3.5,3.4,3,4", "3,3.2,2.5,4", "4,3.7,3,4.5"], ["", "", "4"]),
        (["60,64,40,80", "80,71,60,80", "40,55,40,80"], ["", "", "40"]),
        (["B,3.1,C,A", "B,2.8,C,A", "C,2.2,D,B", "B,3.9,B,A", "A,4.6,B,A"], ["", "", "", "B", ""]),
    ],
)
def test_without_given_the_models_mark_is_the_step_nearest_its_estimate(read, rows, taken):
    lines = (f"s{at},{row},model" for at, row in enumerate(rows))
    assert marks_of(read("id,mark,estimate,low,high,source", *lines)) == taken


def test_an_output_with_traits(read, tmp_path):
    header = "id,ideas_mark,ideas_source,style_mark,style_source,ideas_given,style_given"
    rows = "a,4,marker,2,model,4,2", "b,3,model,1,model,3,2"
    found = read(header, *rows)
    assert [e.marks for e in found.essays] == [
        {"ideas": "4", "style": ""},
        {"ideas": "", "style": "1"},
    ]
    (tmp_path / "out.csv").write_text("\n".join([header, *rows]))
    style = read_earlier_output(tmp_path / "out.csv")["b"]["style"]
    assert (style.now, style.written, style.source, style.edited) == ("1", "2", "model", True)
