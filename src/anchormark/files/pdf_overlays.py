"""What was typed or written on top of a PDF's pages: form fields, text boxes and ink."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from anchormark.errors import AnchormarkError

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_MOST_WORDS_IN_A_NAME_OR_DATE = 4
_CHARACTERS_IN_A_REMARK = 80
_CHARACTERS_IN_INSTRUCTIONS = 1200
_STROKES_IN_HANDWRITING = 150


@dataclass
class Overlays:
    fields: list[str] = field(default_factory=list)
    """The form's answers, blank ones too, without its short entries."""
    boxes: list[str] = field(default_factory=list)
    strokes: int = 0

    def add(self, page: pypdfium2.PdfPage) -> None:
        for note in _annotations(page):
            kind = pdfium.FPDFAnnot_GetSubtype(note)
            if kind == pdfium.FPDF_ANNOT_FREETEXT:
                self.boxes.append(
                    _text(partial(pdfium.FPDFAnnot_GetStringValue, note, b"Contents"))
                )
            elif kind == pdfium.FPDF_ANNOT_INK:
                self.strokes += pdfium.FPDFAnnot_GetInkListCount(note)
            elif kind == pdfium.FPDF_ANNOT_WIDGET:
                self._add_field(page.formenv, note)

    def _add_field(self, form: object, note: object) -> None:
        if not form:  # Some programs save the fields without the form that they belong to.
            value, tall = _text(partial(pdfium.FPDFAnnot_GetStringValue, note, b"V")), False
        elif pdfium.FPDFAnnot_GetFormFieldType(form, note) == pdfium.FPDF_FORMFIELD_TEXTFIELD:
            value = _text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, note))
            flags = pdfium.FPDFAnnot_GetFormFieldFlags(form, note)
            tall = bool(flags & pdfium.FPDF_FORMFLAG_TEXT_MULTILINE)
        else:
            return
        words = max(len(value.split()), len(value) // 15)  # Not every script has spaces.
        if tall or words > _MOST_WORDS_IN_A_NAME_OR_DATE:
            self.fields.append(value)

    def essay(self, name: str, printed: str) -> str:
        """A worksheet's printed text is its instructions, but boxes may be a teacher's remarks."""
        typed = "\n\n".join(dict.fromkeys(filter(None, self.fields + self.boxes)))
        in_fields = sum(map(len, self.fields))
        brief = len(printed) < _CHARACTERS_IN_INSTRUCTIONS
        if typed and (len(typed) >= 2 * len(printed) or 2 * in_fields >= len(printed)):
            return typed
        if len(typed) > _CHARACTERS_IN_A_REMARK or (brief and in_fields):
            raise AnchormarkError(
                f"{name} has text typed on top of its pages, and it is unclear whether that or the "
                "printed text is the essay. Copy the essay into a document of its own."
            )
        if brief and (self.fields or self.strokes > _STROKES_IN_HANDWRITING):
            raise AnchormarkError(
                f"{name} is a worksheet that was left empty or filled in by hand. Ask for a typed "
                "copy."
            )
        return printed


def _annotations(page: pypdfium2.PdfPage) -> Iterator[object]:
    """Those that are shown, from the top of the page down."""

    def depth(note: object) -> float:
        box = pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(note, box)
        return -float(max(box.top, box.bottom))

    notes = [
        pdfium.FPDFPage_GetAnnot(page, at) for at in range(pdfium.FPDFPage_GetAnnotCount(page))
    ]
    try:
        shown = [note for note in notes if note and not pdfium.FPDFAnnot_GetFlags(note) & _UNSEEN]
        yield from sorted(shown, key=depth)
    finally:
        for note in notes:
            pdfium.FPDFPage_CloseAnnot(note)


def _text(fill: Callable[[object, int], int]) -> str:
    """PDFium says how many bytes of UTF-16 it has, and then copies them."""
    size = fill(None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    fill(units, size)
    return bytes(units).decode("utf-16-le", "replace").rstrip("\0").strip()
