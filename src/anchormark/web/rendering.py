"""Turns templates into responses. Every value is escaped, so users' text stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from anchormark import __version__
from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import PLAIN_TRAIT
from anchormark.assignment.record import Record
from anchormark.assignment.worklist import next_step
from anchormark.essays.earlier_output import fingerprint as version
from anchormark.essays.header_names import name_of
from anchormark.feedback.remarks import Remarks
from anchormark.marks.advice import FEWEST_MARKS, marks_to_aim_at, scheme_advice
from anchormark.marks.agreement import LEAST_AGREEMENT, LEAST_TRUSTED, Agreement
from anchormark.outputs.explanation_text import REASONS_LIMITS, likely_range, percent, why
from anchormark.outputs.html import verbatim
from anchormark.outputs.summary import ANOTHER_SUBJECT
from anchormark.review import welfare
from anchormark.scoring.obstacles import TooFewMarksError
from anchormark.web.accepting import acceptable, fingerprint
from anchormark.web.history import last_action
from anchormark.web.passages import paragraphs, passage
from anchormark.web.remedies import with_remedy
from anchormark.web.uploads import MOST_BYTES, MOST_ESSAYS

STATIC = f"/static/{__version__}"
"""Browsers keep these files for a while, so each version has its own address for them."""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _whose(record: Record) -> str:
    return "a person" if len(record.markers) > 1 else "you"


def _gave(own: EssayRecord, marker: str, trait: str = "") -> str:
    """Who gave the student's mark, as put to `marker`."""
    who = [m.marker for m in own.in_order if trait in ("", m.trait)][-1]
    return f"{who if who and who != marker else 'You'} gave"


def _strength(agreement: Agreement) -> str:
    if agreement.qwk < LEAST_TRUSTED:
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
    "acceptable": acceptable,
    "another_subject": ANOTHER_SUBJECT,
    "fewest_marks": FEWEST_MARKS,
    "last_action": last_action,
    "marks_to_aim_at": marks_to_aim_at,
    "most_bytes": MOST_BYTES,
    "most_essays": MOST_ESSAYS,
    "next_step": next_step,
    "reasons_limits": REASONS_LIMITS,
    "remarks_of": Remarks.of,
    "scheme_advice": scheme_advice,
    "static": STATIC,
    "welfare_limits": welfare.LIMITS,
}
_TEMPLATES.filters |= {
    "counted": _counted,
    "fingerprint": fingerprint,
    "gave": _gave,
    "likely_range": likely_range,
    "paragraphs": paragraphs,
    "passage": passage,
    "percent": percent,
    "strength": _strength,
    "student": name_of,
    "trait_name": lambda trait: "Main mark" if trait == PLAIN_TRAIT else trait,
    "verbatim": verbatim,
    "version": version,
    "whose": _whose,
    "why": why,
    "with_remedy": with_remedy,
}
_TEMPLATES.tests["too_few_marks"] = lambda error: isinstance(error, TooFewMarksError)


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
