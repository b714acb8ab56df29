"""Writes this folder's documents and workbooks with LibreOffice, from model-written text.

Run `python tests/files/libreoffice/regenerate.py` with `soffice` on the path.
"""

import csv
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{prefix: prefix for prefix in ("office", "style", "text", "table")},
        "fo": "xsl-fo-compatible",
    }.items()
)
FLAT_DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>
<style:style style:name="Body" style:family="paragraph">
<style:paragraph-properties fo:margin-bottom="0.3cm" fo:line-height="150%"/></style:style>
<style:style style:name="Hidden" style:family="text">
<style:text-properties text:display="none"/></style:style>
<style:page-layout style:name="Page"><style:page-layout-properties fo:page-width="21cm"
 fo:page-height="{height}cm" fo:margin="2cm"/>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.5cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header><text:p>Pat Placeholder</text:p></style:header>
<style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""
CHANGE = (
    "<office:change-info><dc:creator>Editor</dc:creator><dc:date>2026-03-01T10:00:00</dc:date>"
    "</office:change-info>"
)
EDITED = (
    f'<text:tracked-changes><text:changed-region text:id="cut"><text:deletion>{CHANGE}'
    '<text:p>DELETED </text:p></text:deletion></text:changed-region><text:changed-region text:id="a'
    f'dd"><text:insertion>{CHANGE}</text:insertion></text:changed-region></text:tracked-changes>'
    '<text:p>Bees are <text:change text:change-id="cut"/><text:change-start text:change-id="add"/>'
    'very <text:change-end text:change-id="add"/>busy.<office:annotation><text:p>COMMENT</text:p>'
    '</office:annotation><text:note text:note-class="footnote"><text:note-citation>1'
    "</text:note-citation><text:note-body><text:p>FOOTNOTE</text:p></text:note-body></text:note>"
    '<text:span text:style-name="Hidden"> HIDDEN</text:span></text:p>'
    '<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>'
    "<table:table-cell><text:p>Left cell</text:p></table:table-cell><table:table-cell>"
    "<text:p>Right cell</text:p></table:table-cell></table:table-row></table:table>"
    "<text:p>One line<text:line-break/>and the next.</text:p>"
)
ROWS = [
    ["Year 9, bees"],
    [],
    ["ID", "Essay", " Grade "],
    ["007", 'She said "look".\n\nIt was 6" tall, naïve and 蜜蜂.', "7.5"],
    ["7", "None", "0"],
    ["12", "A third essay.", ""],
]


def convert(source, name, filter_name, *more, **options):
    typed = {
        key: {
            "type": "boolean" if isinstance(value, bool) else "string",
            "value": str(value).lower(),
        }
        for key, value in options.items()
    }
    suffix = Path(name).suffix
    target = f"{suffix[1:]}:{filter_name}" + (f":{json.dumps(typed)}" if options else "")
    out = source.parent / "out"
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *more, "--convert-to", target, "--outdir", out]
    subprocess.run([*command, source], check=True, capture_output=True)
    shutil.move(out / (source.stem + suffix), HERE / name)


def main():
    paragraphs = (HERE / "essay.txt").read_text("utf-8").strip().split("\n\n")
    essay = "".join(f'<text:p text:style-name="Body">{text}</text:p>' for text in paragraphs)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source.fodt"

        def write(body, height=29.7):
            flat = FLAT_DOCUMENT.format(namespaces=NAMESPACES, body=body, height=height)
            source.write_text(flat, "utf-8")

        for stem, body in (("edited", EDITED), ("essay", essay)):
            write(body)
            convert(source, f"{stem}.docx", "MS Word 2007 XML")
            convert(source, f"{stem}.odt", "writer8")
        convert(source, "essay.html", "HTML (StarWriter)")
        convert(source, "tagged.pdf", "writer_pdf_Export", UseTaggedPDF=True)
        convert(
            source, "locked.pdf", "writer_pdf_Export", EncryptFile=True, DocumentOpenPassword="x"
        )
        write(essay * 5)
        convert(source, "five_times.pdf", "writer_pdf_Export", UseTaggedPDF=False)

        table = Path(scratch) / "class.csv"
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(ROWS)
        # Commas, double quotes, UTF-8, from line 1, with the first column as text.
        as_typed = "--infilter=CSV:44,34,76,1,1/2"
        convert(table, "class.xlsx", "Calc MS Excel 2007 XML", as_typed)
        convert(table, "class.xls", "MS Excel 97", as_typed)
        convert(table, "class.ods", "calc8", as_typed)


if __name__ == "__main__":
    main()
