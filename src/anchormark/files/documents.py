"""The text of one document. Each format's library is imported when it is needed."""

import re

from anchormark.errors import AnchormarkError
from anchormark.files import limits, zips
from anchormark.files.folders import Entry
from anchormark.files.text import decode

_PLAIN = (".txt", ".text")
_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm")
DOCUMENTS = (".docx", ".odt", ".pdf", ".rtf", *_PLAIN, *_MARKDOWN, *_HTML)
PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".svg")


def document_text(entry: Entry, html_within: str = "body") -> str:
    """Paragraphs with a blank line between them. Raises AnchormarkError with the reason if none."""
    try:
        return tidy_paragraphs(_text(entry, html_within))
    except RecursionError as error:
        raise AnchormarkError(
            f"{entry.path.name} is nested too deeply to read. Ask for a new copy."
        ) from error


def _text(entry: Entry, html_within: str) -> str:
    name, suffix = entry.path.name, entry.path.suffix.lower()
    if suffix not in DOCUMENTS:
        kind = "a picture, not typed text" if suffix in PICTURES else "in an unsupported format"
        raise AnchormarkError(
            f"{name} is {kind}. Give the essay as .docx, .odt, .pdf, .rtf, .txt, .md or .html."
        )
    if suffix == ".pdf":
        from anchormark.files.pdf import pdf_text

        return pdf_text(name, entry.read(limits.DOCUMENT_BYTES))
    if suffix in (".docx", ".odt"):
        from anchormark.files.office import open_document_text, word_text

        read = word_text if suffix == ".docx" else open_document_text
        return read(name, entry.read(limits.DOCUMENT_BYTES))
    text = decode(name, entry.read(limits.DOCUMENT_TEXT_BYTES))
    if text.startswith("{\\rtf"):
        return _rich_text(name, text)
    if suffix in (*_PLAIN, ".rtf"):
        return text
    from anchormark.files.markup import html_text, markdown_text

    return markdown_text(name, text) if suffix in _MARKDOWN else html_text(name, text, html_within)


def _rich_text(name: str, rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    # The library would read these as part of the essay.
    if re.search(r"(?<!\\)\\(?:deleted|v)1?(?![a-z\d])", rtf):
        raise AnchormarkError(f"{name} has tracked changes or hidden text. Save it as .docx.")
    try:
        units: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise zips.damaged(name) from error
    text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\n", "\n\n")


def tidy_paragraphs(text: str) -> str:
    lines = "\n".join(line.strip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
