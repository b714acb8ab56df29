"""The lines of a PDF's pages, with their places. A scan is refused, never read in part."""

import ctypes
import re
import threading
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from anchormark.errors import AnchormarkError
from anchormark.files import limits, zips
from anchormark.files.page_layout import Line, Page, body_text
from anchormark.files.pdf_overlays import Overlays

_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()
# PDFium puts U+FFFE, and no line break, for a hyphen that ends a line.
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?")
_CHARACTERS_BESIDE_A_SCAN = 100


def pdf_text(name: str, data: bytes) -> str:
    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, closing(pypdfium2.PdfDocument(data)) as document:
            limits.check_count(name, len(document), limits.PDF_PAGES, "pages")
            document.init_forms()
            pages, overlays, size = [], Overlays(), 0
            for number, page in enumerate(document, 1):
                with closing(page):
                    text = page.get_textpage()
                    size += text.count_chars()
                    limits.check_count(name, size, limits.ESSAY_CHARACTERS, "characters")
                    if _is_scan(page, text.count_chars()):
                        raise AnchormarkError(
                            f"{name} is scanned: page {number} is a picture, not typed text. "
                            "Ask for the original document."
                        )
                    pages.append(Page(page.get_height(), _lines(page, text)))
                    overlays.add(page)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise zips.locked(name) from error
        raise zips.damaged(name) from error
    body = overlays.essay(name, body_text(pages))
    if not body.strip() or len(re.findall("[\0-\x08\ue000-\uefff\ufffd]", body)) > len(body) / 20:
        raise AnchormarkError(
            f"{name} has no text that can be read: it may be scanned or handwritten. Ask for the "
            "original document."
        )
    return body


def _is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    """Whether pictures fill the page, with little text or only text recognised from them."""
    covered = 0.0
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        area, within = (right - left) * (top - bottom), picture.container
        while within is not None:  # Bounds are in the units of the form object that holds it.
            matrix = within.get_matrix()
            area, within = area * abs(matrix.a * matrix.d - matrix.b * matrix.c), within.container
        covered += area
    if covered < 0.4 * page.get_width() * page.get_height():
        return False
    return characters < _CHARACTERS_BESIDE_A_SCAN or all(
        pdfium.FPDFTextObj_GetTextRenderMode(run) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        for run in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])
    )


def _lines(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> list[Line]:
    characters = text.get_text_range()
    floor = page.get_bbox()[1]
    lines, done, units = [], 0, 0
    for match in _LINE.finditer(characters):
        # PDFium counts in UTF-16 units.
        units += len(characters[done : match.start()].encode("utf-16-le")) // 2
        done = match.start()
        first = max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(text, units))
        last = min(first + len(match[0].rstrip()), text.count_chars()) - 1
        left, bottom, _, top = text.get_charbox(first, loose=True)
        right = text.get_charbox(last, loose=True)[2]
        furniture = _is_artifact(pdfium.FPDFText_GetTextObject(text, first))
        lines.append(Line(match[0].strip(), left, right, bottom - floor, top - floor, furniture))
    return lines


def _is_artifact(run: object) -> bool:
    """Word and LibreOffice tag page headers and footers as artifacts."""
    label, size = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    for at in range(pdfium.FPDFPageObj_CountMarks(run) if run else 0):
        mark = pdfium.FPDFPageObj_GetMark(run, at)
        pdfium.FPDFPageObjMark_GetName(mark, label, ctypes.sizeof(label), size)
        if bytes(label).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False
