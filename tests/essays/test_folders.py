"""Folders, zips and LMS downloads give one essay per student, joined to a table of marks."""

import zipfile

import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.reading import Columns, read_essays

BEES, ANTS = "Bees are good for gardens. " * 12 + "Yes.", "Ants work hard all day. " * 12 + "Yes."
STAMP = "attempt_2026-03-01-10-15-00"


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    def read(files, table=None, **columns):
        source = tmp_path / ("essays.zip" if request.param == "zip" else "essays")
        if request.param == "zip":
            with zipfile.ZipFile(source, "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        else:
            for name, text in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_text(text, "utf-8")
        if table:
            (tmp_path / "mine.csv").write_text(table, "utf-8")
        return read_essays(source, Columns(**columns), table and tmp_path / "mine.csv", False)

    return read


def texts(collection):
    return {essay.id: essay.text for essay in collection.essays}


def marks(collection):
    return {essay.id: "".join(essay.marks.values()) for essay in collection.essays}


def test_exactly_the_essays_in_natural_order(read):
    litter = [
        "__MACOSX/9B/._s2.txt",
        "9B/~$s2.docx",
        "9B/.DS_Store",
        "9B/Thumbs.db",
        "9B/marks.csv",
    ]
    collection = read({"9B/s10.txt": BEES, "9B/s2.md": ANTS, **dict.fromkeys(litter, "x")})
    assert list(texts(collection).items()) == [("s2", ANTS), ("s10", BEES)]
    assert "Not taken as essays: '9B/marks.csv'." in collection.notes


@pytest.mark.parametrize(
    ("names", "student"),
    [
        (["pat_draft.txt", "pat_final.txt"], "pat"),
        (["pat.txt", "pat (1).txt"], "pat"),
        (["pat.txt", "pat.md"], "pat"),
        (["Pat P/draft.txt", "Pat P/essay final.txt"], "Pat P"),
        ([f"Pat P_12_assignsubmission_file/{name}.txt" for name in "ab"], "12"),
    ],
)
def test_two_versions_are_held_naming_both(read, names, student):
    collection = read({names[0]: BEES, names[1]: ANTS, "other.txt": BEES})
    assert texts(collection) == {student: "", "other": BEES}
    (problem,) = [essay.problem for essay in collection.essays if essay.problem]
    assert all(name in problem for name in names)


@pytest.mark.parametrize(
    "names",
    [
        ["essay", "essay (1)", "essay (2)"],
        ["9A/pat", "9A/sam", "9B/pat", "9B/kim"],
        ["pat_2026_03_essay", "sam_2026_03_essay"],
        ["2026_03_pat", "2026_04_sam"],
        [f"essay_9_{at}_x" for at in range(5)],
        ["007", "7"],
    ],
)
def test_different_students_are_never_merged(read, names):
    assert texts(read({f"{name}.txt": name for name in names})) == {name: name for name in names}


def test_moodle(read):
    collection = read(
        {
            "Pat Placeholder_12_assignsubmission_file_/a.txt": f"Pat Placeholder\n{BEES}",
            "Pat Placeholder_12_assignsubmission_file_/figure.png": "x",
            "Pat Placeholder_12_assignsubmission_onlinetext/onlinetext.html": "<p>See file</p>",
            "Sam Sample_13_assignsubmission_file_a.txt": ANTS,
            "Sam Sample_13_assignsubmission_file_a.html": f"<p>{ANTS}</p>",
            "Zoë Example_14_assignsubmission_onlinetext/onlinetext.html": f"<p>{BEES}</p>",
            "Team B_15_assignsubmission_file/a.txt": ANTS,
        },
        "Kennung,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Kommentar\n"
        'Teilnehmer/in12,Pat Placeholder,x,"7,50","10,00",Ja,\n'
        'Teilnehmer/in14,Zoë Example,x,"0,00","10,00",Ja,\n'
        'Teilnehmer/in15,Kim Nobody,x,"9,00","10,00",Ja,\n',
    )
    assert texts(collection) == {"12": BEES, "13": ANTS, "14": BEES, "15": ANTS}
    assert marks(collection) == {"12": "7,50", "13": "", "14": "0,00", "15": ""}
    assert "a Moodle download" in collection.notes[0]


def test_canvas(read):
    page = f"<title>Bees: Sam Sample</title><h1>Bees: Sam Sample</h1><div><p>{ANTS}</p></div>"
    files = {
        "placeholderpat_LATE_12_900_essay-1.txt": BEES,
        "samplesam_13_text.html": page,
        "examplezoë_14_link.html": "<a>here</a>",
        "anon_a1B2c_901_essay.txt": BEES,
    }
    gradebook = (
        "Student,ID,Section,Essay 1 (45),Essay 2 (46)\n    Points Possible,,,20,20\n"
        '"Placeholder, Pat",12,A,11,1\n"Sample, Sam",13,A,EX,2\n'
    )
    collection = read(files, gradebook, marks=("Essay 1",))
    assert texts(collection) == {"12": BEES, "13": ANTS, "14": "", "anon_a1B2c": BEES}
    assert marks(collection) == {"12": "11", "13": "", "14": "", "anon_a1B2c": ""}
    assert marks(read(files, "name,mark\nPat Placeholder,3\n"))["12"] == "3"
    with pytest.raises(AnchormarkError, match=r"'Essay 1 \(45\)' or 'Essay 2 \(46\)'"):
        read(files, gradebook)


def test_blackboard(read):
    collection = read(
        {
            f"Essay_1_p_place_{STAMP}.txt": "Name: Pat Placeholder (p_place)\nAssignment: Essay_1",
            f"Essay_1_p_place_{STAMP}_my_essay.txt": f"Pat Placeholder\n{BEES}",
            f"Essay_1_sam_{STAMP}.txt": "Name: Sam Sample (sam)\nAssignment: Essay_1",
        }
    )
    assert texts(collection) == {"p_place": BEES, "sam": ""}
    assert collection.essays[0].cells["name"] == "Pat Placeholder"
    assert "receipt" in collection.essays[1].problem


@pytest.mark.parametrize(
    "table",
    [
        "id,mark\nPat_Placeholder,4\n",
        "n,file,mark\n1,Pat_Placeholder.txt,4\n",
        'Student;Score\n"Placeholder, Pat";4\n',
        "First name,Last name,Grade\npat,placeholder,4\n",
    ],
)
def test_marks_join_by_id_file_or_name(read, table):
    collection = read({"Pat_Placeholder.txt": BEES, "sam.txt": ANTS}, table)
    assert marks(collection) == {"Pat_Placeholder": "4", "sam": ""}
    assert collection.essays[0].where == "mine.csv, row 2"


@pytest.mark.parametrize(
    "layout",
    [
        "{first} {last} - Bees by Jo Müller.txt",
        "Essay_{last}_{first}_9B.txt",
        "{first}{last}essay2.txt",
        "Submitted files/{first} {last}/Essay 1/Version 1/Essay.txt",
        "Essay 1/{last}, {first}(u{first})/Submission attachment(s)/on {first}'s bees.txt",
        "1234-5678 - {first} {last} - Mar 3, 2026 940 AM/bees.txt",
        "{last}, {first}/Revision 1 - On time/bees.txt",
        "Class 9B-{first} {last}_1{number}_assignsubmission_file_/a.txt",
    ],
)
def test_students_are_found_in_any_path(read, layout):
    pupils = ["Jo Mueller", "Ann Lee", "Ann Lee-Smith", "Sean OBrien", "soren berg", "Ana Nunez"]
    files = {
        layout.format(first=first, last=last, number=number): f"{BEES} {number}"
        for number, (first, last) in enumerate(map(str.split, pupils))
    }
    table = (
        'name,mark\nJo Müller,0\n"Lee, Ann",1\nAnn Lee-Smith,2\nSeán O\'Brien,3\nSøren Berg,4\n'
        "Ana María Nuñez,5\nKim Nobody,6\n"
    )
    essays = read(files, table).essays
    assert sorted((e.text[-1], e.marks["mark"]) for e in essays) == [(n, n) for n in "012345"]


def test_a_path_that_could_be_two_students_is_asked_about(read, tmp_path):
    files = {"Pat Lee and Sam Roe - bees.txt": BEES, "Kim Doe - ants.txt": ANTS, "Ada B.txt": BEES}
    table = "name,mark\nPat Lee,1\nSam Roe,2\nKim Doe,3\nAda,4\n"
    with pytest.raises(AnchormarkError, match="'Pat Lee' and row 3's 'Sam Roe' both fit"):
        read(files, table)
    source, both = next(tmp_path.glob("essays*")), "Pat Lee and Sam Roe - bees"
    asked = read_essays(source, marks_file=tmp_path / "mine.csv", pairs={})
    assert asked.pairing.unclear == {both: (2, 3)}
    chosen = read_essays(source, marks_file=tmp_path / "mine.csv", pairs={both: 3})
    assert marks(chosen) == {"Ada B": "", "Kim Doe - ants": "3", both: "2"}


def test_two_files_with_one_students_name_are_their_versions(read):
    files = {"Pat Lee - bees.txt": BEES, "Pat Lee - second go.txt": ANTS, "Sam Roe - x.txt": BEES}
    pat, sam = read(files, "name\nPat Lee\nSam Roe\n").essays
    assert ([version.text for version in pat.versions], pat.text) == ([BEES, ANTS], "")
    assert (sam.cells["name"], sam.marks) == ("Sam Roe", {})


def test_versions_and_an_lms_s_notes_in_students_folders(read):
    collection = read(
        {
            "index.html": "<p>Pat, Sam</p>",
            "Pat/Essay 1/Version 1/a.txt": BEES,
            "Pat/Essay 1/Version 2/a.txt": ANTS,
            "Sam/Essay 1/Version 1/index.html": BEES,
            "Kim(k)/Kim(k)_submissionText.html": f"<p>{ANTS}</p>",
            "Kim(k)/timestamp.txt": "2026",
            "Kim(k)/comments.txt": BEES,
            "Kim(k)/Feedback Attachment(s)/notes.txt": BEES,
        }
    )
    assert texts(collection) == {"Kim(k)": ANTS, "Pat": "", "Sam": BEES}


def test_canvas_names_with_underscores_give_way_to_real_names(read):
    files = {"de_la_cruzana_LATE_12_900_a_1.txt": BEES, "samplesam_13_901_a.txt": ANTS}
    ana, _ = read(files, "name,mark\nAna de la Cruz,3\n").essays
    assert (ana.id, ana.cells["name"], ana.marks) == ("12", "Ana de la Cruz", {"mark": "3"})


def test_an_essay_typed_into_blackboard(read):
    receipt = "Name: Pat P (pat)\n\nSubmission Field:\n{}\n\nComments:\nSorry\n\nFiles:\n"
    none = "There is no student submission text data for this assignment."
    files = {
        f"E_{who}_{STAMP}.txt": receipt.format(typed)
        for who, typed in (("pat", f"<p>{BEES}</p>"), ("sam", none))
    }
    assert texts(read(files)) == {"pat": BEES, "sam": ""}


def test_unmatched_are_listed_both_ways_and_columns_come_along(read):
    table = "id,name,set,mark\n7,Kim Nobody,x,2\n12,Sam Sample,y,0\n"
    collection = read({"007.txt": BEES, "12.txt": ANTS}, table, prompt="set")
    assert marks(collection) == {"007": "", "12": "0"}
    assert collection.essays[1].prompt == "y"
    assert collection.essays[1].cells == {"file": "12.txt", "name": "Sam Sample", "set": "y"}
    assert collection.notes[-2:] == (
        "In mine.csv but with no essay: 'Kim Nobody (7)'.",
        "Not in mine.csv, so unmarked: '007'.",
    )


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,mark\n1,2\n1,3\n", "row 2: '1' is also in row 3"),
        ("id,mark\nx,2\n", "No row of mine.csv matches"),
        ("id,file,mark\n1,2.txt,5\n2,1.txt,3\n", "'id' and 'file' pair the essays with different"),
    ],
)
def test_unclear_joins_are_refused(read, table, message):
    with pytest.raises(AnchormarkError, match=message):
        read({"1.txt": BEES, "2.txt": ANTS}, table)


def test_ordinary_table_is_not_taken_for_a_worksheet(read):
    table = "id,name,level,year,mark,comment\npupil1,Pat,3,9,5,ok\npupil2,Sam,4,9,2,ok\n"
    assert marks(read({"pupil1.txt": BEES, "pupil2.txt": ANTS}, table)) == {
        "pupil1": "5",
        "pupil2": "2",
    }


def test_models_earlier_marks_are_not_taken_for_the_markers(read):
    table = "id,mark,estimate,source\n1,4,3.9,marker\n2,3,3.1,model\n"
    assert marks(read({"1.txt": BEES, "2.txt": ANTS}, table)) == {"1": "4", "2": ""}


def test_documents_without_marks_say_how_to_give_them(tmp_path):
    (tmp_path / "pat.txt").write_text(BEES)
    with pytest.raises(AnchormarkError, match=r"from a table.*'pat'"):
        read_essays(tmp_path)


def test_table_joins_a_table_but_never_by_row_number(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 12, "text": "Bees."}\n{"id": 1, "text": "Ants."}')
    (tmp_path / "b.csv").write_text("text\nBees.\nAnts.\n")
    (tmp_path / "marks.csv").write_text('id,mark\n"12",4\n1,2\n')
    joined = read_essays(tmp_path / "a.jsonl", marks_file=tmp_path / "marks.csv")
    assert marks(joined) == {"12": "4", "1": "2"}
    with pytest.raises(AnchormarkError, match="No row"):
        read_essays(tmp_path / "b.csv", marks_file=tmp_path / "marks.csv")
