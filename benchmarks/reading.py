"""Times the readers and their refusals: `python -m benchmarks.reading`.

Each case runs in a new process, so its figures include start-up and imports. The essays are
random words, 1,200 characters long on average, as ASAP's are.
"""

import json
import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from anchormark.outputs.table import write_table

FIXTURES = Path(__file__).parent.parent / "tests" / "files" / "libreoffice"
ROWS, DOCUMENTS = 100_000, 300
HEADERS = ("id", "text", "mark")
# Linux's high-water mark is used because `getrusage` would report the parent's.
READER = """
import json, re, sys, time
from anchormark.errors import AnchormarkError
from anchormark.essays.reading import stream_essays
try:
    batches = stream_essays(sys.argv[1], need_marks=False)
    read = sum(bool(essay.text) for batch in batches for essay in batch.essays)
except AnchormarkError:
    read = 0
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(json.dumps([read, time.process_time(), peak]))
"""


def zip_bomb(path: Path, part: str, megabytes: int) -> Path:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(part, "w") as file,
    ):
        for _ in range(megabytes):
            file.write(b"a" * 1024**2)
    return path


def entity_bomb(path: Path, part: str) -> Path:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(part, f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>')
    return path


def sparse_sheet(path: Path, rows: int, columns: int) -> Path:
    """A small table, and one more value so many rows down and columns across."""
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_row(0, 0, HEADERS)
            sheet.write_row(1, 0, ["a", "Bees are useful.", 3])
            sheet.write(rows, columns, 1)
        return path
    far = (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        "<table:table-cell/></table:table-row>"
        f'<table:table-row><table:table-cell table:number-columns-repeated="{columns}"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    ).encode()
    with zipfile.ZipFile(FIXTURES / "class.ods") as model, zipfile.ZipFile(path, "w") as package:
        for name in model.namelist():
            end = b"</table:table>"
            package.writestr(name, model.read(name).replace(end, far + end))
    return path


def _essays(count: int) -> list[str]:
    chance, words = random.Random(0), (FIXTURES / "essay.txt").read_text("utf-8").split()
    paragraphs = [" ".join(chance.choices(words, k=chance.randint(40, 110))) for _ in range(20_000)]
    return ['\n\n"'.join(chance.choices(paragraphs, k=3)) for _ in range(count)]


def _tables(folder: Path) -> Iterator[Path]:
    import pyarrow.parquet

    rows = [(f"s{at}", text, at % 6) for at, text in enumerate(_essays(ROWS))]
    for suffix in (".csv", ".tsv", ".jsonl", ".xlsx"):
        write_table(folder / f"rows{suffix}", HEADERS, rows)
        yield folder / f"rows{suffix}"
    table = pyarrow.table(list(map(list, zip(*rows, strict=True))), HEADERS)
    pyarrow.parquet.write_table(table, folder / "rows.parquet")
    yield folder / "rows.parquet"


def _documents(folder: Path) -> Path:
    """LibreOffice's own package, with each word in its own run, as heavy editing leaves it."""
    folder.mkdir()
    with zipfile.ZipFile(FIXTURES / "essay.docx") as model:
        parts = {name: model.read(name).decode() for name in model.namelist()}
    run = '<w:r><w:rPr><w:sz w:val="24"/></w:rPr><w:t xml:space="preserve">{} </w:t></w:r>'
    for at, text in enumerate(_essays(DOCUMENTS)):
        body = f"<w:body><w:p>{''.join(map(run.format, text.split()))}</w:p>"
        with zipfile.ZipFile(folder / f"s{at}.docx", "w", zipfile.ZIP_DEFLATED) as package:
            for name, xml in parts.items():
                package.writestr(name, xml.replace("<w:body>", body))
    return folder


def _hostile(folder: Path) -> Iterator[Path]:
    yield zip_bomb(folder / "bomb.zip", "a.txt", 1024)
    yield zip_bomb(folder / "bomb.docx", "word/document.xml", 99)
    yield zip_bomb(folder / "bomb.xlsx", "xl/sharedStrings.xml", 200)
    yield entity_bomb(folder / "entities.docx", "word/document.xml")
    yield entity_bomb(folder / "entities.xlsx", "xl/workbook.xml")
    yield from (sparse_sheet(folder / f"sparse{end}", 90_000, 1000) for end in (".xlsx", ".ods"))
    yield zip_bomb(folder / "escape.zip", "../a.txt", 1)
    with zipfile.ZipFile(folder / "entries.zip", "w") as archive:
        for at in range(200_000):
            archive.writestr(f"{at}.txt", "a")
    yield folder / "entries.zip"


def _cases(folder: Path) -> Iterator[tuple[Path, int, float]]:
    """Each input, with the essays that it must give and its floor in seconds."""
    yield from ((path, ROWS, 5) for path in _tables(folder))
    yield _documents(folder / "docx"), DOCUMENTS, 10
    yield from ((path, 0, 2) for path in _hostile(folder))


def main() -> int:
    missed = False
    print("| Input | Essays read | CPU seconds | Floor | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for path, expected, floor in _cases(Path(scratch)):
            output = subprocess.check_output([sys.executable, "-c", READER, path])
            read, seconds, peak = json.loads(output)
            met = read == expected and seconds < floor and (expected > 0 or peak < 500)
            missed |= not met
            verdict = "" if met else ", missed"
            print(f"| {path.name} | {read:,} | {seconds:.1f} | {floor}{verdict} | {peak:.0f} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
