import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.rubric_reading import parse_rubric, read_rubric

TABLE = [
    ["Criterion", "Strong (3)", "Fair (2)", "Weak (1)", "Weight"],
    ["Ideas", "Clear, and full", "Some; not all", 'Few "real" ones', "2"],
    ["Spelling, punctuation", "Secure", "Uneven", "Hard to read", "1"],
]
LISTED = """Year 9, stories
Ideas (x2)
3: Clear, and full
2: Some; not all
1: Few "real" ones

Spelling, punctuation:
1 - Hard to read
2 - Uneven
3 - Secure
Grades: A 8, B 6, C 0
"""


def joined(rows, separator):
    return "\n".join(separator.join(row) for row in rows) + "\n"


def summary(rubric):
    return [
        (c.name, c.weight, str(c.scale), [level.descriptor for level in c.levels])
        for c in rubric.criteria
    ], [(grade.name, grade.least) for grade in rubric.grades]


EXPECTED = (
    [
        ("Ideas", 2, "1:3", ['Few "real" ones', "Some; not all", "Clear, and full"]),
        ("Spelling, punctuation", 1, "1:3", ["Hard to read", "Uneven", "Secure"]),
    ],
    [("C", 0), ("B", 6), ("A", 8)],
)


@pytest.mark.parametrize(
    "text",
    [
        LISTED,
        joined(TABLE, "\t") + "Grades: A 8, B 6, C 0",
        "Stories\n" + joined(TABLE, "\t") + "\nGrade boundaries\nA\t8-9\nB\t6-7\nC\t0-5",
        joined(zip(*TABLE, strict=True), "\t") + "Grade\tA\tB\tC\nFrom\t8\t6\t0",
        joined([TABLE[0], ["---"] * 5, *TABLE[1:]], " | ") + "Grade | Total\nA | 8\nB | 6\nC | 0",
        joined([['"{}"'.format(c.replace('"', '""')) for c in row] for row in TABLE], ",")
        + "Grades,A 8,B 6,C 0",
        joined([["", "Strong", "Fair", "Weak", "Weight"], ["", "3", "2", "1"], *TABLE[1:]], "\t")
        + "Grades: A=8; B=6; C=0",
    ],
)
def test_a_rubric_reads_alike_however_it_is_laid_out(text):
    assert summary(parse_rubric(text)) == EXPECTED


def test_a_spreadsheet_and_a_word_table_read_as_pasted_text_does(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Stories"], [], *TABLE, [], ["Grades"], ["A", 8], ["B", 6], ["C", 0]]:
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    assert summary(read_rubric(tmp_path / "r.xlsx")) == EXPECTED

    def paragraph(text):
        return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"

    rows = [f"<w:tc><w:tcPr><w:gridSpan w:val='5'/></w:tcPr>{paragraph('Stories')}</w:tc>"]
    rows += ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in TABLE]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    body = paragraph("Name:") + table + paragraph("Grades: A 8, B 6, C 0")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as package:
        package.writestr(
            "word/document.xml", f"<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>"
        )
    (tmp_path / "r.docx").write_bytes(packed.getvalue())
    assert summary(read_rubric(tmp_path / "r.docx")) == EXPECTED


@pytest.mark.parametrize(
    ("headings", "scale", "best", "most"),
    [
        ("4|3|2", "2:4", "a", 4),
        ("Level 1 (0-2 marks)|Level 2 (3-5 marks)|Level 3 (6-8 marks)", "0:8", "c", 8),
        ("10 pts|5 pts|2 pts", "2,5,10", "a", 10),
        ("Excellent|Good|Poor", "Poor,Good,Excellent", "a", 3),
        ("Sehr gut (1)|Gut (2)|Befriedigend (3)", "3:1", "a", 1),
        ("L1|L2|L3", "1:3", "c", 3),
        ("A2|B1|B2", "A2,B1,B2", "c", 3),
        ("A|B|C", "C,B,A", "a", 3),
        ("Sehr gut (2,5)|Gut (2)|Schwach (1,5)", "1.5:2.5:0.5", "a", 2.5),
    ],
)
def test_the_headings_give_the_scale_and_which_end_is_best(headings, scale, best, most):
    rubric = parse_rubric(f"Criterion|{headings}\nIdeas|a|b|c")
    (ideas,) = rubric.criteria
    assert (str(ideas.scale), ideas.levels[-1].descriptor, rubric.most) == (scale, best, most)


def test_a_mark_in_a_band_or_between_levels_reaches_the_level_at_or_below_it():
    (ideas,) = parse_rubric("Ideas\n0-2: a\n3-5: b\n6-8: c").criteria
    assert [ideas.level_of(mark) for mark in (0, 2, 2.5, 3, 8, 9, None)] == [
        *(0, 0, 0, 1, 2, None, None)
    ]


def test_marks_in_the_cells_give_each_criterion_its_own_scale_and_percentages_are_shares():
    rubric = parse_rubric(
        "Criteria\tGood\tPoor\nIdeas (50%)\tFull (10 pts)\tThin (5 pts)\n"
        "Style (50%)\t2 pts: Lively\t1 pt: Flat\nGrades: Pass 75%"
    )
    assert summary(rubric) == (
        [("Ideas", 0.5, "5:10:5", ["Thin", "Full"]), ("Style", 2.5, "1:2", ["Flat", "Lively"])],
        [("Pass", 7.5)],
    )
    assert [rubric.grade(total) for total in (7.5, 7.49, None)] == ["Pass", "< Pass", ""]


@pytest.mark.parametrize(
    "text",
    [
        "x,Description,1,2\nScore,What it is,1 point is made,3 points are made\n"
        "Boundaries of topic,,a; b; c; d; e,f\nTotal,,,/4",
        "Criterion;Level;Descriptor\nScore;1;1 point is made\n;2;3 points are made\n"
        'Boundaries of topic;1;"a; b; c; d; e"\nBoundaries of topic;2;f',
    ],
)
def test_criteria_and_descriptors_are_not_taken_for_marks_or_boundaries(text):
    assert summary(parse_rubric(text))[0] == [
        ("Score", 1, "1:2", ["1 point is made", "3 points are made"]),
        ("Boundaries of topic", 1, "1:2", ["a; b; c; d; e", "f"]),
    ]


def test_criteria_take_the_spelling_of_their_columns():
    rubric = parse_rubric(LISTED)
    assert list(rubric.named_as(["ideas"]).scales) == ["ideas", "Spelling, punctuation"]
    with pytest.raises(AnchormarkError, match="no criterion for the marks in 'voice'"):
        rubric.named_as(["ideas", "voice"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "No criterion"),
        ("Write well.", "No criterion"),
        ("x\tOak\tAsh\nIdeas\ta\tb", "not clear which"),
        ("x\tGood\tPoor\tExcellent\nIdeas\ta\tb\tc", "not clear which"),
        ("x\tGood (1)\tPoor (2)\nIdeas\ta\tb\nStyle\ta\tb", "lowest mark is the best"),
        ("x\t1-3\t3-5\nIdeas\ta\tb", "share a mark"),
        ("x\t1\t2\nIdeas\ta\t", "at least two levels"),
        ("x\t1\t2\nIdeas\ta\tb\nideas\ta\tb", "Two criteria"),
        ("x\t1\t2\tWeight\nIdeas\ta\tb\tlots", "weight of 'Ideas' is 'lots'"),
        (LISTED.replace("A 8", "A 80"), "highest total is 9"),
        (LISTED.replace("A 8", "A 6"), "same total"),
        (LISTED.replace("A 8", "A"), "grade boundary 'A'"),
        ("a" * 100_001, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_for_certain_is_refused(text, said):
    with pytest.raises(AnchormarkError, match=said):
        parse_rubric(text)
