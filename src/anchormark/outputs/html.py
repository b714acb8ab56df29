"""Fills the reports' templates. Every value is escaped, and a page fetches nothing."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from anchormark.errors import AnchormarkError
from anchormark.files.atomic import replacing

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("anchormark.outputs"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["verbatim"] = verbatim
    return environment


def verbatim(text: str) -> Markup:
    """Escaped so that a browser keeps one character for each: it drops a bare CR or NUL."""
    return Markup(str(escape(text)).replace("\r", "&#13;").replace("\0", "\ufffd"))


def render(template: str, /, **values: object) -> str:
    page = _environment().get_template(template).render(values)
    # A file's name can hold bytes that are no character, and that no one could then encode.
    return page.encode(errors="replace").decode()


def check_html_name(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise AnchormarkError(f"The report {path} is a web page, so end its name in .html.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
