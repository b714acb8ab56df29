"""Damage small files of every kind at random, and report each way in which a reader crashes.

python -m scripts.fuzz_readers [SECONDS] [SEED]. A clear error or a held essay is no crash.
"""

import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from contextlib import suppress
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.earlier_output import read_earlier_output
from anchormark.essays.reading import Columns, read_essays
from anchormark.essays.scale import Scale
from anchormark.marks.result import Result
from anchormark.outputs.gradebook import check_gradebook, fill_gradebook
from tests.files.test_documents import FIELD, LIBREOFFICE, worksheet
from tests.outputs.test_gradebook import CANVAS, moodle

TEXTS = {
    "plain.csv": 'id,text,marker,mark\n1,"Name: Pat Lee\n\nA, b.",x,4\n2,<p>C</p>,y,abs\n3,D,y,0\n',
    "plain.tsv": 'name\ttext\tgrade\nPat Lee\t"A.\t4/6\nSam Roe\t6" tall\tB+\n',
    "quiz.csv": "name;id;7: Why?;6.0;n correct;score\nPat;1;Bees.;2,0;0;2\nSam;2;Ants.;0;0;0\n",
    "output.csv": "id,mark,estimate,low,high,source,text\n1,3,3.2,2,4,model,A\n2,B,2,C,A,held,B\n",
    "moodle.csv": moodle(),
    "canvas.csv": CANVAS.format("", "").replace("Essay 1 (45)", "Notes"),
    "rows.jsonl": '{"id": 1, "text": "A\\ud83d", "mark": 1e2}\n{"id": "2", "text": null}\n',
    "essay.rtf": r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 A;}}\uc1 Caf\'e9 \u8217?\par}",
    "essay.md": "---\na: b\n---\n# Bees\n\n| a | b |\n|---|---|\n| *c* | [d](e) |\n",
}
PIECES = [
    *(bytes([sign]) for sign in b"\"',;\t\r\n\\<>{}/()-.0 \0\xff"),
    *(b"9" * 30, b"-1", b"1e+99", b"\xef\xbb\xbf", "ß²İ蜜".encode(), b"mark", b"Total", b"sep=;\n"),
]
NAMES = [
    *("Pat Lee/Essay 1/Version 1/a.txt", "Sam Roe - bees.txt", "leepat_1_22_a.txt"),
    *("Pat Lee_1_assignsubmission_file/a.txt", "E_pat_attempt_2026-03-01-10-15-00.txt"),
]


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 4, 12])):
        at, other = (chance.randrange(len(data) + 1) for _ in range(2))
        put = chance.choice([b"", chance.choice(PIECES), data[other : other + 20]])
        data = data[:at] + put + data[at + chance.choice([0, 0, 1, 3, 30]) :]
    return data


def zipped(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def case(seeds: dict[str, bytes], chance: random.Random) -> tuple[str, bytes]:
    if chance.random() < 0.1:
        names = (damaged(chance.choice(NAMES).encode(), chance) for _ in range(3))
        return "class.zip", zipped(
            {"x" + n.decode(errors="ignore").replace("\0", ""): b"A." for n in names}
        )
    name, data = chance.choice(sorted(seeds.items()))
    if data.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
        part = chance.choice([m for m in members if m.endswith((".xml", ".rels"))])
        return name, zipped(members | {part: damaged(members[part], chance)})
    return name, damaged(data, chance)


def read_every_way(path: Path, essays: Path) -> None:
    def fill() -> None:
        gradebook = check_gradebook(path, path.with_name("filled.csv"), Scale.parse("0:20"))
        results = [Result(11, None, None, None, "model")] * 2
        collection = read_essays(essays)
        fill_gradebook(gradebook, collection, results, {"1", "2"}, comments={"2": 'A,\n"b"'})

    ways = [lambda: read_essays(path, need_marks=False)]
    if path.suffix == ".zip":
        ways.append(lambda: read_essays(path, marks_file=essays))
    if path.suffix in (".csv", ".tsv"):
        ways += [
            lambda: read_essays(path, Columns(marker="marker")),
            lambda: read_essays(path, Columns(no_header=True)),
            lambda: read_essays(essays, marks_file=path),
            lambda: read_earlier_output(path),
            fill,
        ]
    for way in ways:
        with suppress(AnchormarkError):
            way()


def main(seconds: float = 60, seed: float = 0) -> int:
    seeds = {path.name: path.read_bytes() for path in LIBREOFFICE.iterdir()}
    seeds |= {name: text.encode() for name, text in TEXTS.items()}
    seeds["form.pdf"] = worksheet(f"{FIELD} /V (Bees are busy all the summer long.)")
    chance, crashes, cases = random.Random(seed), set(), 0
    folder, end = Path(tempfile.mkdtemp()), time.process_time() + seconds
    essays = folder / "essays.csv"
    essays.write_text("id,name,text,mark\n1,Pat Lee,Bees.,1\n2,Sam Roe,Ants.,2\n")
    while time.process_time() < end:
        name, data = case(seeds, chance)
        (path := folder / name).write_bytes(data)
        cases += 1
        try:
            read_every_way(path, essays)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in a Rust library is no Exception.
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (
                crash := f"{type(error).__name__} at {place.filename}:{place.lineno}"
            ) not in crashes:
                crashes.add(crash)
                print(crash, path.rename(folder / f"{cases}-{name}"), str(error)[:100])
    print(f"{cases:,} files, {len(crashes)} kinds of crash")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
