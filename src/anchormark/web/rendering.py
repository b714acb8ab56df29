"""Turns templates into responses. Every value is escaped, so users' text stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from anchormark import __version__
from anchormark.essays.header_names import person_in
from anchormark.marks.advice import FEWEST_MARKS, advice
from anchormark.marks.agreement import LEAST_AGREEMENT, Agreement
from anchormark.web.anonymity import paragraphs_without_name
from anchormark.web.state import PLAIN_TRAIT
from anchormark.web.uploads import MOST_BYTES, MOST_ESSAYS
from anchormark.web.wording import for_page


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _strength(agreement: Agreement) -> str:
    if not agreement.trusted:
        return "weak"
    return "good" if agreement.qwk >= LEAST_AGREEMENT else "fair"


_OWN = PackageLoader("anchormark.web")
_TEMPLATES = Environment(
    loader=ChoiceLoader([_OWN, PackageLoader("anchormark.outputs")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "advice": advice,
    "fewest_marks": FEWEST_MARKS,
    "most_bytes": MOST_BYTES,
    "most_essays": MOST_ESSAYS,
    "version": __version__,
}
_TEMPLATES.filters |= {
    "counted": _counted,
    "for_page": for_page,
    "person": person_in,
    "strength": _strength,
    "trait_name": lambda trait: "Main mark" if trait == PLAIN_TRAIT else trait,
    "paragraphs": paragraphs_without_name,
}


def compile_templates() -> None:
    """Done at start-up, so that a page's first showing is as quick as its next."""
    for name in _OWN.list_templates():
        _TEMPLATES.get_template(name)


def render(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    html = _TEMPLATES.get_template(f"{template}.html").render({"error": "", **context})
    return HTMLResponse(html.encode(errors="replace"), status)


def problem_page(status: int, heading: str, message: str, root: str = "") -> HTMLResponse:
    """`root` holds the token, so give it only for a request that had it."""
    return render("problem", status, heading=heading, message=message, root=root)
