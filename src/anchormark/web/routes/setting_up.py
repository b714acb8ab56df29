"""Shows what was read, and takes the columns, the scale, the prompt and the traits."""

from dataclasses import replace

from fastapi import APIRouter
from starlette.responses import Response

from anchormark.errors import AnchormarkError
from anchormark.essays.rubric import Rubric
from anchormark.essays.rubric_reading import parse_rubric
from anchormark.web import earlier_form
from anchormark.web.columns_form import can_read_again, ticked, wanted_source
from anchormark.web.context import Context, InAssignment
from anchormark.web.posted import Form
from anchormark.web.rubric_form import sent_rubric, with_criteria_columns
from anchormark.web.setup_form import SetupForm
from anchormark.web.uploads import Source, read_upload, source_of

router = APIRouter()


@router.get("/setup")
def show(context: InAssignment) -> Response:
    return _page(context, SetupForm.opened(context.state.record))


@router.post("/setup")
def save(context: InAssignment, posted: Form) -> Response:
    form, before = SetupForm.sent(posted), context.state.record
    uses = {key: posted.text(f"earlier-{key}") for key in earlier_form.offers(context)}
    try:
        form = replace(form, rubric=sent_rubric(context, posted))
        source = source_of(context.assignment)
        wanted = wanted_source(source, before, posted)
        if wanted := wanted or with_criteria_columns(source, before, form.rubric):
            context = _read_again(context, wanted)
            form = _after_reading(form, SetupForm.opened(before), context)
        if posted.text("action") == "read" or source_of(context.assignment).problem:
            return _page(context, form, uses, reread=True)
        if posted.text("action") == "rubric":
            return _page(context, form, uses, rubric=parse_rubric(form.rubric))
        setup = form.applied_to(context.state.record)
        earlier = [*earlier_form.chosen(context, posted)]
        if setup != context.state.setup or earlier:
            context.assignment.add(setup, *earlier)
    except AnchormarkError as error:
        return _page(context, form, uses, str(error))
    return context.go_to("mark")


def _read_again(context: Context, wanted: Source) -> Context:
    record, folder = context.state.record, context.assignment.folder
    if not can_read_again(record):
        raise AnchormarkError("The columns cannot be changed once marking has begun.")
    drafts = {own.submitted.text: context.drafts.of(id) for id, own in record.essays.items()}
    assignment = context.site.workspace.start(folder, *read_upload(folder, wanted), record.setup)
    if record.earlier:
        assignment.add(*record.earlier.values())
    context = Context(context.site, assignment, context.query)
    for id, own in assignment.record.essays.items():
        context.drafts.keep(id, drafts.get(own.submitted.text))
    context.drafts.write()
    return context


def _after_reading(form: SetupForm, before: SetupForm, context: Context) -> SetupForm:
    """What the old columns suggested gives way to what the new ones do. What she typed stays."""
    now = SetupForm.opened(context.state.record)
    if (form.worst, form.best, form.grades) == (before.worst, before.best, before.grades) and (
        now.best or now.grades
    ):
        scale = {name: getattr(now, name) for name in ("kind", "worst", "best", "step", "grades")}
        form = replace(form, **scale)
    from_file = set(source_of(context.assignment).headers)
    typed = [line for line in form.traits.splitlines() if line not in from_file]
    named = {line.partition("=")[0].strip() for line in typed}
    new = [line for line in now.traits.splitlines() if line.partition("=")[0].strip() not in named]
    return replace(form, traits="\n".join([*new, *typed]))


def _page(
    context: Context,
    form: SetupForm,
    uses: dict[str, str] | None = None,
    error: str = "",
    reread: bool = False,
    rubric: Rubric | None = None,
) -> Response:
    source, record = source_of(context.assignment), context.state.record
    return context.page(
        "setup",
        400 if error else 200,
        form=form,
        error=error,
        reread=reread,
        rubric=rubric or (None if error else record.setup.rubric),
        source=source,
        ticked=ticked(source, record),
        can_read_again=can_read_again(record),
        offers=earlier_form.offers(context),
        uses=uses or {},
    )
