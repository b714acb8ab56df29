"""Tables in every format and dialect give the same cells, or a message that names the cause."""

import csv
import json
import re
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from anchormark.errors import AnchormarkError
from anchormark.essays.reading import Columns, UnclearSheetError, read_essays
from anchormark.files.delimited_writing import write_delimited
from anchormark.files.tables import read_table

LIBREOFFICE = Path(__file__).parent / "libreoffice"
HEADERS = ("id", "text", "mark")
FIRST = "Zoë’s café sells “crème brûlée” for £4, which is too much; I said so."
PLAIN = [("a", FIRST, "7,5"), ("b", "Short, and sweet.", "")]


def triples(path, **options):
    essays = read_essays(path, **options).essays
    return [(essay.id, essay.text, *essay.marks.values()) for essay in essays]


def saved(tmp_path, text, name="class.csv", encoding="utf-8"):
    path = tmp_path / name
    path.write_bytes(text.encode(encoding))
    return path


def write(path, rows):
    if path.suffix in (".csv", ".tsv", ".txt"):
        separator = {".csv": ",", ".tsv": "\t", ".txt": ";"}[path.suffix]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows([HEADERS, *rows])
    elif path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate([HEADERS, *rows]):
                for at, cell in enumerate(row):
                    sheet.write_string(number, at, cell)
    else:
        records = [dict(zip(HEADERS, row, strict=True)) for row in rows]
        if path.suffix == ".parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
        else:
            lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
            path.write_text("".join(lines), "utf-8", newline="")


PIECES = st.one_of(
    st.sampled_from(['"', '""', ' "', ",", ";", "\t", "\n", "\r\n", "\\", "|", " ", "None", "="]),
    st.text(st.characters(categories=["L", "M", "N", "P", "S", "Z"]), max_size=12),
)
ESSAYS = st.lists(st.lists(PIECES, max_size=12).map("".join), min_size=1, max_size=6)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".parquet"])
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(texts=ESSAYS)
@example(texts=['\t\n"\t'])
def test_random_essays_come_back(suffix, texts):
    rows = [[f"00{at}", text, str(at - 1)] for at, text in enumerate(texts)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "class" + suffix)
        write(path, rows)
        table = read_table(path, HEADERS)
        assert (table.headers, [list(row.cells) for row in table.rows]) == (HEADERS, rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["class.csv", "class.txt"])
def test_encodings(tmp_path, encoding, name):
    text = f"id\ttext\tmark\r\na\t{FIRST}\t7,5\r\nb\tShort, and sweet.\t\r\n"
    assert triples(saved(tmp_path, text, name, encoding)) == PLAIN


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_comes_late(tmp_path, encoding):
    filler = "".join(f"{at},{'plain words ' * 200},1\n" for at in range(1000))
    path = saved(tmp_path, f'id,text,mark\n{filler}z,"{FIRST}",2\n', encoding=encoding)
    assert triples(path)[-1] == ("z", FIRST, "2")


def test_a_stray_byte_in_utf_8_spoils_no_essay(tmp_path):
    good = "id,text,mark\n" + "".join(
        f"{at},Não é só uma questão de horário.,1\n" for at in range(9)
    )
    (tmp_path / "class.csv").write_bytes(good.encode() + "z,It’s late.,2\n".encode("cp1252"))
    texts = {essay.text for essay in read_essays(tmp_path / "class.csv").essays}
    assert texts == {"Não é só uma questão de horário.", "It’s late."}


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *(("cp1252", words) for words in ("Nuñez", "Ana Nuñez", "I don’t agree", "Chloé", "£4")),
        ("cp1250", "Szkoła powinna zaczynać się później"),
        ("cp1251", "Иванов Иван"),
        ("cp932", "学校はもっと遅く始まるべきです"),
        ("mac-roman", "Les élèves préfèrent commencer l’école après neuf heures. " * 3),
    ],
)
def test_tiny_tables_in_code_pages(tmp_path, encoding, words):
    path = saved(tmp_path, f"id\ttext\tmark\n1\t{words}\t3\n", "class.tsv", encoding)
    assert triples(path) == [("1", words, "3")]


def test_letters_that_rest_on_a_guessed_code_page_are_shown(tmp_path):
    """In Windows-1250 this name has the very bytes that Kamiñski has in Windows-1252."""
    text = f"id,text,mark\nKamiński,{'School should start later. ' * 200},3\n"
    note = read_table(saved(tmp_path, text, encoding="cp1250")).notes[0]
    assert all(part in note for part in ("Windows-1252", "'Kamiñski'", "UTF-8"))
    for encoding, name in [("utf-8", "Kamiński"), ("utf-16", "Kamiński"), ("cp1252", "O’Hara")]:
        path = saved(tmp_path, text.replace("Kamiński", name), encoding=encoding)
        assert read_table(path).notes == ()


@pytest.mark.parametrize("cell", ["- Well put", "=1+1", "'=1", "'Tis so", "-3", "Zoë"])
def test_what_is_written_for_excel_reads_back_the_same(tmp_path, cell):
    write_delimited(path := tmp_path / "out.csv", [HEADERS, [cell] * 3])
    assert [list(row.cells) for row in read_table(path, HEADERS).rows] == [[cell] * 3]
    assert path.read_bytes().startswith(b"id" if cell.isascii() else b"\xef\xbb\xbfid")


def test_text_that_is_called_xls(tmp_path):
    path = saved(tmp_path, '"id"\t"text"\t"mark"\n"a"\t"Bees."\t"2.00"\n', "gc.xls", "utf-16")
    assert triples(path) == [("a", "Bees.", "2.00")]


@pytest.mark.parametrize(
    "rows",
    [
        '1,"Bees work.,\n2,Ants dig.,4\n3,Wasps sting.",\n',
        '1,"Bees work, and well.,3\n2,Ants, too, dig.",4\n',
        'pat,"Bees work.,\nsam,Ants dig.,\nkim,Wasps sting.",\n',
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_two_stray_quotation_marks_are_named(tmp_path, rows, separator):
    path = saved(tmp_path, f"id,text,mark\n{rows}".replace(",", separator))
    with pytest.raises(AnchormarkError, match=r"row 2: a quotation mark opens in .* and closes in"):
        read_essays(path)


@pytest.mark.parametrize(
    "text", ["Dear Sir,\nIn 2020, it rained.", "Dear Sir,\nFirstly,no.", "Hello,\n1,000 came."]
)
def test_a_letter_with_commas_is_one_essay(tmp_path, text):
    assert triples(saved(tmp_path, f'id,text,mark\n1,"{text}",4\n')) == [("1", text, "4")]


@pytest.mark.parametrize(
    "text",
    [
        'id;text;mark\na;"{}";7,5\nb;Short, and sweet.;\n',
        'sep=;\r\nid;text;mark\r\na;"{}";7,5\r\nb;Short, and sweet.\r\n',
        'Year 9, essay 1\n\n;;\nID;Essay; Grade \n\na;"{}"; 7,5 \n;;\nb;Short, and sweet.;\n',
        'Assignment,Essay\nid,text,mark\na,"{}","7,5"\nb,"Short, and sweet.",\nAverage,,7.5\n',
        'id, text, mark\ra, "{}", "7,5"\rb, "Short, and sweet.",\r',
        "id|text|mark\na|{}|7,5\nid|text|mark\nb|Short, and sweet.|",
        '```csv\n"mark","id","text"\n"7,5",a,"{}",,\nNA,b,"Short, and sweet."\n```\n',
    ],
)
def test_dialects(tmp_path, text):
    assert triples(saved(tmp_path, text.format(FIRST))) == PLAIN


@pytest.mark.parametrize("later", ['He is 6" tall', 'He stands 6"', "No quote at all"])
def test_unquoted_tsv_keeps_every_row(tmp_path, later):
    rows = [("1", '"Look, she said', "2"), ("2", '"Hi" he said', "5"), ("3", later, "4")]
    for kept in (rows, [rows[0], ("2", "Between", "3"), rows[2]]):
        text = "".join("\t".join(row) + "\n" for row in [HEADERS, *kept])
        assert triples(saved(tmp_path, text, "class.tsv")) == kept


def test_indented_paragraphs_in_a_quoted_tsv_are_one_essay(tmp_path):
    path = saved(tmp_path, 'id\ttext\n1\t"One.\n\tTwo."\n', "class.tsv")
    assert triples(path, need_marks=False) == [("1", "One.\n\tTwo.")]


def test_backslash_escapes_and_exponents(tmp_path):
    path = saved(tmp_path, 'id,text,mark\n1,"She said \\"no\\", twice",4.50e+00\n')
    assert triples(path) == [("1", 'She said "no", twice', "4.5")]


def test_essay_longer_than_the_csv_modules_limit(tmp_path):
    text = "word, " * 40_000
    assert triples(saved(tmp_path, f'id,text,mark\n1,"{text}",3\n')) == [("1", text, "3")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", 'id,text,mark\n1,Fine,2\n2,"Cut off', "a.csv, row 3: the quotation marks"),
        ("a.tsv", 'id\ttext\tmark\n1\tFine\t2\n2\t"Cut\noff', "row 3: the quotation marks"),
        ("a.csv", 'id,text,mark\n1,"He said "no" to me",2\n', "row 2: the quotation marks"),
        ("a.csv", "id,text,mark\n1,Fine,2\n2,One, two, three,4\n", "row 3 has 5 cells"),
        ("a.csv", f"id,text,mark\n1,One\n{'and more ' * 9},4\n", "row 3: .* part of an essay"),
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "id,text,mark\n", "a header but no rows"),
        ("a.jsonl", '{"id": 1, "text": "A"}\n{"id": 2,', "row 2 is not valid JSON"),
        ("a.jsonl", '{"text": "A", "mark": 1, "mark": 2}', "'mark' is given twice"),
        ("a.jsonl", '{"text": "A"}\n7', "row 2 is '7', not an object"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xlsx", "id,text,mark", "a.xlsx is damaged"),
        ("a.parquet", "id,text,mark", "a.parquet is damaged"),
        ("a.numbers", "id,text,mark", "Save it as .csv"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_tables_name_the_cause(tmp_path, name, text, message):
    with pytest.raises(AnchormarkError, match=message):
        read_essays(saved(tmp_path, text, name))


@pytest.mark.parametrize(
    "name", ["absent.csv", "absent.zip", "absent.docx", "absent.txt", "absent"]
)
def test_missing_file(tmp_path, name):
    with pytest.raises(AnchormarkError, match=f"Cannot read .*{name}"):
        read_essays(tmp_path / name)


@pytest.mark.parametrize("name", ["class.xlsx", "class.xls", "class.ods"])
def test_libreoffice_workbooks(name):
    assert triples(LIBREOFFICE / name) == [
        ("007", 'She said "look".\n\nIt was 6" tall, naïve and 蜜蜂.', "7.5"),
        ("7", "None", "0"),
        ("12", "A third essay.", ""),
    ]


def test_sheets_are_chosen_or_asked_for(tmp_path):
    workbook, path = openpyxl.Workbook(), tmp_path / "class.xlsx"
    workbook.active.append(["Read me"])
    workbook.active.append(["The essays are on the next sheet"])
    sheet = workbook.create_sheet("9A")
    for number, row in enumerate([HEADERS, (12, "Bees.", 4.0), (13, "Ants.", "=1+1")], 3):
        for at, cell in enumerate(row, 2):
            sheet.cell(number, at, cell)
    workbook.save(path)
    collection = read_essays(path)
    assert triples(path) == [("12", "Bees.", "4"), ("13", "Ants.", "")]
    assert collection.essays[0].where == "class.xlsx, row 4"
    assert collection.essays[0].cells == {}
    assert "formulas with no saved result" in collection.notes[0]

    workbook.copy_worksheet(sheet).title = "9B"
    workbook["9B"]["B4"] = 99
    workbook.save(path)
    with pytest.raises(UnclearSheetError, match="'9A' or '9B'"):
        read_essays(path)
    assert triples(path, columns=Columns(sheet="9B"))[0][0] == "99"


def test_a_workbook_with_no_sheets(tmp_path):
    with (
        zipfile.ZipFile(LIBREOFFICE / "class.xlsx") as whole,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as package,
    ):
        for name in whole.namelist():
            package.writestr(name, re.sub(rb"<sheet [^>]*>", b"", whole.read(name)))
    with pytest.raises(AnchormarkError, match="damaged"):
        read_essays(tmp_path / "a.xlsx")


def test_json_keys_may_come_late_and_numbers_are_ids(tmp_path):
    records = [{"id": at, "text": "Bees."} for at in range(1200)]
    records.append({"id": 1200.0, "text": None, "mark": 0})
    lines = saved(tmp_path, "\n".join(map(json.dumps, records)), "class.jsonl")
    assert triples(lines)[12] == ("12", "Bees.", "")
    assert triples(lines)[-1] == ("1200", "", "0")
    assert triples(saved(tmp_path, json.dumps(records, indent=1), "class.json")) == triples(lines)


def test_data_frames():
    import pandas

    columns = {"id": ["007", "7"], "text": ["None", None], "mark": [4.0, None]}
    expected = [("007", "None", "4"), ("7", "", "")]
    frame = pandas.DataFrame(columns)
    for same in (pyarrow.table(columns), frame, frame.convert_dtypes(), frame.set_index("id")):
        assert triples(same) == expected
    with pytest.raises(AnchormarkError, match="Give a path"):
        read_essays(["one essay"])
