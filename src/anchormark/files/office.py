"""The body of a .docx or .odt document as its program shows it, with changes accepted.

Page headers, footnotes and comments are left out. mammoth gives the same text, but it always
parses the styles, which can take far longer than the essay. Here they are parsed if one hides text.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from anchormark.errors import AnchormarkError
from anchormark.files import limits, zips
from anchormark.files.hidden_styles import attribute, open_styles, switch, word_styles

_WORD_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"}
_OPEN_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}
_OPEN_UNSEEN = {"tracked-changes", "annotation", "note", "title", "desc", "binary-data", "number"}
_WORDS_BESIDE_A_PHOTO = 15


def word_text(name: str, data: bytes) -> str:
    root, hiding = _word_document(name, data)
    pictured = any(root.find(f".//{{*}}{tag}") is not None for tag in ("blip", "imagedata"))
    return _unless_photo(name, "".join(_word_pieces(root, hiding)), pictured)


def word_rows(name: str, data: bytes) -> list[list[str]]:
    """The cells in each row of a document's tables. A paragraph outside them is a row of one."""
    rows = []
    root, hiding = _word_document(name, data)
    for block in root.iterfind("{*}body/*"):
        for row in block.findall("{*}tr") or [block]:
            cells = []
            for cell in row.findall("{*}tc") or [row]:
                span = cell.find("{*}tcPr/{*}gridSpan")
                width = "".join(span.attrib.values()) if span is not None else ""
                text = "".join(_word_pieces(cell, hiding)).strip()
                cells += [text] * (int(width) if width.isdecimal() and len(width) < 3 else 1)
            rows.append(cells)
    return rows


def _word_document(name: str, data: bytes) -> tuple[Element, dict[str | None, bool]]:
    """Its body, and whether each style hides its text."""
    if data.startswith(zips.OLD_OFFICE_SIGNATURE):
        raise AnchormarkError(
            f"{name} is encrypted, or in Word's old format. Save it as .docx without a password."
        )
    package = _package(name, data)
    parts = [
        link.get("Target", "").lstrip("/")
        for link in (
            _xml(name, package, "_rels/.rels") if "_rels/.rels" in package.NameToInfo else ()
        )
        if link.get("Type", "").endswith("/officeDocument")
    ]
    root = _xml(name, package, parts[0] if parts else "word/document.xml")
    if root.find("{*}body") is None:
        raise zips.damaged(name)
    if root.find(".//{*}altChunk") is not None:
        raise AnchormarkError(f"{name} has another file embedded in it. Save it again from Word.")
    styles = _styles(name, package, "word/styles.xml", b"vanish")
    return root, word_styles(styles[0]) if styles else {}


def _styles(name: str, package: zipfile.ZipFile, part: str, hiding: bytes) -> list[Element]:
    hides = part in package.NameToInfo and hiding in _part(name, package, part)
    return [_xml(name, package, part)] if hides else []


def open_document_text(name: str, data: bytes) -> str:
    package = _package(name, data)
    manifest = "META-INF/manifest.xml"
    if manifest in package.NameToInfo and b"encryption-data" in _part(name, package, manifest):
        raise zips.locked(name)
    root = _xml(name, package, "content.xml")
    body = root.find("{*}body/{*}text")
    if body is None:
        raise zips.damaged(name)
    hiding = open_styles([*_styles(name, package, "styles.xml", b"text:display="), root])
    text = "".join(_open_pieces(body, hiding))
    return _unless_photo(name, text, body.find(".//{*}image") is not None)


def _unless_photo(name: str, text: str, pictured: bool) -> str:
    if pictured and len(text) < 100 and len(text.split()) < _WORDS_BESIDE_A_PHOTO:
        raise AnchormarkError(f"{name} holds pictures and almost no text. Ask for a typed copy.")
    return text


def _package(name: str, data: bytes) -> zipfile.ZipFile:
    return zips.open_zip(name, io.BytesIO(data), limits.DOCUMENT_BYTES)


def _part(name: str, package: zipfile.ZipFile, part: str) -> bytes:
    entry = package.NameToInfo.get(part)
    if entry is None:
        raise zips.damaged(name)
    limits.check_size(f"The text of {name}", entry.file_size, limits.DOCUMENT_TEXT_BYTES)
    return b"".join(zips.unpacked_blocks(name, package, entry))


def _xml(name: str, package: zipfile.ZipFile, part: str) -> Element:
    data = _part(name, package, part)
    limits.check_count(name, data.count(b"<"), limits.XML_TAGS, "tags")
    try:
        return fromstring(data)
    except DefusedXmlException as error:
        raise zips.declares_entities(name) from error
    except (ParseError, LookupError, ValueError) as error:
        raise zips.damaged(name) from error


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _word_pieces(
    element: Element, hiding: Mapping[str | None, bool], hidden: bool = False
) -> Iterator[str]:
    tag = _tag(element)
    if (
        tag in _WORD_UNSEEN
        or (tag == "tr" and switch(element, "trPr", "del"))
        or (tag == "sdt" and switch(element, "sdtPr", "showingPlcHdr"))
    ):
        return
    if tag == "p" and hiding:
        hidden = hiding.get(attribute(element.find("{*}pPr/{*}pStyle"), "val"), False)
    if tag == "r":
        style = attribute(element.find("{*}rPr/{*}rStyle"), "val") if hiding else None
        # A run's own setting is final, while its style turns the paragraph's over.
        own = switch(element, "rPr", "vanish")
        if own or (own is None and hidden != (style is not None and hiding.get(style, False))):
            return
    if tag == "t":
        yield element.text or ""
    yield "\n\n" if tag == "txbxContent" else _WORD_SIGNS.get(tag, "")
    for child in element:
        yield from _word_pieces(child, hiding, hidden)
    if tag == "p" and not switch(element, "pPr", "rPr", "del"):
        yield "\n\n"


def _open_pieces(element: Element, hiding: Mapping[str | None, bool]) -> Iterator[str]:
    tag = _tag(element)
    if (
        tag in _OPEN_UNSEEN
        or hiding.get(attribute(element, "style-name"))
        or (tag == "section" and attribute(element, "display") == "none")
        # A section or a field that is hidden on a condition says whether that held when saved.
        or attribute(element, "is-hidden") == "true"
        or attribute(element.find("{*}hidden-paragraph"), "is-hidden") == "true"
    ):
        return
    edge = "\n\n" if tag in ("p", "h") else ""
    yield _OPEN_SIGNS.get(tag, edge)
    yield (element.text or "").replace("\n", " ")
    for child in element:
        yield from _open_pieces(child, hiding)
        yield (child.tail or "").replace("\n", " ")
    yield edge
