"""Each document format gives the essay's own text, or a held row with the reason."""

import ctypes
import io
import zipfile
from pathlib import Path

import mammoth
import pypdfium2
import pypdfium2.raw as pdfium
import pytest

from anchormark.essays.cleaning import clean
from anchormark.essays.reading import read_essays

LIBREOFFICE = Path(__file__).parent / "libreoffice"
ESSAY = (LIBREOFFICE / "essay.txt").read_text("utf-8").strip()
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SHOWN = '<w:vanish w:val="0"/>'


def essay_in(path):
    (essay,) = read_essays(path, need_marks=False).essays
    return essay


def paragraphs(text):
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def docx(body, styles=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        xml = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        package.writestr("word/document.xml", xml)
        package.writestr("word/styles.xml", f'<w:styles xmlns:w="{WORD}">{styles}</w:styles>')
    return packed.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def pdf(*pages, invisible=False):
    """Each page is a list of (height above the foot, text). The text None is a full-page photo."""
    document = pypdfium2.PdfDocument.new()
    for lines in pages:
        page = document.new_page(595, 842)
        for height, text in lines:
            if text is None:
                photo = pypdfium2.PdfImage.new(document)
                photo.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pdfium.FPDFBitmap_Gray))
                photo.set_matrix(pypdfium2.PdfMatrix().scale(595, 842))
                page.insert_obj(photo)
                continue
            line = pdfium.FPDFPageObj_NewTextObj(document, b"Helvetica", 11)
            units = ctypes.create_string_buffer((text + "\0").encode("utf-16-le"))
            pdfium.FPDFText_SetText(line, ctypes.cast(units, pdfium.FPDF_WIDESTRING))
            if invisible:
                pdfium.FPDFTextObj_SetTextRenderMode(line, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
            pdfium.FPDFPageObj_Transform(line, 1, 0, 0, 1, 72, height)
            pdfium.FPDFPage_InsertObject(page, line)
        page.gen_content()
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def down_the_page(texts, top=800):
    return [(top - 14 * at, text) for at, text in enumerate(texts)]


@pytest.mark.parametrize("name", ["essay.docx", "essay.odt", "essay.html", "tagged.pdf"])
def test_same_paragraphs_without_the_page_header(name):
    assert paragraphs(essay_in(LIBREOFFICE / name).text) == paragraphs(ESSAY)


def test_untagged_pdf_loses_its_running_header_and_page_numbers():
    assert paragraphs(essay_in(LIBREOFFICE / "five_times.pdf").text) == paragraphs(ESSAY) * 5


@pytest.mark.parametrize("name", ["edited.docx", "edited.odt"])
def test_changes_are_accepted_and_asides_left_out(name):
    expected = "Bees are very busy.\n\nLeft cell\n\nRight cell\n\nOne line\nand the next."
    assert essay_in(LIBREOFFICE / name).text == expected


def test_word_markup_agrees_with_mammoth(tmp_path):
    path = tmp_path / "a.docx"
    path.write_bytes(
        docx(
            f"<w:p>{run('Be')}{run('es ')}<w:ins>{run('do ')}</w:ins>"
            f"<w:moveFrom>{run('MOVED ')}</w:moveFrom><w:moveTo>{run('work.')}</w:moveTo></w:p>"
            f"<w:sdt><w:sdtContent><w:p>{run('In a control.')}</w:p></w:sdtContent></w:sdt>"
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Two halves ')}</w:p>"
            f"<w:p><w:hyperlink>{run('joined.')}</w:hyperlink></w:p>"
            f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('CUT')}</w:p></w:tc></w:tr>"
            f"<w:tr><w:tc><w:p>{run('A cell.')}</w:p></w:tc></w:tr></w:tbl>"
        )
    )
    expected = "Bees do work.\n\nIn a control.\n\nTwo halves joined.\n\nA cell."
    assert essay_in(path).text == expected == mammoth.extract_raw_text(path).value.strip()


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        (
            "a.docx",
            docx(f"<w:p>{run('no', '<w:vanish/>')}{run('Seen', SHOWN)}</w:p>"),
            "Seen",
        ),
        ("a.txt", ESSAY.replace("\n", "\r\n").encode("cp1252"), ESSAY),
        ("a.rtf", rb"{\rtf1\ansi{\header Pat}Caf\'e9 {\b one}.\par Two.}", "Café one.\n\nTwo."),
        ("rich.txt", rb"{\rtf1 Bees}", "Bees"),
        ("a.TXT", "Café.\n\nTwo.".encode("utf-16"), "Café.\n\nTwo."),
        (
            "a.md",
            b"---\nauthor: P\n---\n# Bees\n\n    So **very** [good](x), <name>.\n\n1999. Then.",
            "Bees\n\nSo very good, <name>.\n\n1999. Then.",
        ),
        (
            "a.html",
            b"<title>Pat</title><style>p{}</style><p>B<b>ee</b>s &amp;\n ants<br>too.<p>Two."
            b'<span style="display: none">no</span><script>no</script>',
            "Bees & ants\ntoo.\n\nTwo.",
        ),
        (
            "a.pdf",
            pdf([(800, "Busy bees"), *down_the_page(["One", "two", "end."], 772)]),
            "Busy bees\n\nOne\ntwo\nend.",
        ),
        (
            "a.pdf",
            pdf(down_the_page(["A well-", "known and inter-", "national fact."])),
            "A well-known and international fact.",
        ),
        (
            "a.pdf",
            pdf([(812, "Pat Placeholder"), *down_the_page(["One", "two", "end."], 760), (40, "1")]),
            "One\ntwo\nend.",
        ),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_text(tmp_path, name, data, expected):
    (tmp_path / name).write_bytes(data)
    assert essay_in(tmp_path / name).text == expected


def test_pdf_with_one_word_a_line(tmp_path):
    words = (ESSAY + " 12 ").split() * 2
    pages = [down_the_page(words[at : at + 55]) for at in range(0, len(words), 55)]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    assert clean(essay_in(tmp_path / "a.pdf").text) == clean(" ".join(words))


def worksheet(*annotations, form=True):
    """Printed instructions, under annotations that are given from the foot of the page up."""
    printed = "BT /F 11 Tf 72 780 Td (Write a letter to the head teacher in the box below.) Tj ET"
    links = " ".join(f"{5 + at} 0 R" for at in range(len(annotations)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[{links}]>>' * form}>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[{links}]"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(printed)}>>stream\n{printed}\nendstream",
        *(
            f"<</Type/Annot/T(f{at})/Rect[72 {100 * at} 500 {100 * at + 90}]{own}>>"
            for at, own in enumerate(annotations)
        ),
    ]
    body = "".join(f"{number} 0 obj\n{own}\nendobj\n" for number, own in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def scan_in_a_form():
    """Its second page is a small picture, which a form object enlarges."""
    small = pypdfium2.PdfDocument.new()
    page, photo = small.new_page(60, 84), pypdfium2.PdfImage.new(small)
    photo.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pdfium.FPDFBitmap_Gray))
    photo.set_matrix(pypdfium2.PdfMatrix().scale(60, 84))
    page.insert_obj(photo)
    page.gen_content()
    document = pypdfium2.PdfDocument(pdf(TYPED))
    form, page = small.page_as_xobject(0, document).as_pageobject(), document.new_page(595, 842)
    form.transform(pypdfium2.PdfMatrix().scale(9.9, 10))
    page.insert_obj(form)
    page.gen_content()
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


FIELD = "/Subtype /Widget /FT /Tx /Ff 4096"


@pytest.mark.parametrize("form", [True, False])
@pytest.mark.parametrize("kind", [f"{FIELD} /V", "/Subtype /FreeText /Contents"])
def test_an_essay_typed_on_a_worksheet(tmp_path, kind, form):
    first, second = "Bees are busy all summer long. " * 3 + "Yes.", "So we should keep some here."
    name, unseen = "/Subtype /Widget /FT /Tx /V (Pat Placeholder)", f"{kind} ({first * 2}) /F 2"
    data = worksheet(f"{kind} ({second})", f"{kind} ({first})", name, unseen, form=form)
    (tmp_path / "a.pdf").write_bytes(data)
    assert essay_in(tmp_path / "a.pdf").text == f"{first}\n\n{second}"


def test_text_that_a_word_style_hides(tmp_path):
    styles = (
        '<w:style w:styleId="Hide"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Hide"/></w:style>'
        f'<w:style w:styleId="Show"><w:basedOn w:val="Hide"/><w:rPr>{SHOWN}</w:rPr></w:style>'
    )
    heir, show = (f'<w:rStyle w:val="{style}"/>' for style in ("Heir", "Show"))
    body = (
        f"<w:p>{run('One ')}{run('no', heir)}{run('two.', show)}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="Heir"/></w:pPr>{run("no")}{run("Three.", SHOWN)}</w:p>'
    )
    (tmp_path / "a.docx").write_bytes(docx(body, styles))
    assert essay_in(tmp_path / "a.docx").text == "One two.\n\nThree."


def test_text_that_an_odt_section_or_style_hides(tmp_path):
    spaces = 'xmlns:office="o" xmlns:text="t" xmlns:style="s"'
    with zipfile.ZipFile(tmp_path / "a.odt", "w") as package:
        package.writestr(
            "styles.xml",
            f'<office:styles {spaces}><style:style style:name="Hide">'
            '<style:text-properties text:display="none"/></style:style></office:styles>',
        )
        package.writestr(
            "content.xml",
            f'<office:document {spaces}><style:style style:name="P1" '
            'style:parent-style-name="Hide"/><office:body><office:text>'
            '<text:section text:display="none"><text:p>no</text:p></text:section>'
            '<text:section text:is-hidden="true"><text:p>no</text:p></text:section>'
            '<text:p text:style-name="P1">no</text:p>'
            "<text:section><text:p>Seen.</text:p></text:section>"
            "</office:text></office:body></office:document>",
        )
    assert essay_in(tmp_path / "a.odt").text == "Seen."


TYPED = down_the_page(["Bees are busy all through the summer months."] * 5)
UNREADABLE = {
    "scan.pdf": (pdf([(0, None), (20, "Scanned with an app")]), "scanned: page 1"),
    "half.pdf": (pdf(TYPED, [(0, None)]), "scanned: page 2"),
    "recognised.pdf": (pdf([(0, None), *TYPED], invisible=True), "scanned"),
    "blank.pdf": (pdf([]), "no text"),
    "cut.pdf": (pdf(TYPED)[:200], "damaged"),
    "locked.pdf": ((LIBREOFFICE / "locked.pdf").read_bytes(), "encrypted"),
    "secret.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "short.docx": (docx(run("Bees"))[:-30], "damaged"),
    "deep.docx": (docx("<w:p>" * 5000 + "</w:p>" * 5000), "nested too deeply"),
    "pasted.docx": (docx("<w:p><w:r><w:blip/></w:r></w:p>"), "pictures"),
    "sheet.odt": ((LIBREOFFICE / "class.ods").read_bytes(), "damaged"),
    "mac.pages": (b"PK", "unsupported"),
    "photo.jpg": (b"\xff\xd8", "a picture"),
    "renamed.txt": (docx(run("Bees")), "does not hold plain text"),
    "tracked.rtf": (rb"{\rtf1 Bees {\deleted never} work}", "tracked changes"),
    "unfilled.pdf": (worksheet(f"{FIELD} /V ()"), "left empty"),
    "remarks.pdf": (worksheet(f"/Subtype /FreeText /Contents ({'Well put. ' * 10})"), "unclear"),
    "wrapped.pdf": (scan_in_a_form(), "scanned: page 2"),
    "long.txt": (b"word " * 100_001, "more than 500,000 characters"),
}


def test_unreadable_files_keep_their_rows_and_the_rest_go_on(tmp_path):
    for name, (data, _) in UNREADABLE.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "good.txt").write_text(ESSAY, "utf-8")
    (tmp_path / "empty.txt").touch()
    essays = {e.cells["file"]: e for e in read_essays(tmp_path, need_marks=False).essays}
    assert (essays["good.txt"].text, essays["good.txt"].problem) == (ESSAY, "")
    assert (essays["empty.txt"].text, essays["empty.txt"].problem) == ("", "")
    for name, (_, reason) in UNREADABLE.items():
        assert essays[name].text == ""
        assert name in essays[name].problem
        assert reason in essays[name].problem
