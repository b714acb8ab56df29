"""The text that a browser shows for HTML and Markdown."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anchormark.files import limits

# The two divs are LibreOffice's page header and footer.
_UNSEEN = (
    "script, style, template, noscript, title, del, nav, [hidden], "
    "div[title=header], div[title=footer]"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCK = re.compile(
    "p|div|h[1-6]|li|dt|dd|td|th|pre|hr|blockquote|section|article|header|footer|main|aside"
    "|address|caption|figcaption|center|ul|ol|table"
)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n|[ -] .*\n){1,50}---\r?\n")


def html_text(name: str, html: str, within: str = "body") -> str:
    """The visible text of the first element that the selector `within` finds, else of the body."""
    # The parsing algorithm is quadratic in the depth of nesting.
    limits.check_count(name, html.count("<"), limits.HTML_TAGS, "tags")
    page = LexborHTMLParser(html)
    unseen = {node.mem_id for node in page.css(_UNSEEN)}
    unseen |= {
        n.mem_id for n in page.css("[style]") if _HIDING_STYLE.search(n.attrs["style"] or "")
    }
    root = page.css_first(within) or page.body
    return "".join(_pieces(root, unseen, False)) if root else ""


def _pieces(node: LexborNode, unseen: set[int], verbatim: bool) -> Iterator[str]:
    if node.is_text_node:
        text = node.text_content or ""
        yield text if verbatim else re.sub(r"[ \t\r\n]+", " ", text)
    elif node.is_element_node and node.mem_id not in unseen:
        edge = "\n\n" if _BLOCK.fullmatch(node.tag or "") else ""
        yield "\n" if node.tag == "br" else edge
        for child in node.iter(include_text=True):
            yield from _pieces(child, unseen, verbatim or node.tag == "pre")
        yield edge


def markdown_text(name: str, markdown: str) -> str:
    from markdown_it import MarkdownIt

    limits.check_count(name, len(markdown), limits.ESSAY_CHARACTERS, "characters")
    # An essay's indents, "1999." and "<name>" are its own text, as they would be in a .txt file.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    html = parser.disable(["code", "list"]).render(_FRONT_MATTER.sub("", markdown))
    return html_text(name, html)
