"""The class as a whole: its distribution, and every essay's mark."""

from collections import Counter

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.assignment.suggestions import has_a_place
from anchormark.essays.header_names import person_in
from anchormark.outputs.explanation_text import likely_range
from anchormark.outputs.plots import Chart, mark_bars
from anchormark.web.outcome import Outcome
from anchormark.web.visit import OnceSetUp

router = APIRouter()
_SERIES = {"model": "Marked by the model", "marker": "Marked by you"}


@router.get("/results")
def distribution(visit: OnceSetUp) -> Response:
    if not (outcome := visit.learner.outcome):
        return visit.page("waiting", step="results")
    # An essay counts as the marker's only if every trait is, and as held if any is.
    sources = Counter(
        min((result.source for result in own), key=["held", "model", "marker"].index)
        for own in zip(*outcome.results.values(), strict=True)
    )
    charts = {trait: chart for trait in outcome.results if (chart := _chart(outcome, trait))}
    return visit.page("results", sources=sources, charts=charts)


@router.get("/essays")
def every_essay(visit: OnceSetUp) -> Response:
    if not (outcome := visit.learner.outcome):
        return visit.page("waiting", step="results")
    essays = outcome.state.collection.essays
    visit.assignment.reveal(outcome.shown_marks())
    rows = [
        (essays[row], person_in(essays[row].cells), [own[row] for own in outcome.results.values()])
        for row in outcome.best_first()
    ]
    return visit.page("essays", rows=rows, has_a_place=has_a_place, likely_range=likely_range)


def _chart(outcome: Outcome, trait: str) -> Chart | None:
    scale, results = outcome.state.scales[trait], outcome.results[trait]
    positions = {
        name: [scale.position(r.mark) or 0 for r in results if r.source == source]
        for source, name in _SERIES.items()
    }
    return mark_bars(scale, positions) if any(positions.values()) else None
