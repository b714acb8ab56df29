"""The class as a whole: its distribution, accepting its marks, and changes to those given out."""

from collections import Counter

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.assignment.assessment import Assessment
from anchormark.assignment.changes import Change
from anchormark.assignment.observations import Declined, GivenOut, Marking
from anchormark.essays.scale import Scale
from anchormark.outputs.plots import Chart, mark_bars
from anchormark.web.accepting import acceptable, add_as_shown
from anchormark.web.context import Context, OnceSetUp
from anchormark.web.posted import Form

router = APIRouter()
# An essay counts as held if any trait is, and as the marker's only if every trait is.
_SOURCES = ["absent", "held", "model", "override", "moderated", "marker"]
_BY_A_PERSON = ("marker", "override", "moderated")


@router.get("/results")
def distribution(context: OnceSetUp) -> Response:
    if not (assessment := context.caught_up()):
        return context.waiting("results")
    # A trait that was added later, and has too few marks so far, takes no mark away.
    learnt = [trait for trait, standard in assessment.standards().items() if standard]
    unlearnt = [trait for trait in assessment.results if learnt and trait not in learnt]
    counted = (own for trait, own in assessment.results.items() if trait not in unlearnt)
    sources = Counter(
        min((result.source for result in own), key=_SOURCES.index)
        for own in zip(*counted, strict=True)
    )
    charts = {
        trait: chart
        for trait, scale in context.state.scales.items()
        if (chart := _chart(assessment, trait, scale))
    }
    upgraded = (context.assignment.folder / "format-1.sqlite").exists()
    unfixed = upgraded and not any(context.state.record.observed(GivenOut))
    return context.page(
        "results", sources=sources, charts=charts, unlearnt=unlearnt, unfixed=unfixed
    )


@router.post("/accept")
def accept_all(context: OnceSetUp, posted: Form) -> Response:
    def markings(assessment: Assessment) -> list[Marking]:
        return acceptable(assessment, assessment.record, context.assignment.marker)

    add_as_shown(context.assignment, markings, posted.text("marks"), "accepted")
    return context.go_to("review")


@router.get("/changes")
def changes(context: OnceSetUp) -> Response:
    if not (assessment := context.caught_up()):
        return context.waiting("results")
    return context.page("changes", changes=_by_name(context, assessment))


@router.post("/changes")
def choose_changes(context: OnceSetUp, posted: Form) -> Response:
    """A change that the page did not show, just so, is left for the next."""
    shown, action = posted.texts("shown"), posted.text("action")
    taken = set({"all": shown, "none": []}.get(action, posted.texts("take")))

    def chosen(assessment: Assessment) -> list[GivenOut | Declined]:
        return [
            change.accepted()
            if name in taken and change.proposed.mark is not None
            else change.declined()
            for name, change in _by_name(context, assessment).items()
            if name in shown
        ]

    unseen = _by_name(context, context.assignment.act_on(chosen)).keys() - shown
    return context.go_to("changes" if unseen else "results")


def _by_name(context: Context, assessment: Assessment) -> dict[str, Change]:
    numbers, traits = context.state.numbers, context.state.setup.traits
    return {
        f"{numbers[change.essay]}/{traits.index(change.trait)}/{change.proposed.mark}": change
        for change in assessment.changes
        if change.essay in context.state.record.essays
    }


def _chart(assessment: Assessment, trait: str, scale: Scale) -> Chart | None:
    results, standard = assessment.results[trait], assessment.standards()[trait]
    verb = "Drafted" if standard and standard.draft else "Marked"
    series = {f"{verb} by the model": ("model",), "Marked by you": _BY_A_PERSON}
    positions = {
        name: [scale.position(r.mark) or 0 for r in results if r.source in sources]
        for name, sources in series.items()
    }
    return mark_bars(scale, positions) if any(positions.values()) else None
