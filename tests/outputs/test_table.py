import csv
import json

import openpyxl
import pytest

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.flag import Flag
from anchormark.marks.result import Result
from anchormark.outputs.table import check_format, write_marks

MARKED = Result(-1, -0.75, -2, 0, "model", (Flag("a", "Short"), Flag("b", "Odd")), 0.12345)
HELD = Result(None, None, None, None, "held", (Flag("empty", "Empty", True),))
HEADERS = ["id", "mark", "estimate", "low", "high", "source", "flags", "review"]


def batch(id_, result=MARKED, **cells):
    return Collection("x", (Essay(id_, "", "", cells=cells),)), {"mark": [result]}


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_keeps_order_and_every_other_column(tmp_path):
    batches = [batch("007", Source="é", input_Source="b"), batch("7", HELD, Source="c")]
    write_marks(tmp_path / "a.csv", iter(batches))
    assert [row[:-1] for row in csv_rows(tmp_path / "a.csv")] == [
        [*HEADERS, "input_input_Source", "input_Source", "given"],
        ["007", "-1", "-0.75", "-2", "0", "model", "Short; Odd", "0.123", "é", "b", "-1"],
        ["7", "", "", "", "", "held", "Empty", "0.0", "c", "", "held"],
    ]


def test_traits_are_prefixed(tmp_path):
    collection, _ = batch("1")
    write_marks(tmp_path / "a.jsonl", [(collection, {"ideas": [MARKED], "style": [HELD]})])
    row = json.loads((tmp_path / "a.jsonl").read_text("utf-8"))
    assert len(row) == 18
    assert (row["id"], row["ideas_mark"], row["style_mark"]) == ("1", -1, None)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "{=1}", "<r>&</r>"])
def test_text_stays_text(tmp_path, text):
    for suffix in (".csv", ".xlsx", ".jsonl"):
        write_marks(tmp_path / f"a{suffix}", [batch(text, **{text: "-3"})])
    shown = text if text[0] in "{<" else f"'{text}"
    header, row = csv_rows(tmp_path / "a.csv")
    assert (header[-3], row[0], row[-3]) == (shown, shown, "-3")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(c.value, c.data_type) for c in sheet[2][:2]] == [(text, "s"), (-1, "n")]
    assert json.loads((tmp_path / "a.jsonl").read_text("utf-8"))["id"] == text


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])
def test_failure_midway_leaves_the_earlier_output(tmp_path, name):
    def batches():
        yield batch("1")
        raise AnchormarkError("bad row")

    (tmp_path / name).write_text("earlier")
    with pytest.raises(AnchormarkError, match="bad row"):
        write_marks(tmp_path / name, batches())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "earlier")]


def test_refusals(tmp_path):
    with pytest.raises(AnchormarkError, match=r"End its name in \.csv"):
        check_format(tmp_path / "a.pdf")
    with pytest.raises(AnchormarkError, match="Row 2, column 'notes' does not fit"):
        write_marks(tmp_path / "a.xlsx", [batch("1", notes="x" * 40_000)])
